"""Output that goes into a term, such as `atom(A)`, instead of to a stream."""

from bayeslog.prolog.library.text.atoms import as_chars, as_codes
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import PrologString, Term

_SINKS = {("atom", 1), ("string", 1), ("codes", 1), ("codes", 2), ("chars", 1), ("chars", 2)}


def is_sink(term: Term) -> bool:
    return type(term) is tuple and (term[0], len(term) - 1) in _SINKS


def fill_sink(m: Machine, sink: Term, text: str) -> bool:
    kind, result, *tail = sink
    if kind == "codes":
        return m.unify(result, as_codes(m, text, *tail))
    if kind == "chars":
        return m.unify(result, as_chars(m, text, *tail))
    return m.unify(result, text if kind == "atom" else PrologString(text))
