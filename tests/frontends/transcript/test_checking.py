import pytest

from bayeslog.frontends.transcript.marking import NO_QUERIES
from tests.transcripts import check_transcript

PAIR = "?- X = f(1, [a, b]), Y is 2/3.0.\n"
ROWS = "?- member(N, [1, 2]), write(N-ok), nl, fail.\n"
GREETING = "?- write('Hello there, my friend.'), nl.\n"

RIGHT = {
    "as printed": PAIR + "X = f(1, [a, b])\nY = 0.666667\nYes\n",
    "no closing": PAIR + "X = f(1, [a, b])\nY = 0.666667",
    "no closing No": ROWS + "1-ok\n2-ok\n",
    "nothing but a No left out": "?- 1 > 2.\n\nSo one is not above two.\n",
    "other spacing": PAIR + "\n  X=f( 1,[a,b] )\n\n\tY  =  0.666667 \n\n Yes \n",
    "no-break spaces": "?-\xa0X\xa0=\xa01.\nX\xa0=\xa01\n",
    "spaced output": ROWS + "\n1 - ok\n\n2 - ok\n",
    "remarks": "?- X = 1, Y = 2. % why\n% first\nX = 1   % one\nY = 2% two\nYes % fine\n",
    "remark after output": ROWS + "1-ok\n2-ok  % 50% of them\n",
    "a remark with a quote": "?- X = a. % it's easy\nX = a % isn't it\n",
    "prose after a blank": PAIR + "X = f(1, [a, b])\nY = 0.666667\n\nY = 2/3, as we saw.\n",
    "prose touching bindings": "?- X = 1.\nX = 1\nNext step\n?- true.\n",
    "prose touching output": ROWS + "1-ok\n2-ok\nBoth of them are right.\n",
    "a heading touching output": ROWS + "1-ok\n2-ok\nAnimals: 8 errors in 10 when left out\n",
    "prose touching a load": "?- [loandata].\nThis loads twelve examples.\n",
    "prose with figures": ROWS + "1-ok\n2-ok\n\nError: 0/2\n\n2. Holdout\nP(a|E) = 0.5\n",
    "prose that ends in a semicolon": "?- member(X, [a, b]).\nX = a\n\nThere is more;\nsee below.",
    "sentences as output": GREETING + "\nHello there, my friend.\n\nThat was polite.\n",
    "output with a percent sign": "?- write('16.7 % wrong'), nl.\n16.7 % wrong   % 2 of 12\n",
    "output that looks like a remark": "?- write('% done'), nl.\n% done\n",
    "output that looks like a closing": "?- write('No'), nl.\nNo\nYes\n",
    "wrapped query": "?- X = 1,\nY = 2,\n\n   Z = 3\n.\nX = 1\nY = 2\nZ = 3\n",
    "wrapped value": PAIR + "X = f(1,\n      [a,\n       b])\nY =\n  0.666667\n",
    "forgotten full stop": "?- X = 1\nX = 1\n\nIt is one.\n",
    "more answers": "?- member(X, [a, b, c]).\nX = a ;\nX = b\n",
    "all answers": "?- member(X, [a, b]).\nX = a;\n\nX = b ;\nNo\n",
    "a semicolon of its own": "?- member(X, [a, b]).\nX = a\n;\nX = b\n",
    "as SWI-Prolog prints it": "1 ?- member(X-Y, [a-1,\n|    b-2]).\nX = a,\nY = 1 ;\nX = b, Y = 2."
    "\n\n2 ?- true.\ntrue.\n\n3 ?- fail.\nfalse.\n",
    "an error": "?- X is 1/0.\nError: is/2: arithmetic error: division by zero\n",
    "unbound variables in output": "?- write(f(_)), nl.\nf(_G99999)\n",
    "typed input": "?- write('Name? '), read(X).\nName? |: bob.\nX = bob\n",
    "fenced": f"# Lab\n\n```prolog\n{ROWS}1-ok\n2-ok\n```\nso 2-ok\n\n```\nfoo(a).\n```\n",
    "answer in its own block": "```\n?- X = 1.\n```\n\ngives\n\n```\nX = 1\n```\n",
    "program in the next block": "```\n?- [loandata].\n```\nIt has:\n```\nexample(1, a, []).\n```",
    "in a list": "1. Try it:\n\n    ?- X = 1.\n    X = 1\n\n2. ?- Y = 2.\n   Y = 2\n",
    "quoted": "> ?- X = 1,\n>    Y = 2.\n>\n> X = 1\n> Y = 2\n",
    "inline code": "`?- X = 1.`\n\n`X = 1`\n",
    "inline code and a block": "`?- X = 1.`\n\n```\nX = 1\n```\n",
    "halt": "?- X = 1.\nX = 1\n\n?- halt.\n",
}

WRONG = {
    "figure": PAIR + "X = f(1, [a, b])\nY = 0.666666\n",
    "shorter figure": PAIR + "X = f(1, [a, b])\nY = 0.66667\n",
    "split figure": "?- X = 12.\nX = 1 2\n",
    "sign": "?- X = -1.\nX = 1\n",
    "integer for float": "?- X = 1.0.\nX = 1\n",
    "space in quotes": "?- X = 'a b'.\nX = 'a  b'\n",
    "missing binding": PAIR + "X = f(1, [a, b])\nYes\n",
    "missing answer": PAIR + "\nWhat do you get?\n",
    "binding in a remark": "?- X = 1.\n% X = 1\n",
    "binding later in the prose": "?- X = 1.\n\nWe would expect this:\n\nX = 1\n",
    "extra binding": "?- X = 1.\nX = 1\nY = 2\n",
    "binding after the closing": "?- X = 1.\nX = 1\nYes\nY = 2\n",
    "binding of a failed query": "?- X = 1, fail.\n\nX = 1\n",
    "missing last line": ROWS + "1-ok\n",
    "extra last line": ROWS + "1-ok\n2-ok\n3-ok\n",
    "extra line apart": ROWS + "1-ok\n2-ok\n\n3-ok\n",
    "extra figure in words": ROWS + "1-ok\n2-ok\nError rate: 0.5\n",
    "lines swapped": ROWS + "2-ok\n1-ok\n",
    "lines joined": ROWS + "1-ok 2-ok\n",
    "sentence that is not printed": "?- true.\nHello there, my friend.\n",
    "second sentence that is not printed": GREETING + "\nHello there, my friend.\nAnd goodbye now.",
    "sentences that stop early": GREETING + "Hello there, my friend.\nAnd goodbye now.",
    "figure after a percent sign": "?- write('5 % of 12'), nl.\n5 % of 13\n",
    "percentage": "?- write('16.7'), nl.\n16.7%\n",
    "Yes for No": "?- fail.\n\nYes\n",
    "No for Yes": "?- X = 1.\nX = 1\nNo\n",
    "unexpected error": "?- X is 1/0.\n",
    "error that does not come": "?- true.\n\nError: unknown predicate true/0\n",
    "answer that does not come": "?- member(X, [a]).\nX = a ;\nX = b\n",
    "answer left out": "?- member(X, [a, b]).\nX = a ;\nNo\n",
    "second query on the line": "?- true. fail.\nYes\n",
    "wrong in its own block": "```\n?- fail.\n```\n\ngives\n\n```\nhello world\n```\n",
    "apart in a fence": "```\n?- true.\n\nhello world\n```\n",
    "halt for Yes": "?- halt.\nYes\n",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_layout_is_forgiven(text):
    assert check_transcript(text) == []


@pytest.mark.parametrize("text", WRONG.values(), ids=WRONG)
def test_content_is_not(text):
    assert len(check_transcript(text)) == 1


@pytest.mark.parametrize("text", ["", "Only prose.\n", "% ?- true.\n"])
def test_a_script_needs_a_query(text):
    assert check_transcript(text) == [NO_QUERIES]


def test_a_difference_is_shown_with_its_line():
    assert check_transcript("Intro\n" + PAIR + "X = f(1, [a, b])\nY = 0.7\n", name="h.txt") == [
        "h.txt:2: ?- X = f(1, [a, b]), Y is 2/3.0.\n"
        "  line 4 has     Y = 0.7\n"
        "  but it gives   Y = 0.666667"
    ]


def test_a_long_difference_is_cut_short():
    [message] = check_transcript("?- between(1, 5000, N), write(N), nl, fail.\nNo\n")
    assert len(message.splitlines()) < 25
