"""The Prolog flags: their defaults, and the values that each may take."""

import sys
from collections.abc import Callable
from typing import Final, NamedTuple

from bayeslog.prolog.terms.types import NIL, Term

MAX_ARITY: Final = 1 << 24


class Flag(NamedTuple):
    """A flag without `allows` cannot be changed. `values` says in words what it allows."""

    default: Term
    allows: Callable[[Term], bool] | None = None
    values: str = ""


def _one_of(*atoms: str) -> Flag:
    """The first is the default."""
    return Flag(atoms[0], atoms.__contains__, f"one of {', '.join(atoms)}")


def _integer(default: int, least: int, most: int) -> Flag:
    return Flag(
        default,
        lambda value: type(value) is int and least <= value <= most,
        f"an integer from {least} to {most}",
    )


def _anything(default: Term) -> Flag:
    return Flag(default, lambda value: True)


FLAGS: Final = {
    "bounded": Flag("false"),
    "max_integer": Flag(2**63 - 1),
    "min_integer": Flag(-(2**63)),
    "max_tagged_integer": Flag(2**56 - 1),
    "min_tagged_integer": Flag(-(2**56)),
    "integer_rounding_function": Flag("toward_zero"),
    "max_arity": Flag(MAX_ARITY),
    "max_char_code": Flag(sys.maxunicode),
    "float_max": Flag(sys.float_info.max),
    "float_min": Flag(sys.float_info.min),
    # Portable programs ask this to choose the library that they can expect.
    "dialect": Flag("swi"),
    "double_quotes": _one_of("string", "codes", "chars", "atom"),
    "unknown": _one_of("error", "fail", "warning"),
    "debug": _one_of("off", "on", "false", "true"),
    "stack_limit": _integer(1 << 30, 1 << 20, 1 << 50),
    "answer_digits": _integer(6, 0, 17),
    "argv": _anything(NIL),
    # Any other value would change what programs mean, in a way that is not on offer.
    "char_conversion": _one_of("off", "false"),
    "occurs_check": _one_of("false"),
    "prefer_rationals": _one_of("false"),
    "back_quotes": _one_of("codes"),
    "float_overflow": _one_of("error"),
    "float_zero_div": _one_of("error"),
    "float_undefined": _one_of("error"),
}

# Programs for SWI-Prolog set these to tune its speed or messages. Here they change nothing.
HARMLESS_FLAGS: Final = frozenset(
    [
        "agc_margin",
        "answer_write_options",
        "autoload",
        "color_term",
        "debug_on_error",
        "debugger_write_options",
        "editor",
        "encoding",
        "gc",
        "generate_debug_info",
        "history",
        "iso",
        "last_call_optimisation",
        "on_error",
        "on_warning",
        "optimise",
        "optimise_unify",
        "print_write_options",
        "prompt_alternatives_on",
        "report_error",
        "table_space",
        "toplevel_print_anon",
        "toplevel_print_options",
        "toplevel_prompt",
        "tty_control",
        "verbose",
        "verbose_autoload",
        "verbose_load",
    ]
)


def default_flags() -> dict[str, Term]:
    return {name: flag.default for name, flag in FLAGS.items()}
