"""Matching text against a pattern, and cutting it into tokens."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Text
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.syntax.numbers import parse_number
from bayeslog.prolog.terms.types import NIL, Term, make_list

_ALTERNATIVES: Final = re.compile(r"\{([^{}]*)\}")
_TOKEN: Final = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|[^\W_]+|\S")


@builtin("wildcard_match(+Pattern, +Text) is semidet", pure=True)
@builtin("wildcard_match(+Pattern, +Text, +Options) is semidet", pure=True)
def wildcard_match(m: Machine, pattern: Text, text: Text, option_list: Term = NIL) -> bool:
    """True if Text fits a Pattern with `*`, `?`, `[a-z]` or `{this,that}`. The option is
    case_sensitive(false).

    ?- wildcard_match("*.{csv,tsv}", 'loans.csv').
    Yes
    """
    if not Options(option_list, "wildcard_option").flag("case_sensitive", True):
        pattern, text = pattern.lower(), text.lower()
    return any(fnmatchcase(text, each) for each in _without_alternatives(m, pattern))


def _without_alternatives(m: Machine, pattern: str) -> Iterator[str]:
    pending = [pattern]
    while pending:
        m.engine.limits.check()
        pattern = pending.pop()
        if group := _ALTERNATIVES.search(pattern):
            before, after = pattern[: group.start()], pattern[group.end() :]
            pending += [before + each + after for each in group[1].split(",")]
        else:
            yield pattern


@builtin("tokenize_atom(+Text, -Tokens) is det", pure=True)
def tokenize_atom(m: Machine, text: Text, tokens: Term) -> bool:
    """Tokens are the words, numbers and single punctuation marks of Text.

    ?- tokenize_atom('Win 1.5 million!', Tokens).
    Tokens = ['Win', 1.5, million, !]
    """
    m.engine.limits.reserve(len(text) * BYTES_PER_CELL)
    found = [
        token if (number := parse_number(token)) is None else number
        for token in _TOKEN.findall(text)
    ]
    return m.unify(tokens, make_list(found))
