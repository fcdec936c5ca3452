import pytest

from bayeslog.frontends.transcript.rewriting import rewritten
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import parse_script
from tests.transcripts import check_transcript


def updated(text):
    runner = Runner()
    lines = rewritten(parse_script(text), lambda entry: runner.run(entry).printed)
    return "".join(f"{line}\n" for line in lines)


CASES = {
    "queries alone": (
        "% one\n?- X = 1.\n\n% two\n?- fail.\n?- write(a).",
        "% one\n?- X = 1.\nX = 1\nYes\n\n% two\n?- fail.\nNo\n?- write(a).\na\nYes\n",
    ),
    "remarks follow their lines": (
        "?- W = 0, X = 1, Y = 2. % why\nX = 7   % one\n% between\nY = 8\nZ = 9 % gone\nYes\n",
        "?- W = 0, X = 1, Y = 2. % why\nW = 0\nX = 1   % one\n% between\nY = 2\nYes\n% gone\n",
    ),
    "stale output": (
        "?- write(1-a), nl.\n1-b\n2-b\nText follows here.\n",
        "?- write(1-a), nl.\n1-a\nYes\nText follows here.\n",
    ),
    "prose that touches a query": (
        "?- X = 1.\nWhat do you get?\n",
        "?- X = 1.\nX = 1\nYes\nWhat do you get?\n",
    ),
    "a program after a query": (
        "?- P = 1.\n\nfoo(a).\n\nNow add this rule:\n\nbar(P) :-\n    P = 2.\n",
        "?- P = 1.\nP = 1\nYes\n\nfoo(a).\n\nNow add this rule:\n\nbar(P) :-\n    P = 2.\n",
    ),
    "a program in the next block": (
        "```\n?- P = 1.\n```\n```\nbar(P) :-\n    P = 2.\n```\n",
        "```\n?- P = 1.\nP = 1\nYes\n```\n```\nbar(P) :-\n    P = 2.\n```\n",
    ),
    "an answer in the next block": (
        "```\n?- P = 1.\n```\ngives\n```\nP = 2\n```\n",
        "```\n?- P = 1.\n```\ngives\n```\nP = 1\nYes\n```\n",
    ),
    "data after the closing": ("?- true.\nYes\nfoo(a).\n", "?- true.\nYes\n\nfoo(a).\n"),
    "margins": (
        "> ?- X = 1, nl.\n\n    ?- true.\n",
        "> ?- X = 1, nl.\n>\n> X = 1\n> Yes\n\n    ?- true.\n    Yes\n",
    ),
    "further answers": (
        "?- member(X, [a, b]).\nX = c ;\nX = d ;\nX = e ;\nNo\n",
        "?- member(X, [a, b]).\nX = a ;\nX = b ;\nNo\n",
    ),
    "output that looks like a query": (
        "?- write('?- fail.').\n",
        "?- write('?- fail.').\n\\?- fail.\nYes\n",
    ),
    "an error that has gone": (
        "?- X = 1.\nError: unknown predicate foo/0\n",
        "?- X = 1.\nX = 1\nYes\n",
    ),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_only_the_answers_change(before, after):
    assert updated(before) == after
    assert updated(after) == after
    assert check_transcript(after) == []
