"""The exceptions that a query raises."""

from typing import Any

from bayeslog.session.values import Term


class PrologError(Exception):
    """Prolog threw `term` and nothing caught it. Raise one in a registered function to throw."""

    def __init__(self, term: object, message: str | None = None) -> None:
        super().__init__(term, message)
        self.term: Any = term
        self._message = message

    def __str__(self) -> str:
        return self._message or repr(self.term)


class PrologSyntaxError(PrologError):
    """Text could not be read as Prolog."""


class InstantiationError(PrologError):
    """A variable had no value where one is needed, or the other way round."""


class PrologTypeError(PrologError):
    """An argument was of the wrong type."""


class DomainError(PrologError):
    """An argument was of the right type, but not one of the values allowed."""


class ExistenceError(PrologError):
    """There is no such predicate, file or other thing."""


class PrologPermissionError(PrologError):
    """The action is not allowed, such as changing a built-in predicate."""


class EvaluationError(PrologError):
    """Arithmetic had no result, as in a division by zero."""


class RepresentationError(PrologError):
    """A value was past a limit, or a term contained itself."""


class ResourceError(PrologError):
    """The query ran out of memory, most often through recursion that never ends."""


class TimeLimitError(PrologError):
    """The query ran for longer than its time limit."""


class HaltError(PrologError):
    """The program called halt/0,1 or abort/0. That ends the query, and never the process."""


_BY_FORMAL: dict[str, type[PrologError]] = {
    "syntax_error": PrologSyntaxError,
    "instantiation_error": InstantiationError,
    "uninstantiation_error": InstantiationError,
    "type_error": PrologTypeError,
    "domain_error": DomainError,
    "existence_error": ExistenceError,
    "permission_error": PrologPermissionError,
    "evaluation_error": EvaluationError,
    "representation_error": RepresentationError,
    "resource_error": ResourceError,
}


def error_for(term: object, message: str) -> PrologError:
    """The exception whose type suits a thrown term."""
    match term:
        case Term("error", (Term(formal) | str(formal), _)):
            return _BY_FORMAL.get(formal, PrologError)(term, message)
        case "time_limit_exceeded":
            return TimeLimitError(term, message)
    return PrologError(term, message)
