"""Does once, before forking, the importing and parsing that every process would have to do."""

import math
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Final

from bayeslog.files import bundled
from bayeslog.frontends.marking import processes
from bayeslog.frontends.marking.assignment import Assignment, Rules
from bayeslog.frontends.marking.confinement import installed_folders
from bayeslog.frontends.marking.handouts import TranscriptHandout
from bayeslog.frontends.marking.sitting import Sitting
from bayeslog.frontends.transcript.script import parse_script
from bayeslog.prolog.syntax.quoting import quote_atom

# None of these may look for a file by name: it would run unconfined, and could be a student's.
_FOR_ANY_HANDOUT: Final = "?- consult([]), assertz(p(1)), p(X), X > 0.\nX = 1"
_FOR_A_CLASS: Final = f"""
?- consult({quote_atom(str(bundled("facts") / "playtennis.pl"))}).
?- assertz((sum([], 0) :- !)), assertz((sum([X|Xs], S) :- X > 0, !, sum(Xs, R), S is R + X)).
?- numlist(1, 1000, _L), sum(_L, S).
S = 500500
?- findall(N, example(N, _, _), L), append(L, [1], M), length(M, N), msort(M, _), reverse(M, _).
?- forall(member(X, [1]), (write(X), nl)), format("~w", [1]).
?- the_advice_on_this_goes_through_the_whole_library.
"""


def warm_up() -> None:
    if processes.START_METHOD == "fork":
        installed_folders()
        _sit_here(_FOR_ANY_HANDOUT)


def warm_up_for_class(assignment: Assignment) -> None:
    if processes.START_METHOD == "fork":
        _sit_here(_FOR_A_CLASS)
        for name in ("psutil", *assignment.imports):
            with suppress(ImportError):  # An extension may list a module that has no file.
                import_module(name)


@cache
def _sit_here(transcript: str) -> None:
    handout = TranscriptHandout(Path(), parse_script(transcript))
    sitting = Sitting(Assignment(handout, Rules(math.inf, given=())))
    sitting.load([], ())
    for question in sitting.open():
        sitting.answer(question._replace(needs_no_program=True))
