'''How a built-in is declared. One declaration gives its checks, error context and help.

    @builtin("atom_length(+Text, ?Length) is det", iso=True)
    def atom_length(m: Machine, text: Text, length: Term) -> bool:
        """True if Text has Length characters.

        ?- atom_length(hello, N).
        N = 5
        """
        return m.unify(length, len(text))

Arguments arrive dereferenced. One annotated `Annotated[T, convert]` arrives as `convert(arg)`,
which raises the error for a wrong one; a converter with two parameters gets the machine first.
A type after the converter says that terms of that type need no converting.
A `:` marks a goal. `iso=True` stops users from redefining the predicate. `pure=True` says
that it does nothing but bind its arguments, so that it is safe to run again. Several declarations
may share a function, whose later parameters then have defaults.

The compiler may ask two things about a goal, passing its arguments as they stand in a clause.
`pure=function` tells whether that goal is pure. `expansion=function` gives a body that does the
same and is quicker once compiled, or else None.

There are three kinds:
- `det` or `semidet`: returns False to fail, and True or None to succeed.
- `nondet` or `multi`: returns or yields one tuple per solution, with a value for each argument,
  and the machine unifies them. It reads one solution ahead, so as to leave no choice point after
  the last.
- With a keyword parameter `then`: a control predicate. It returns the machine's next step, which
  is `then` to succeed and None to fail.
'''

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

Indicator: TypeAlias = tuple[str, int]
Function = TypeVar("Function", bound=Callable[..., Any])

_SIGNATURE = re.compile(r"(.+?)(?:\((.*)\))?(//)? is (det|semidet|nondet|multi|failure)")


class Signature(NamedTuple):
    """A mode line such as `append(?Front, ?Back, ?Whole) is nondet`. `//` marks a grammar rule."""

    text: str
    name: str
    arity: int
    goal_positions: tuple[int, ...]
    is_nondeterministic: bool

    @property
    def key(self) -> Indicator:
        return self.name, self.arity

    @classmethod
    def parse(cls, text: str) -> "Signature":
        match = _SIGNATURE.fullmatch(text)
        if match is None:
            raise ValueError(f"not a mode line: {text}")
        name, arguments, grammar, determinism = match.groups()
        modes = arguments.split(", ") if arguments else []
        return cls(
            text,
            name.strip("'"),
            len(modes) + (2 if grammar else 0),
            tuple(position for position, mode in enumerate(modes, 1) if mode[0] == ":"),
            determinism in ("nondet", "multi"),
        )


class Builtin(NamedTuple):
    signature: Signature
    function: Callable[..., Any]
    iso: bool
    pure: bool | Callable[..., bool] = False
    expansion: Callable[..., Any] | None = None

    def is_pure_for(self, args: tuple[Any, ...]) -> bool:
        return self.pure(*args) if callable(self.pure) else self.pure

    @property
    def is_control(self) -> bool:
        return self.function.__code__.co_kwonlyargcount > 0

    @property
    def is_simple(self) -> bool:
        """Whether it just succeeds once or fails, so that compiled code can call it in line."""
        return not self.is_control and not self.signature.is_nondeterministic


BUILTINS: dict[Indicator, Builtin] = {}


def builtin(
    mode_line: str,
    *,
    iso: bool = False,
    pure: bool | Callable[..., bool] = False,
    expansion: Callable[..., Any] | None = None,
) -> Callable[[Function], Function]:
    """Declare the decorated function as a predicate of every session."""

    def declare(function: Function) -> Function:
        signature = Signature.parse(mode_line)
        # An import that Ctrl-C stopped half way runs again.
        earlier = BUILTINS.get(signature.key)
        if earlier and _origin(earlier.function) != _origin(function):
            raise ValueError(f"declared twice: {mode_line}")
        BUILTINS[signature.key] = Builtin(signature, function, iso, pure, expansion)
        return function

    return declare


def _origin(function: Callable[..., Any]) -> tuple[str, str]:
    return function.__module__, function.__qualname__
