"""The parts of a number: integer roots, and what a float is made of."""

import math
import sys

from bayeslog.prolog.arithmetic.integers import floor_root, positive
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import evaluation_error, expected
from bayeslog.prolog.terms.types import Term


@builtin("nth_integer_root_and_remainder(+N, +Integer, -Root, -Remainder) is det", pure=True)
def nth_integer_root(
    m: Machine, degree: Integer, number: Integer, root: Term, remainder: Term
) -> bool:
    """True if Integer is `Root ** N + Remainder`, with Root as far from 0 as it can be.

    ?- nth_integer_root_and_remainder(2, 17, Root, Remainder).
    Root = 4
    Remainder = 1
    """
    if positive(degree) % 2 == 0 and number < 0:
        raise evaluation_error("undefined")
    size = floor_root(abs(number), degree)
    found = -size if number < 0 else size
    power = found**degree if size > 1 else found
    return m.unify(root, found) and m.unify(remainder, number - power)


@builtin("rational(?Term, -Numerator, -Denominator) is semidet", pure=True)
def rational_parts(m: Machine, term: Term, numerator: Term, denominator: Term) -> bool:
    """True if Term is the integer Numerator, and Denominator is 1.

    ?- rational(3, Numerator, Denominator).
    Numerator = 3
    Denominator = 1
    """
    return type(term) is int and m.unify(numerator, term) and m.unify(denominator, 1)


@builtin("float_class(+Float, -Class) is det", pure=True)
def float_class(m: Machine, number: Term, kind: Term) -> bool:
    """Class is `nan`, `infinite`, `zero`, `subnormal` or `normal`.

    ?- _X is inf, float_class(_X, Class).
    Class = infinite
    """
    if type(number) is not float:
        raise expected("float", number)
    if not math.isfinite(number):
        return m.unify(kind, "nan" if math.isnan(number) else "infinite")
    is_normal = abs(number) >= sys.float_info.min
    return m.unify(kind, "normal" if is_normal else "subnormal" if number else "zero")
