"""The Prolog flags: their defaults, and the values that each may take."""

import sys
from collections.abc import Callable, Mapping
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


# Programs for SWI-Prolog read and set these to tune its speed or messages.
_WITHOUT_EFFECT: Final = {
    **dict.fromkeys(("autoload", "debug_on_error", "gc", "generate_debug_info"), "true"),
    **dict.fromkeys(("last_call_optimisation", "report_error", "toplevel_print_anon"), "true"),
    **dict.fromkeys(("color_term", "optimise", "tty_control", "verbose_autoload"), "false"),
    **dict.fromkeys(("answer_write_options", "debugger_write_options"), NIL),
    **dict.fromkeys(("toplevel_print_options", "debugger_print_options"), NIL),
    **dict.fromkeys(("verbose_file_search", "warn_autoload", "debugger_show_context"), "false"),
    "editor": "default",
    "float_format": "",
    "history": 0,
    "prompt_alternatives_on": "determinism",
    "cpu_count": 1,
    "encoding": "utf8",
    "table_space": 1 << 30,
    "verbose": "normal",
    "verbose_load": "silent",
}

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
    # Portable programs ask these to choose the library that they can expect.
    "dialect": Flag("swi"),
    "version": Flag(90004),
    "version_data": Flag(("swi", 9, 0, 4, NIL)),
    "threads": Flag("false"),
    "windows" if sys.platform == "win32" else "unix": Flag("true"),
    "occurs_check": _one_of("false", "true", "error"),
    "iso": _one_of("false", "true"),
    "double_quotes": _one_of("string", "codes", "chars", "atom"),
    "back_quotes": _one_of("codes", "chars", "string"),
    "unknown": _one_of("error", "fail", "warning"),
    "debug": _one_of("off", "on", "false", "true"),
    "stack_limit": _integer(1 << 30, 1 << 20, 1 << 50),
    "answer_digits": _integer(6, 0, 17),
    "argv": _anything(NIL),
    # Any other value would change what programs mean, in a way that is not on offer.
    "char_conversion": _one_of("off", "false"),
    "prefer_rationals": _one_of("false"),
    "float_overflow": _one_of("error"),
    "float_zero_div": _one_of("error"),
    "float_undefined": _one_of("error"),
    "float_underflow": _one_of("ignore"),
    "float_rounding": _one_of("to_nearest"),
    "character_escapes": _one_of("true"),
    "var_prefix": _one_of("false"),
    "allow_dot_in_atom": _one_of("false"),
    "allow_variable_name_as_functor": _one_of("false"),
    "rational_syntax": _one_of("compatibility"),
    **{name: _anything(default) for name, default in _WITHOUT_EFFECT.items()},
}


def default_flags() -> dict[str, Term]:
    return {name: flag.default for name, flag in FLAGS.items()}


def is_strict(flags: Mapping[str, Term]) -> bool:
    """Whether to follow ISO even where SWI-Prolog is lenient or differs."""
    return bool(flags["iso"] == "true")
