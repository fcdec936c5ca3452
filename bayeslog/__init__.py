"""bayeslog: a Prolog with Naive Bayes built in.

`Prolog` is a session, `NaiveBayesClassifier` is a scikit-learn estimator, and `%load_ext bayeslog`
gives a notebook `%%prolog` cells. Each is imported when it is first used.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayeslog.frontends.classifier.classifier import (
        NaiveBayesClassifier as NaiveBayesClassifier,
    )
    from bayeslog.frontends.notebook import load_ipython_extension as load_ipython_extension
    from bayeslog.session.errors import (
        DomainError,
        EvaluationError,
        ExistenceError,
        HaltError,
        InstantiationError,
        PrologError,
        PrologPermissionError,
        PrologSyntaxError,
        PrologTypeError,
        RepresentationError,
        ResourceError,
        TimeLimitError,
    )
    from bayeslog.session.prolog import Prolog
    from bayeslog.session.query import Query
    from bayeslog.session.values import String, Term, Variable

# What needs an extra is left out, so that `import *` works without it.
__all__ = [
    "DomainError",
    "EvaluationError",
    "ExistenceError",
    "HaltError",
    "InstantiationError",
    "Prolog",
    "PrologError",
    "PrologPermissionError",
    "PrologSyntaxError",
    "PrologTypeError",
    "Query",
    "RepresentationError",
    "ResourceError",
    "String",
    "Term",
    "TimeLimitError",
    "Variable",
]

_MODULES = {
    **{name: "session.errors" for name in __all__ if name.endswith("Error")},
    **dict.fromkeys(("String", "Term", "Variable"), "session.values"),
    "Prolog": "session.prolog",
    "Query": "session.query",
    "NaiveBayesClassifier": "frontends.classifier.classifier",
    "load_ipython_extension": "frontends.notebook",
}
_EXTRAS = {"sklearn": "sklearn", "pandas": "sklearn", "narwhals": "sklearn", "IPython": "notebook"}


def _export(name: str) -> Any:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module 'bayeslog' has no attribute {name!r}")
    try:
        return getattr(import_module(f"bayeslog.{_MODULES[name]}"), name)
    except ModuleNotFoundError as error:
        if (extra := _EXTRAS.get(str(error.name).partition(".")[0])) is None:
            raise
        advice = f'{name} needs the {extra} extra: pip install ".[{extra}]" in the bayeslog clone'
        raise ImportError(advice) from None


def __dir__() -> list[str]:
    return [*globals(), *__all__]


# A type checker that saw this would accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__ = _export
