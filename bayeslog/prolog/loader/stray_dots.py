"""Clauses with a dot inside a term, as in `tell(out.txt)` or `likes(ann.tea)`.

SWI-Prolog reads the dot as a call on a dict, so it loads such a clause and raises an error only if
that runs. Programs are handed in with these in clauses that are never called.
"""

from bayeslog.prolog.syntax.reader import BadSyntax, Reader
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, fresh, is_callable, is_compound, parts

_NO_HEADS = (".", ":-", "?-", "-->", "=>", ":", ",")


def head_despite_dots(reader: Reader, text: str, start: int) -> tuple[Term, int] | None:
    """The head and the end of the clause at `start`, if dots are all that keeps it from being read.

    Each argument that has a dot is a variable in that head.
    """
    operators = reader.operators.copy()
    operators.define(100, "yfx", ".")
    try:
        parsed = Reader(operators, reader.flags).read_by_grammar(text, start)
    except BadSyntax:
        return None
    if parsed is None:
        return None
    head = parsed.term[1] if is_compound(parsed.term, ":-", 2) else parsed.term
    if not is_callable(head) or parts(head)[0] in _NO_HEADS:
        return None
    name, *args = parts(head)
    args = [fresh() if _has_dot(arg) else arg for arg in args]
    return (name, *args) if args else name, parsed.end


def _has_dot(term: Term) -> bool:
    return any(is_compound(part, ".", 2) for part in subterms(term))
