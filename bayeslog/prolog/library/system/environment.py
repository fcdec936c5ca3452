"""Environment variables. A session that changes them changes only its own copy."""

import os

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import AtomicText
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Term


def _changes(engine: Engine) -> dict[str, str | None]:
    return {}


@builtin("getenv(+Name, -Value) is semidet")
def getenv(m: Machine, name: AtomicText, value: Term) -> bool:
    """True if the environment variable Name is set to Value.

    ?- getenv('NO_SUCH_VARIABLE', _).
    No
    """
    found = m.engine.part(_changes).get(name, os.environ.get(name))
    return found is not None and m.unify(value, found)


@builtin("setenv(+Name, +Value) is det")
@builtin("unsetenv(+Name) is det")
def setenv(m: Machine, name: AtomicText, value: AtomicText = None) -> None:  # type: ignore[assignment]
    """Sets or removes an environment variable, as getenv/2 sees it in this session.

    ?- setenv(folds, 10), getenv(folds, Folds).
    Folds = '10'
    """
    m.engine.part(_changes)[name] = value
