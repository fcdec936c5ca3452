"""Cuts that reach outside their clause, as meta-interpreters need."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.types import Term


@builtin("prolog_current_choice(-Choice) is det")
def current_choice(m: Machine, choice: Term, *, then: Step) -> Step | None:
    """Choice stands for the newest choice point, to give to prolog_cut_to/1.

    ?- prolog_current_choice(_Choice), integer(_Choice).
    Yes
    """
    return then if m.unify(choice, len(m.choices)) else None


@builtin("prolog_cut_to(+Choice) is det")
def cut_to(m: Machine, choice: Integer, *, then: Step) -> Step:
    """Commits to every choice made since prolog_current_choice/1 gave Choice.

    ?- findall(X, (prolog_current_choice(_C), member(X, [a, b]), call(prolog_cut_to(_C))), Xs).
    Xs = [a]
    """
    if not 0 < choice <= len(m.choices):
        raise existence_error("choice", choice)
    m.cut(choice)
    return then
