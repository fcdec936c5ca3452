"""The Prolog flags and their defaults."""

from bayeslog.terms.types import Term


def default_flags() -> dict[str, Term]:
    return {
        "bounded": "false",
        "double_quotes": "string",
        "unknown": "error",
        "stack_limit": 1 << 30,
        "answer_digits": 6,
        "argv": "[]",
    }
