"""Writing terms."""

from bayeslog.engine.declarations import builtin
from bayeslog.engine.machine import Machine
from bayeslog.syntax.writer import format_term
from bayeslog.terms.types import Term


@builtin("write(?Term) is det", iso=True)
def write(m: Machine, term: Term) -> None:
    """Writes Term without quotes."""
    m.engine.streams.write(format_term(term, m.engine.operators, numbervars=True))


@builtin("writeln(?Term) is det")
def writeln(m: Machine, term: Term) -> None:
    """Writes Term without quotes, and ends the line."""
    m.engine.streams.write(format_term(term, m.engine.operators, numbervars=True) + "\n")


@builtin("writeq(?Term) is det", iso=True)
@builtin("print(?Term) is det")
def writeq(m: Machine, term: Term) -> None:
    """Writes Term with the quotes that reading it back needs."""
    m.engine.streams.write(format_term(term, m.engine.operators, quoted=True, numbervars=True))


@builtin("write_canonical(?Term) is det", iso=True)
def write_canonical(m: Machine, term: Term) -> None:
    """Writes Term with quotes and without operators."""
    m.engine.streams.write(format_term(term, m.engine.operators, quoted=True, ignore_ops=True))


@builtin("nl is det", iso=True)
def nl(m: Machine) -> None:
    """Ends the line."""
    m.engine.streams.write("\n")
