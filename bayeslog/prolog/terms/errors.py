"""Prolog exceptions, with one constructor for each ISO error."""

from bayeslog.prolog.terms.types import (
    PrologString,
    Term,
    Var,
    deref,
    fresh,
    indicator,
    is_compound,
)


class Thrown(Exception):
    """A thrown term, on its way to catch/3 or to the user."""

    def __init__(self, ball: Term) -> None:
        self.ball = ball

    def name_culprit(self, name: str, arity: int) -> None:
        """Record which predicate raised this error, unless it already says."""
        ball = self.ball
        if not is_compound(ball, "error", 2):
            return
        context = deref(ball[2])
        if is_compound(context, "context", 2) and type(deref(context[1])) is Var:
            self.ball = ("error", ball[1], ("context", indicator(name, arity), context[2]))


def error(formal: Term, advice: str | None = None) -> Thrown:
    """The error `error(formal, context(_, Advice))`. The advice ends the message that users see."""
    return Thrown(
        ("error", formal, ("context", fresh(), PrologString(advice) if advice else fresh()))
    )


def instantiation_error(advice: str | None = None) -> Thrown:
    return error("instantiation_error", advice)


def uninstantiation_error(culprit: Term) -> Thrown:
    return error(("uninstantiation_error", culprit))


def type_error(kind: str, culprit: Term, advice: str | None = None) -> Thrown:
    return error(("type_error", kind, culprit), advice)


def expected(kind: str, culprit: Term, advice: str | None = None) -> Thrown:
    """An instantiation error if `culprit` is unbound, or else a type error."""
    if type(deref(culprit)) is Var:
        return instantiation_error(advice)
    return type_error(kind, culprit, advice)


def domain_error(domain: Term, culprit: Term, advice: str | None = None) -> Thrown:
    return error(("domain_error", domain, culprit), advice)


def existence_error(kind: str, culprit: Term, advice: str | None = None) -> Thrown:
    return error(("existence_error", kind, culprit), advice)


def permission_error(action: str, kind: str, culprit: Term, advice: str | None = None) -> Thrown:
    return error(("permission_error", action, kind, culprit), advice)


def representation_error(limit: str, advice: str | None = None) -> Thrown:
    return error(("representation_error", limit), advice)


def evaluation_error(kind: str) -> Thrown:
    return error(("evaluation_error", kind))


def resource_error(resource: str, advice: str | None = None) -> Thrown:
    return error(("resource_error", resource), advice)


def depth_error() -> Thrown:
    """For when Python's stack runs out."""
    return resource_error("depth", "goals or terms are nested too deeply")


def syntax_error(cause: str) -> Thrown:
    return error(("syntax_error", cause))


def cyclic_term_error() -> Thrown:
    return representation_error("acyclic_term", "a term contains itself, as after X = f(X)")
