"""Marking a class in one command, beside a shell loop that runs one command for each student.

The loop is the quickest that there is: each command loads a program and checks the handout in one
process, with none of the confinement that `mark` and `replay --load` give.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import BAYESLOG, Row, duration, require_same, run

STUDENTS = 100
FAMILY = "parent(ann, bob). parent(bob, cy). parent(bob, di). parent(cy, ed).\n"
HANDOUT = """\
?- [family].
?- last_of([a, b, c], X).
X = c
?- last_of([], X).
No
?- rev([1, 2, 3, 4], R).
R = [4, 3, 2, 1]
?- total([1, 2, 3], S).
S = 6
?- fact(10, F).
F = 3628800
?- fib(15, F).
F = 610
?- isort([3, 1, 2], S).
S = [1, 2, 3]
?- grand(ann, X).
X = cy ;
X = di ;
No
?- findall(_X, ancestor(ann, _X), L).
L = [bob, cy, di, ed]
?- greet(ann).
Hello, ann!
Yes
"""
# Each exercise, done right and done wrong.
EXERCISES = [
    ("last_of([X], X).\nlast_of([_|T], X) :- last_of(T, X).", "last_of([X|_], X)."),
    ("rev([], []).\nrev([H|T], R) :- rev(T, S), append(S, [H], R).", "rev(L, L)."),
    ("total([], 0).\ntotal([H|T], S) :- total(T, R), S is R + H.", "total([H|_], H)."),
    ("fact(0, 1).\nfact(N, F) :- N > 0, M is N - 1, fact(M, G), F is N * G.", ""),
    (
        "fib(N, N) :- N < 2, !.\n"
        "fib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.",
        "fib(N, F) :- F is N * 2.",
    ),
    (
        "isort([], []).\nisort([H|T], S) :- isort(T, R), put(H, R, S).\n"
        "put(X, [Y|T], [Y|R]) :- Y < X, !, put(X, T, R).\nput(X, L, [X|L]).",
        "isort(L, L).",
    ),
    ("grand(X, Z) :- parent(X, Y), parent(Y, Z).", "grand(X, Z) :- parent(X, Z)."),
    (
        "ancestor(X, Y) :- parent(X, Y).\nancestor(X, Z) :- parent(X, Y), ancestor(Y, Z).",
        "ancestor(X, Y) :- parent(X, Y).",
    ),
    ("greet(N) :- format('Hello, ~w!~n', [N]).", "greet(N) :- write(N), nl."),
]


def marking(folder: Path) -> Iterator[Row]:
    """Wall time, as `mark` uses every processor."""
    handout, submissions = folder / "handout.txt", folder / "submissions"
    handout.write_text(HANDOUT)
    (folder / "family.pl").write_text(FAMILY)
    submissions.mkdir()
    scripts = []
    for student in range(STUDENTS):
        done = (each[(student + index) % 7 == 0] for index, each in enumerate(EXERCISES))
        (submissions / f"student{student:03}.pl").write_text("\n".join(done) + "\n")
        scripts.append(folder / f"student{student:03}.txt")
        scripts[-1].write_text(f"?- ['submissions/student{student:03}'].\n{HANDOUT}")

    started = time.perf_counter()
    marked = json.loads(run([*BAYESLOG, "mark", handout, submissions, "--json"]).output)
    between = time.perf_counter()
    looped = list(map(_points, scripts))
    ours, theirs = between - started, time.perf_counter() - between

    work = f"marking {STUDENTS} programs on ten queries (wall time)"
    require_same(work, [student["right"] for student in marked["students"]], looped)
    peer = "a loop of unconfined `replay --check` runs"
    yield Row(work, duration(ours), peer, duration(theirs), f"{ours / theirs:.2f} of its time")


def _points(script: Path) -> int:
    """The queries that match, less the two that load files."""
    output = run([*BAYESLOG, "replay", script, "--json"], statuses=(0, 1)).output
    return json.loads(output)["scripts"][0]["right"] - 2
