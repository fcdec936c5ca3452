"""The note for an answer such as `N = 0+1+1`, which comes of writing `=` for `is`."""

from collections.abc import Mapping

from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Var, deref, is_compound
from bayeslog.session.bindings import is_shown


class SumNote:
    """Get a session's with `engine.part(SumNote)`. The sum may be meant, so the note comes once."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_noted = False

    def note_any(self, variables: Mapping[str, Var]) -> None:
        for name, var in variables.items():
            if not self._is_noted and is_shown(name) and _is_sum(var):
                self._is_noted = True
                self._engine.note(f"{name} is not worked out: = only matches, and `is` computes")


def _is_sum(var: Var) -> bool:
    """Whether it adds or multiplies numbers. `1-2` and `1/2` are as likely to be pairs."""
    term = deref(var)
    if not (is_compound(term, "+", 2) or is_compound(term, "*", 2)):
        return False
    leaves = (part for part in subterms(term) if type(part) is not tuple)
    return all(type(leaf) in (int, float) for leaf in leaves)
