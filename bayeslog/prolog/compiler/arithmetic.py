"""Code for arithmetic. It uses Python's operators wherever they give Prolog's answer."""

from typing import Final

from bayeslog.prolog.arithmetic.functions import BINARY, UNARY
from bayeslog.prolog.arithmetic.integers import reserve_bits
from bayeslog.prolog.compiler.frame import Frame, Kind
from bayeslog.prolog.compiler.unification import expression
from bayeslog.prolog.terms.types import Term, Var, is_compound

OPERATORS: Final = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
_BITWISE: Final = {"/\\": "&", "\\/": "|", "xor": "^"}

# A sum with a number this small cannot overflow, and a product this small needs no check.
_SMALL: Final = 1 << 61
_DEEPEST_EXPRESSION: Final = 60


def comparison(frame: Frame, name: str, left: Term, right: Term) -> str:
    return f"{_compared(frame, left)} {OPERATORS[name]} {_compared(frame, right)}"


def number(frame: Frame, term: Term, depth: int = 0) -> str:
    """A local or constant that holds the value of the expression."""
    if type(term) is int or type(term) is float:
        return frame.constant(term)
    if type(term) is Var:
        return _variable(frame, expression(frame, term))
    arity = len(term) - 1 if type(term) is tuple and depth <= _DEEPEST_EXPRESSION else None
    if arity == 2 and term[0] in BINARY:
        right = number(frame, term[2], depth + 1)  # First, as in `evaluate`.
        return _binary(frame, term, number(frame, term[1], depth + 1), right)
    if arity == 1 and term[0] in UNARY:
        function = "-" if term[0] == "-" else frame.constant(UNARY[term[0]])
        return frame.assign(f"{function}({number(frame, term[1], depth + 1)})", Kind.NUMBER)
    return frame.assign(f"evaluate({expression(frame, term)})", Kind.NUMBER)


def number_or_else(frame: Frame, name: str, otherwise: str) -> str:
    """A local for the number that `name` stands for. If it is none, `otherwise` runs."""
    target = frame.assign(name, Kind.NUMBER)
    kind = frame.type_of(name)
    with frame.code.block(f"if {kind} is not int and {kind} is not float:"):
        frame.code.line(f"while type({target}) is Var: {target} = {target}.ref")
        with frame.code.block(f"if type({target}) is not int and type({target}) is not float:"):
            frame.code.line(otherwise.format(target=target))
    return target


def _variable(frame: Frame, name: str) -> str:
    if frame.kinds.get(name) is Kind.NUMBER:
        return name
    if name not in frame.numbers or not frame.unit.is_direct:
        frame.numbers[name] = number_or_else(frame, name, f"{{target}} = evaluate({name})")
    return frame.numbers[name]


def _compared(frame: Frame, term: Term) -> str:
    if is_offset(term):
        right = number(frame, term[2])
        return f"{number(frame, term[1])} {'+' if term[0] == '+' else '-'} {right}"
    return number(frame, term)


def is_offset(term: Term) -> bool:
    """Whether a term adds or subtracts a small integer, which can never overflow."""
    if not (is_compound(term, "+", 2) or is_compound(term, "-", 2)):
        return False
    return _is_small(term[1]) or _is_small(term[2])


def _binary(frame: Frame, term: Term, x: str, y: str) -> str:
    name, left, right = term
    general = f"{frame.constant(BINARY[name])}({x}, {y})"
    unknown = [operand for operand, arg in ((x, left), (y, right)) if not _is_small(arg)]
    integers = [f"type({operand}) is int" for operand in unknown]
    if name in ("+", "-"):
        result = frame.assign(f"{x} {'+' if name == '+' else '-'} {y}", Kind.NUMBER)
        if len(unknown) == 2:
            is_not_finite = f"type({result}) is not int and {result} - {result}"
            frame.code.line(f"if {is_not_finite}: {result} = {general}")
        return result
    if name == "*":
        result = frame.assign(f"{x} * {y}", Kind.NUMBER)
        too_large = f"{frame.constant(reserve_bits)}({result}.bit_length())"
        check = f"{too_large} if type({result}) is int else {general}"
        frame.code.line(f"if not {-_SMALL} < {result} < {_SMALL}: {check}")
        return result
    if name == "mod":
        native, conditions = f"{x} % {y}", [*integers, y]
    elif name in _BITWISE:
        native, conditions = f"{x} {_BITWISE[name]} {y}", integers
    elif name in (">>", "<<"):
        native, conditions = (
            f"{x} {'>>' if name == '>>' else '<<'} {y}",
            [*integers, f"0 <= {y} < 64"],
        )
    elif name == "//":
        native, conditions = f"{x} // {y}", [*integers, f"{x} >= 0", f"{y} > 0"]
    else:
        return frame.assign(general, Kind.NUMBER)
    is_plain = " and ".join(conditions) or "True"
    return frame.assign(f"{native} if {is_plain} else {general}", Kind.NUMBER)


def _is_small(term: Term) -> bool:
    return type(term) is int and abs(term) < _SMALL
