import random

import pytest

from bayeslog.prolog.machine.messages import describe
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import PrologString, fresh, make_list
from bayeslog.session.toplevel import Toplevel


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("atom_length(_, _)", "atom_length/2: instantiation error"),
        ("length(_, a)", "length/2: type error: expected an integer, but found a"),
        ("_ is foo + 1", "type error: foo is not a number"),
        ("_ is foo(1)", "type error: foo/1 is not an arithmetic function"),
        ("_ is 1 / 0", "division by zero"),
        ("op(1201, xfx, a)", "expected a priority from 0 to 1200, but found 1201"),
        ("assertz(atom(_))", "no permission to modify the predicate atom/1; it is built in"),
        ("[nowhere]", "there is no file nowhere"),
        ("write(nowhere, a)", "stream"),
        ("term_to_atom(_, 'a(')", "syntax error: "),
        ('throw(oops(_, "x"))', 'nothing caught the exception oops(_,"x")'),
        (
            "throw(error(mine(1), context(foo/2, 'try again')))",
            "foo/2: nothing caught the error mine(1); try again",
        ),
        ("throw(error(type_error(colour, 1), foo/2))", "foo/2: type error: expected a colour"),
        ("apend(_, _, _)", "unknown predicate apend/3; did you mean append/3"),
        ("grandParent(_, _)", "did you mean grandparent/2?"),
        ("grandparent(_)", "check the number of arguments: there is grandparent/2"),
        ("example(_, _, _)", "no examples are loaded"),
        ("consult(loandata), holdout", "holdout/0: there are no test/3 facts"),
        ("list_to_assoc([a-1, a-2], _)", "expected pairs whose keys all differ"),
        ("engine_create(_, true, _)", "it needs engines"),
        ("fdset_union(_, _, _)", "it needs clpfd's operations on sets"),
        ("all_different(_)", "library(clpfd)"),
    ],
)
def test_an_error_reads_as_plain_words(prolog, goal, message):
    prolog.consult("grandparent(ann, bob).")
    assert message in Toplevel(prolog.engine).run(goal).message


def test_a_name_like_no_other_gets_no_suggestion(prolog):
    assert (
        Toplevel(prolog.engine).run("qqqzzz").message.startswith("unknown predicate qqqzzz/0; load")
    )


def test_any_ball_gets_a_short_message(prolog):
    loop, deep = fresh(), "end"
    loop.ref = ("f", loop)
    for _ in range(5000):
        deep = ("s", deep)
    names = "type_error domain_error existence_error permission_error representation_error"
    names += " evaluation_error resource_error syntax_error uninstantiation_error io_error format"
    parts = [
        *(
            loop,
            deep,
            fresh(),
            make_list(range(3000)),
            10**5000,
            1.5,
            PrologString("text"),
            "",
            "x" * 5000,
        ),
        *("procedure", "evaluable", "source_sink", ("library", loop), ("/", "a", 1)),
        *(("/", "x" * 5000, 1), ("/", "a", 10**5000), ("context", loop, deep), (":", "m", loop)),
    ]
    chance = random.Random(3)
    for _ in range(400):
        formal = (chance.choice(names.split()), *chance.choices(parts, k=chance.randint(1, 3)))
        message = describe(prolog.engine, ("error", formal, chance.choice(parts)))
        assert 0 < len(message) < 2000


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ('format("~d", [1.5])', "cannot print 1.5; ~d needs an integer"),
        ("assertion(1 > 2)", "the assertion 1>2 is false"),
        ("X^member(X, [a])", "only as the whole goal of bagof/3"),
    ],
)
def test_errors_outside_the_standard_have_words_too(prolog, goal, words):
    with pytest.raises(Thrown) as raised:
        prolog.succeeds(goal)
    assert words in describe(prolog.engine, raised.value.ball)
