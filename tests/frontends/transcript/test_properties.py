"""Seeded properties of the parser, checker and rewriter, on stored answers so as to be quick."""

import random
import re
from pathlib import Path

import pytest

from bayeslog.frontends.transcript.checker import check
from bayeslog.frontends.transcript.lines import transcribed
from bayeslog.frontends.transcript.rewriting import rewritten
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import parse_script

SCRIPTS = Path(__file__).parents[3] / "repl_scripts"
PROSE = [
    "Now we try the next query.",
    "So P(approve | E) = 0.949, and the error is 2/12.",
    "Exercise 3",
    "4. Holdout",
]


@pytest.fixture(scope="module", params=sorted(SCRIPTS.glob("*.txt")), ids=lambda path: path.stem)
def session(request):
    """Each query of a bundled script, with the lines that it prints."""
    runner = Runner()
    entries = parse_script(request.param.read_text(encoding="utf-8")).entries
    return [(entry.query, runner.run(entry).printed) for entry in entries]


def is_accepted(text, printed):
    [entry] = parse_script(text).entries
    return check(entry.written, printed).is_right


def handout(chance, query, answer):
    """An answer in the layout of some author."""
    indent, gap = chance.choice(["", "   ", "\t"]), chance.choice(["", "", "\n"])
    lines = [indent + "?- " + query.replace("\n", f"\n{indent}   ") + chance.choice(["", " % why"])]
    for line in answer:
        if "'" not in line and '"' not in line:
            line = line.replace(", ", chance.choice([",", ", ", " , "]))
        remark = chance.choice(["", "", "  % see 3.2"]) * bool(line and "|:" not in line)
        lines.append(gap + indent + line + remark)
    text = "\n".join(lines)
    if chance.random() < 0.3:
        text = f"```prolog\n{text}\n```"
    return f"{chance.choice(PROSE)}\n\n{text}\n\n{chance.choice(PROSE)}\n"


def mutants(chance, answer):
    """The answer with each line dropped, doubled or given another figure or word, or one added."""
    for index, line in enumerate(answer):
        if not line.strip() or line in ("Yes", "No"):
            continue
        before, after = answer[:index], answer[index + 1 :]
        yield [*before, *after]
        yield [*before, line, line, *after]
        yield [*before, line, chance.choice(["13-approve-reject", "Extra = 1", "0.5"]), *after]
        content = re.match(r"(Error: \S+/\d+:)?", line).end()  # Who raised an error is not content.
        for pattern, change in (
            (r"\d", lambda digit: str((int(digit) + 1) % 10)),
            ("[a-z]", str.upper),
        ):
            if spots := list(re.compile(pattern).finditer(line, content)):
                spot = chance.choice(spots)
                yield [*before, line[: spot.start()] + change(spot[0]) + line[spot.end() :], *after]


def test_any_layout_passes_and_any_change_of_content_fails(session):
    chance = random.Random(8)
    for query, printed in session:
        assert is_accepted(handout(chance, query, printed), printed)
        for mutant in mutants(chance, printed):
            assert not is_accepted(text := handout(chance, query, mutant), printed), text


def test_so_it_is_with_the_closing_left_out(session):
    chance = random.Random(9)
    for query, printed in session:
        answer = printed[:-1] if printed[-1] in ("Yes", "No") else printed
        assert is_accepted(text := handout(chance, query, answer), printed), text
        for mutant in mutants(chance, answer):
            text = "\n".join([f"?- {query}", *mutant, "", chance.choice(PROSE)])
            assert not is_accepted(text, printed), text


PIECES = [
    *[
        "?- ",
        "?-",
        "X",
        " = ",
        "1",
        "0.5",
        "foo",
        "Yes",
        "No",
        "true.",
        "Error: ",
        "|: ",
        "% ",
        "%",
    ],
    *["Two words.", "```", "~~~", "`", "> ", "1. ", "(", ")", "[", "]", "'", '"', "/*", "\\", "é"],
    *[".", ",", ";", " ;", " ", "   ", "\t", "\n", "\n", "\n", "\n", "\n\n", "\n?- p(X).\n"],
]


def noise(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(30)))


def test_any_text_can_be_parsed_checked_and_rewritten():
    chance = random.Random(10)
    for _ in range(1500):
        script = parse_script(text := noise(chance))
        new = list(rewritten(script, lambda entry: ["X = 1", "Yes"]))
        for entry in script.entries:
            assert script.lines[entry.start] in new, text
        if not script.entries:
            assert new == script.lines


def test_any_output_is_read_back_as_it_was_written():
    chance = random.Random(11)
    for _ in range(1500):
        printed = [*transcribed(noise(chance)), *chance.choice([["X = 1", "Yes"], ["No"]])]
        text = "\n".join(["?- p(X).", *printed, "", "Some prose follows."])
        assert is_accepted(text, printed), text
        assert "\n".join(rewritten(parse_script(text), lambda _, lines=printed: lines)) == text
