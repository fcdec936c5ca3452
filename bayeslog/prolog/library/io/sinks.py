"""Output that goes into a term, such as `atom(A)`, instead of to a stream."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.text.atoms import as_chars, as_codes
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.types import String, Term, Var

_SINKS = {("atom", 1), ("string", 1), ("codes", 1), ("codes", 2), ("chars", 1), ("chars", 2)}


def is_sink(term: Term) -> bool:
    return type(term) is tuple and (term[0], len(term) - 1) in _SINKS


def fill_sink(m: Machine, sink: Term, text: str) -> bool:
    kind, result, *tail = sink
    if kind == "codes":
        return m.unify(result, as_codes(m, text, *tail))
    if kind == "chars":
        return m.unify(result, as_chars(m, text, *tail))
    return m.unify(result, text if kind == "atom" else String(text))


@builtin("with_output_to(+Sink, :Goal) is semidet")
def with_output_to(m: Machine, sink: Term, goal: Term) -> bool:
    """Runs Goal once, and collects what it writes in atom(A), string(S), codes(Cs) or chars(Cs).

    ?- with_output_to(atom(A), (write(a), write(1 + 2))).
    A = 'a1+2'
    """
    if type(sink) is Var:
        raise instantiation_error()
    if not is_sink(sink):
        raise domain_error("output_sink", sink, "use atom(A), string(S), codes(Cs) or chars(Cs)")
    with m.engine.streams.capturing() as captured:
        solved = once(m, goal)
    return solved and fill_sink(m, sink, captured.getvalue())
