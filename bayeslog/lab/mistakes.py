"""The slip that makes a row of data match everything. Imports no numpy: every consult asks."""

from collections.abc import Mapping

from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.terms.types import NIL, Term, Var, deref, is_compound, split_list

ROW_NAMES = ("example", "test")


def capitalised_value(term: Term, variables: Mapping[str, Var]) -> str | None:
    """What is wrong with a fact such as `example(1, Yes, [sky=Clear])`, or None if nothing is.

    `variables` are the clause's named variables. Those that start with `_` are meant as such.
    """
    if not variables or not any(is_compound(term, name, 3) for name in ROW_NAMES):
        return None
    pairs, tail = split_list(term[3])
    if tail != NIL or not all(is_compound(pair, "=", 2) for pair in pairs):
        return None
    if not pairs:
        return None
    names = {variable: name for name, variable in variables.items() if name[0] != "_"}
    for word in map(deref, (term[2], *(side for pair in pairs for side in pair[1:]))):
        if type(word) is Var and (name := names.get(word)):
            return (
                f"{name} starts with a capital letter, so it is a variable and would match "
                f"anything; write {quote_atom(name.lower())} or {quote_atom(name)}"
            )
    return None
