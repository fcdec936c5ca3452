import random
import struct

import pytest

from bayeslog.prolog.syntax import facts, lexer
from bayeslog.prolog.syntax import reader as reading
from bayeslog.prolog.syntax.operators import KINDS
from bayeslog.prolog.syntax.portray import portray_clause
from bayeslog.prolog.syntax.reader import BadSyntax, Reader
from bayeslog.prolog.syntax.tokens import tokens
from bayeslog.prolog.syntax.writer import Writer, format_answer, format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import CONS, PrologString, fresh

SEEDS = range(40)
NAMES = [
    *("a", "e", "x1", "A", "", " ", "a b", "[]", "{}", "!", ".", "é", "→", "#", "$VAR", "/*", CONS),
    *("-", "+", "*", "/", "^", "=", "\\+", "mod", "dynamic", ":-", "-->", ",", "|", ";", "->"),
]
CONTROLS = [",", ",", ";", "->", "*->", ":-", "\\+", "{}", "forall", "once", "f" * 40]
CHARACTERS = "aZ_0'\"`\\\n\t\0 %./*()é\u0301\u2019\xa0\u200b\ufeff²€😀"


def random_term(rng, depth, variables, names=NAMES):
    if depth and rng.random() < 0.8:
        arity = rng.choice([1, 1, 2, 2, 2, 3])
        args = [random_term(rng, depth - 1, variables, names) for _ in range(arity)]
        name = rng.choice(names)
        return (CONS if (name, arity) == (".", 2) else name, *args)
    text = "".join(rng.choices(CHARACTERS, k=rng.randrange(4)))
    [number] = struct.unpack("d", rng.randbytes(8))
    numbers = [0, 1, -1, 16, -0.0, 10**30, number if number == number else 1.0]
    return rng.choice(
        [*rng.choices(NAMES, k=4), text, PrologString(text), rng.choice(numbers), *variables]
    )


def shuffle_operators(rng, operators, names):
    for _ in range(rng.randrange(8)):
        priority = rng.choice([0, 200, 200, 500, 700, 999, 1000, 1100, 1200])
        try:
            operators.define(priority, rng.choice(KINDS), rng.choice(names))
        except Thrown:
            continue


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_written_reads_back(reader, operators, seed):
    rng = random.Random(seed)
    shuffle_operators(rng, operators, NAMES)
    for _ in range(100):
        term = random_term(rng, 3, [fresh()], rng.choice([NAMES, CONTROLS]))
        for text in (
            format_term(term, operators, quoted=True),
            format_term(term, operators, quoted=True, ignore_ops=True),
            portray_clause(term, operators),
        ):
            assert variant_key(reader.parse(text).term) == variant_key(term), text
        rule = (":-", "head", term)
        text = portray_clause(rule, operators)
        assert variant_key(reader.parse(text).term) == variant_key(rule), text


@pytest.mark.parametrize("seed", range(10))
def test_the_short_cut_for_pairs_writes_as_the_general_route_does(operators, monkeypatch, seed):
    rng = random.Random(seed)
    shuffle_operators(rng, operators, NAMES)
    cases = [
        (random_term(rng, 3, [fresh(), fresh(1), fresh(("-", 1, 2))], "-=,^e"), rng.randrange(4))
        for _ in range(300)
    ]

    def texts():
        return [format_term(term, operators, quoted=True, max_depth=most) for term, most in cases]

    quick = texts()
    monkeypatch.setattr(Writer, "_pair", lambda *_: None)
    assert quick == texts()


def outcome(reader, text):
    try:
        parsed = reader.read_by_grammar(text, 0)
    except BadSyntax as error:
        return str(error)
    named = ("", parsed.term, *parsed.variables.values())
    return variant_key(named), list(parsed.variables), parsed[2:]


@pytest.fixture
def routes(monkeypatch):
    """Checks that each route which reads a text reads it as the grammar does. Gives its fact."""
    monkeypatch.setattr(reading, "_SHORT_TEXT", 0)

    def compare(reader, text):
        with monkeypatch.context() as patch:
            patch.setattr(lexer, "plain_term", lambda _, start, *__: (None, start))
            expected = outcome(reader, text)
        assert outcome(reader, text) == expected, text
        for fact, start, end in reader.plain_facts(text, 0, 1):
            parsed = reading.as_parsed((fact, start, end))
            assert (variant_key(("", parsed.term)), [], parsed[2:]) == expected, text
            return fact
        return None

    return compare


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_terms_are_read_as_the_grammar_reads_them(operators, routes, seed):
    rng = random.Random(seed)
    flags = {}
    reader = Reader(operators, flags)
    plain = ["a", "a", "b", "é", "1", "007", "2.5", " -3", "1e5", "'A, b'", "'it''s'", '"s"', "mod"]
    odd = ["table", "-1", "É", "", "1.", "0'a", "0',", "1e999", "'\\n'", "'=1'", "/*,*/", "[]"]
    odd += ["- 1", "X", "X", "Y ", "_", "_", '"a""b"', '"\\""', "1 000", "1_0", "²", "a %,\n"]
    odd += ["{a}", "')'"]

    def constant():
        return rng.choice(["", "", " "]) + rng.choice(odd if rng.random() < 0.08 else plain)

    def items():
        pairs = [constant() + rng.choice("=====-:/+*") + constant() for _ in range(3)]
        return ",".join(rng.choices([*pairs, constant(), constant()], k=rng.randint(1, 3)))

    def arguments(depth):
        if not depth:
            return items()
        shapes = ["{}, [{}]", "[{}],{}", "{},[ ]", "g({})", "{}, g({}) ", "[[], a({})]", "[{}] "]
        shapes += ["[{}|T]", "[{} | g({})]", "[{}|[{}]],X"]
        faulty = ["{}[{}]", "[{}]{}", "g ({})", "g({}],{}", "[{},]", "g(),{}", "[{}|{}]", "{}({})"]
        faulty += ["g({}|a)", "[|{}]", "[{}|]", "[{}|a|b]", "[a|[],{}]", "[]({})", "({})", "G({})"]
        shape = rng.choice(faulty if rng.random() < 0.1 else shapes)
        return shape.format(arguments(rng.randrange(depth)), arguments(depth - 1))

    fast = 0
    for round in range(100):
        if round % 25 == 24:
            shuffle_operators(rng, operators, ["a", "b", "f", "=", "-", ":"])
            flags["double_quotes"] = rng.choice(["codes", "atom"])
            flags["iso"] = rng.choice(["true", "false"])
        end = rng.choice(["."] * 5 + [" :- X, g(Y).", ".a", " ."])
        fast += bool(routes(reader, f"/* c */ f({arguments(rng.randrange(3))}){end}"))
    assert fast > 5


@pytest.mark.parametrize("many_pairs", [0, 10**6], ids=["measurements", "symbols"])
@pytest.mark.parametrize("seed", range(6))
def test_lists_of_pairs_are_read_as_the_grammar_reads_them(
    reader, routes, monkeypatch, seed, many_pairs
):
    monkeypatch.setattr(facts, "_MANY_PAIRS", many_pairs)
    monkeypatch.setattr(facts, "_MOST_REMEMBERED", 100)
    monkeypatch.setattr(facts, "_LISTS_WORTH_A_PATTERN", 7)
    monkeypatch.setattr(facts, "_FIRST_SAMPLE", 0)
    rng = random.Random(seed)
    odd = ["-1", " -1", " -0.0", "a", "'x,y'", "'x=y'", "']'", "X", "a-b", "a=b", "1e3", "mod", ""]
    odd += ["1, c=2", '"s"', "007", "1.", "1_0", "1 ", "9" * 400 + ".0", "[]", "1 % 2\n", "-"]
    odd += ["p(1,2)", "[a,[b]]", "1|[]", "1, 2", "1%,\n", "1%]).\n", "1\0c=2", "0',", "(a,b)", ".5"]
    odd += [
        "1.0e-5",
        "1.0e999",
        " +1",
        " - 1",
        "1/*,*/",
        "1]/*",
        "1,0]. [",
        "'\0'",
        "inf",
        "\n-2\n",
    ]
    odd += ["_", "_", " _ ", "_a", "f(_)", "_-1", "'_'", "é", "table", "p(1), q(2)", "p(1))", "a)"]
    odd += ["a-p(1)", "p(1)-[]", "-(1)", "p (1)", "[1|b]", "p(a=b)", "p(1)q(2)", "'p'(1)", "(p)"]
    names = ["c"] * 30 + [
        "table",
        "1",
        "C",
        "c=",
        "'c'",
        "mod",
        "% a, b\n c",
        "'c=d'",
        "+ ",
        "f(c)",
    ]
    fronts = ["1, "] * 20 + ["", "'a,b', ", "a-1 ,", "a ", ",", "f(1), ", "X, "]
    split = 0
    for _ in range(300):
        usual = rng.random(), rng.randrange(1000), rng.choice(["p", "'Q'"])
        a, b, c = (rng.choice(odd) if rng.random() < 0.15 else value for value in usual)
        text = f"row({rng.choice(fronts)}[a={a}, 'B' = {b}, {rng.choice(names)}={c}])."
        split += type(routes(reader, text)) is SplitFact
    assert split > 150


def test_a_comment_does_not_end_a_list_of_pairs(reader, routes):
    text = "row([a='[', 2] %]).\n)."
    routes(reader, text)
    assert format_term(reader.read(text).term, reader.operators) == "row([a=[,2])"


@pytest.mark.parametrize(
    ("flag", "value"), [("double_quotes", "atom"), ("back_quotes", "string"), ("iso", "true")]
)
def test_facts_are_read_afresh_when_a_flag_changes(reader, routes, flag, value):
    text = 'row([a="s", b=`s`, c=f(x:-y)]).'
    before = routes(reader, text)
    reader.flags[flag] = value
    assert routes(reader, text) != before


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_gives_terms_or_syntax_errors(reader, operators, seed):
    rng = random.Random(seed)
    fragments = [
        *CHARACTERS,
        *NAMES,
        *"()[]{},|",
        "f(",
        "0'",
        "1.5",
        "1e",
        "\\x",
        "*/",
        ". ",
        ".\n",
    ]
    for _ in range(100):
        text = "".join(rng.choices(fragments, k=rng.randrange(12)))
        assert all(start < end for _, start, end in tokens(text))
        position = 0
        while True:
            try:
                if (parsed := reader.read(text, position)) is None:
                    break
                format_answer(parsed.term, operators)
                end = parsed.end
            except BadSyntax as error:
                assert error.describe("f.pl").endswith("^")
                end = error.resume
            assert position < end <= len(text), text
            position = end
