"""Whatever its arguments, a predicate succeeds, fails or raises a Prolog error.

For a longer search, raise ROUNDS.
"""

import random
import tempfile
from contextlib import closing, suppress
from itertools import groupby, islice

import pytest

from bayeslog.lab.boot import new_engine
from bayeslog.prolog.machine.limits import TimeLimitExceeded
from bayeslog.prolog.machine.machine import Abort, Halt
from bayeslog.prolog.machine.messages import describe
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import make_list

ROUNDS = 1
SECONDS = 0.01
# Some calls, such as member(x, Cyclic), rightly go on for ever.
ENDINGS = (TimeLimitExceeded, Halt, Abort)
EXAMPLES = "example(1, a, [emp=yes]). example(2, b, [emp=no]). test(3, a, [emp=yes])."

# No text here can name a file outside the working folder.
KINDS = [
    *("_", "a", "''", "[]", "'\\0\\'", "'é ~w'", '"text"', "0", "-1", "3", "1.5", "1.0e300"),
    *("1" + "0" * 30, "-1" + "0" * 400, "f(x)", "f(_)", "a-1", "a/1", "a:b", "(a, 1)", "{a}"),
    *("[a|_]", "[a|b]", "[_]", "[a, b]", "[2, 1]", "[f(x), 1.5, []]", "[a=1]", "[a-1, b-_]"),
]
# Enough for a call to get past its other arguments.
PLAUSIBLE = ["_", "_", "_", "a", "1", "[]", "[a, b]", "[1, 2]", "true", "(=)", "[emp=yes]"]
DEPTH = 1500
PREDICATES = sorted(new_engine().database.visible())


def nested(wrap):
    term = 1
    for _ in range(DEPTH):
        term = wrap(term)
    return term


DEEP = [nested(lambda term: ("+", term, 1)), nested(lambda term: make_list([term]))]
CYCLIC = ["X = f(X)", "X = [a|X]"]


def calls(key, parse, chance):
    """A goal for each kind of wrong argument, and a description of each."""
    name, arity = key
    kinds = [*KINDS, *CYCLIC, *range(len(DEEP))]
    for wrong in kinds * ROUNDS if arity else [None]:
        place = chance.randrange(arity or 1)
        shown = [wrong if each == place else chance.choice(PLAUSIBLE) for each in range(arity)]
        args = [DEEP[each] if type(each) is int else parse(each).term for each in shown]
        goal = "true"
        if wrong in CYCLIC:
            goal, args[place] = args[place], args[place][1]
        yield (",", goal, (name, *args) if args else name), f"{name} with {shown}"


def try_out(engine, goal):
    with suppress(*ENDINGS), engine.limits.time_limit(SECONDS):
        try:
            with closing(solutions(engine, goal)) as found:
                list(islice(found, 3))
        except Thrown as error:
            assert describe(engine, error.ball)


@pytest.mark.parametrize(
    "keys",
    [
        pytest.param(list(keys), id=start)
        for start, keys in groupby(PREDICATES, lambda key: key[0][0])
    ],
)
def test_wrong_arguments(keys, new_prolog, empty_folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(empty_folder))
    for key in keys:
        engine = new_prolog().consult(f":- use_module(library(clpfd)). {EXAMPLES}").engine
        engine.flags["stack_limit"] = 100_000_000
        try:
            for goal, shown in calls(key, engine.reader.parse, random.Random(str(key))):
                try:
                    try_out(engine, goal)
                except Exception as error:
                    pytest.fail(f"{shown}: {error!r}")
        finally:
            engine.streams.close_all()
