"""What is known at one point in a clause's code, and what failing there means."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import Enum, auto

from bayeslog.prolog.compiler.source import Function, Module
from bayeslog.prolog.terms.types import Term, Var


class Kind(Enum):
    """What a Python local holds. One of no kind may be anything, even a bound variable."""

    NONVAR = auto()
    NUMBER = auto()
    # An unbound argument, which may be the same variable as another.
    UNBOUND = auto()
    # An unbound variable that this code made.
    FRESH = auto()


BOUND = (Kind.NONVAR, Kind.NUMBER)
FREE = (Kind.UNBOUND, Kind.FRESH)


class Attempt:
    """Tests whose failure falls through to the code after them, with no choice point."""

    def __init__(self) -> None:
        self.can_fail = False
        # The local that holds the trail's length from before the first binding.
        self.mark: str | None = None
        self.mark_line = self.mark_depth = 0
        self.uses_mark = self.must_undo = False


class Frame:
    def __init__(self, module: Module, code: Function, homes: dict[Var, str]) -> None:
        self.module = module
        self.code = code
        # The Python expression, a local or a constant, for each variable that has been met.
        self.values: dict[Var, str] = {}
        self.kinds: dict[str, Kind] = {}
        # For a local whose `type(...)` has been computed, the local that holds the result.
        self.types: dict[str, str] = {}
        # Where a failing test falls through to. Without one, it returns None to the machine.
        self.attempt: Attempt | None = None
        # Whether an attributed variable may have been bound since this function last looked.
        self.may_have_bound = False
        # Whether each name is sure to mean the predicate that it meant when this was compiled.
        self.names_hold = False
        self._homes = homes

    def copy(self) -> "Frame":
        frame = Frame(self.module, self.code, self._homes)
        frame.values, frame.kinds, frame.attempt = dict(self.values), dict(self.kinds), self.attempt
        frame.types = dict(self.types)
        frame.may_have_bound, frame.names_hold = self.may_have_bound, self.names_hold
        return frame

    def home(self, var: Var) -> str:
        """The local in which every branch and function puts this variable."""
        if var not in self._homes:
            self._homes[var] = self.module.name("v")
        return self._homes[var]

    def constant(self, term: Term) -> str:
        name = self.module.constant(term)
        self.kinds[name] = Kind.NUMBER if type(term) in (int, float) else Kind.NONVAR
        return name

    def assign(self, expression: str, kind: Kind | None = None) -> str:
        """A new local that holds the expression's value."""
        name = self.module.name("t")
        self.code.line(f"{name} = {expression}")
        if kind:
            self.kinds[name] = kind
        return name

    def assign_all(self, names: list[str], values: list[str]) -> None:
        pairs = zip(names, values, strict=True)
        if changed := {name: value for name, value in pairs if name != value}:
            self.code.line(f"{', '.join(changed)} = {', '.join(changed.values())}")

    def new_variable(self, var: Var) -> str:
        name = self.values[var] = self.home(var)
        self.code.line(f"{name} = Var(); {name}.ref = None")
        self.kinds[name] = Kind.FRESH
        return name

    def rename(self, old: str, new: str) -> None:
        self.values = {var: new if name == old else name for var, name in self.values.items()}

    def deref(self, name: str) -> str:
        if name in self.kinds:
            return name
        # The original local must stay as it is, as a failed attempt may undo the bindings.
        target = self.assign(name)
        self.types[target] = kind = self.module.name("k_")
        loop = f"while ({kind} := type({target})) is Var and {target}.ref is not None:"
        self.code.line(f"{loop} {target} = {target}.ref")
        self.rename(name, target)
        return target

    def type_of(self, name: str) -> str:
        return self.types.get(name) or f"type({name})"

    def require(self, condition: str) -> None:
        """Fail unless the condition holds."""
        if self.attempt is None:
            self.code.line(f"if not ({condition}): return None")
        else:
            self.code.indent(f"if {condition}:")
            self.attempt.can_fail = True
            self.attempt.must_undo = self.attempt.mark is not None

    def prepare_to_bind(self) -> None:
        """Call this before code that may bind, and outside any branches of that code."""
        self.may_have_bound = True
        attempt = self.attempt
        if attempt and attempt.mark is None:
            attempt.mark, attempt.mark_depth = self.module.name("mark"), self.code.depth
            attempt.mark_line = self.code.line(f"{attempt.mark} = len(m.trail)")

    def bind(self, variable: str, value: str) -> None:
        self.prepare_to_bind()
        self.code.line(f"{variable}.ref = {value}; m.trail.append({variable})")
        kind = self.kinds.pop(variable, None)
        if kind is not Kind.FRESH:
            self.forget_unbound(FREE if kind is None else (Kind.UNBOUND,))

    def forget_unbound(self, kinds: tuple[Kind, ...] = FREE) -> None:
        """After code that may have bound any variable."""
        self.kinds = {name: kind for name, kind in self.kinds.items() if kind not in kinds}

    def mark(self) -> str:
        """The trail's length for a choice point that stands in for this frame's attempt."""
        if self.attempt is None or self.attempt.mark is None:
            return "len(m.trail)"
        self.attempt.uses_mark = True
        return self.attempt.mark

    @contextmanager
    def attempting(self, success: str | None = None) -> Iterator["Frame"]:
        """A frame whose failure undoes its bindings and goes on after this block.

        The code in the block must either return, or set the flag `success`.
        """
        frame, depth = self.copy(), self.code.depth
        attempt = frame.attempt = Attempt()
        yield frame
        if attempt.must_undo:
            self.code.depth = attempt.mark_depth
            failed = f"not {success} and " if success else ""
            self.code.line(f"while {failed}len(m.trail) > {attempt.mark}: m.trail.pop().ref = None")
        elif attempt.mark and not attempt.uses_mark:
            self.code.lines[attempt.mark_line] = ""
        self.code.depth = depth

    @contextmanager
    def branches(self, results: Iterable[Var] = ()) -> Iterator["Branch"]:
        """Branches of an `if` that join again, each giving values to the `results`."""
        self.prepare_to_bind()
        new = [var for var in results if var not in self.values]
        success = self.assign("False") if self.attempt else None

        @contextmanager
        def branch(header: str, start: Frame) -> Iterator[Frame]:
            frame = start.copy()
            frame.attempt = self.attempt
            with self.code.block(header):
                yield frame
                for var in new:
                    if var not in frame.values:
                        frame.new_variable(var)
                    elif frame.values[var] != self.home(var):
                        self.code.line(f"{self.home(var)} = {frame.values[var]}")
                if success:
                    self.code.line(f"{success} = True")

        yield branch
        self.forget_unbound()
        self.values |= {var: self.home(var) for var in new}
        if success:
            self.require(success)

    def carried(self, needed: Iterable[Var]) -> tuple[list[str], list[str], "Frame"]:
        """For going on from here later: the values to save, the locals for them, and the frame.

        The caller sets that frame's `code`.
        """
        kept = [var for var in needed if var in self.values]
        frame = Frame(self.module, self.code, self._homes)
        for var in kept:
            frame.values[var] = self.home(var)
            if self.kinds.get(self.values[var]) in BOUND:
                frame.kinds[self.home(var)] = self.kinds[self.values[var]]
        return [self.values[var] for var in kept], list(frame.values.values()), frame


Branch = Callable[[str, Frame], AbstractContextManager[Frame]]


def dereference(name: str) -> str:
    return f"while type({name}) is Var and {name}.ref is not None: {name} = {name}.ref"


def as_tuple(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"
