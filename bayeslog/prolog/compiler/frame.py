"""What is known at one point in a clause's code, and what failing there means."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count

from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.terms.types import Term, Var


class Kind(Enum):
    """What a Python local holds. One of no kind may be anything, even a bound variable."""

    NONVAR = auto()
    NUMBER = auto()
    # An unbound argument, which may be the same variable as another.
    UNBOUND = auto()
    # An unbound variable that this code made.
    FRESH = auto()
    # Anything but a bound variable.
    DEREFERENCED = auto()


BOUND = (Kind.NONVAR, Kind.NUMBER)
FREE = (Kind.UNBOUND, Kind.FRESH)


class Attempt:
    """Tests whose failure falls through to the code after them, with no choice point."""

    def __init__(self, bindings: int, undoes: bool) -> None:
        self.can_fail = False
        # Its frame's count at the start.
        self.bindings = bindings
        # False where failure resumes a generator, which takes the bindings back itself.
        self.undoes = undoes
        # The local that holds the trail's length from before the first binding.
        self.mark: str | None = None
        self.mark_line = self.mark_depth = 0
        self.uses_mark = self.must_undo = False
        # The line of its latest `if`, and the condition there.
        self.latest_test = (-1, "")
        # The locals that were set during it, which nothing reads once it has failed.
        self.own_locals: set[str] = set()


class _Locals:
    """The names that one clause uses. Clauses reuse them, as every local slows every call."""

    def __init__(self) -> None:
        # Not a generator, which would end for good if Python's stack ran out inside it.
        self.names = map("v{}".format, count())
        self.homes: dict[Var, str] = {}


class Frame:
    def __init__(self, unit: SourceUnit, code: Function, names: _Locals | None = None) -> None:
        self.unit = unit
        self.code = code
        # The Python expression, a local or a constant, for each variable that has been met.
        self.values: dict[Var, str] = {}
        self.kinds: dict[str, Kind] = {}
        # For a local whose `type(...)` has been computed, the local that holds the result.
        self.types: dict[str, str] = {}
        # For a local that has been evaluated, the local that holds its value.
        self.numbers: dict[str, str] = {}
        # Where a failing test falls through to. Without one, it returns None.
        self.attempt: Attempt | None = None
        # How often the code on the way here may have bound something.
        self.bindings = 0
        # Whether an attributed variable may have been bound since this function last looked.
        self.may_have_bound = False
        # Whether each name is sure to mean the predicate that it meant when this was compiled.
        self.names_hold = False
        self._locals = names or _Locals()

    def copy(self) -> "Frame":
        frame = Frame(self.unit, self.code, self._locals)
        frame.values, frame.kinds, frame.attempt = dict(self.values), dict(self.kinds), self.attempt
        frame.types, frame.numbers = dict(self.types), dict(self.numbers)
        frame.bindings = self.bindings
        frame.may_have_bound, frame.names_hold = self.may_have_bound, self.names_hold
        return frame

    def is_new(self, term: Term) -> bool:
        """Whether a term is a variable that has not been met."""
        return type(term) is Var and term not in self.values

    def home(self, var: Var) -> str:
        """The local in which every branch and function puts this variable."""
        homes = self._locals.homes
        return homes.get(var) or homes.setdefault(var, self.local())

    def local(self) -> str:
        name = next(self._locals.names)
        if self.attempt:
            self.attempt.own_locals.add(name)
        return name

    def constant(self, term: Term) -> str:
        name = self.unit.constant(term)
        self.kinds[name] = Kind.NUMBER if type(term) in (int, float) else Kind.NONVAR
        return name

    def assign(self, expression: str, kind: Kind | None = None) -> str:
        """A new local that holds the expression's value."""
        name = self.local()
        self.code.line(f"{name} = {expression}")
        if kind:
            self.kinds[name] = kind
        return name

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
        target = self.changeable(name)
        self.kinds[target] = Kind.DEREFERENCED
        self.types[target] = kind = self.local()
        loop = f"while ({kind} := type({target})) is Var and {target}.ref is not None:"
        self.code.line(f"{loop} {target} = {target}.ref")
        return target

    def changeable(self, name: str) -> str:
        """A local to dereference in place: a copy, if it may outlive a binding that it follows."""
        is_unaffected = not (self.bindings or name in self.types)
        if self.attempt is None or is_unaffected or name in self.attempt.own_locals:
            self.types.pop(name, None)
            return name
        self.rename(name, target := self.assign(name))
        return target

    def type_of(self, name: str) -> str:
        return self.types.get(name) or f"type({name})"

    def require(self, condition: str) -> None:
        """Fail unless the condition holds."""
        if self.attempt is None:
            self.code.line(f"if not ({condition}): return None")
        else:
            earlier = self._take_back_test()
            condition = f"{earlier} and ({condition})" if earlier else f"({condition})"
            self.code.indent(f"if {condition}:")
            self.attempt.latest_test = (len(self.code.lines), condition)
            self._may_fail(self.attempt)

    def require_binding(self, condition: str) -> None:
        """As `require`, for a condition that may bind if it holds, but not if it fails."""
        self.take_mark()
        self.require(condition)
        self.bindings += 1
        self.forget_unbound()

    def require_case(self, subject: str, case: str) -> None:
        """Fail unless a local matches this pattern of Python's."""
        self.code.indent(f"match {subject}:")
        if self.attempt is None:
            self.code.line(f"case {case}: pass")
            self.code.line("case _: return None")
            self.code.depth -= 1
        else:
            self.code.indent(f"case {case}:")
            self._may_fail(self.attempt)

    def _take_back_test(self) -> str | None:
        """If nothing has been written since a test, remove its `if`, and give its condition."""
        if self.attempt is None or self.attempt.latest_test[0] != len(self.code.lines):
            return None
        (_, condition), self.attempt.latest_test = self.attempt.latest_test, (-1, "")
        self.code.lines.pop()
        self.code.depth -= 1
        return condition

    def note_success(self, flag: str) -> None:
        """Set a local to whether the code gets here."""
        self.code.line(f"{flag} = {self._take_back_test() or True}")

    def fail(self) -> None:
        """Fail here. Nothing more may be written in this frame."""
        if self.attempt is None:
            self.code.line("return None")
        else:
            self._may_fail(self.attempt)

    def _may_fail(self, attempt: Attempt) -> None:
        attempt.can_fail = True
        attempt.must_undo |= attempt.undoes and self.bindings > attempt.bindings

    def prepare_to_bind(self) -> None:
        """Call this before code that may bind, and outside any branches of that code."""
        self.take_mark()
        self.bindings += 1

    def take_mark(self) -> None:
        """Note the trail's length here, for an attempt that has yet to. It is dropped if unused."""
        self.may_have_bound = True
        attempt = self.attempt
        if attempt and attempt.undoes and attempt.mark is None:
            attempt.mark, attempt.mark_depth = self.local(), self.code.depth
            attempt.mark_line = self.code.line(f"{attempt.mark} = len(m.trail)")

    def bind(self, variable: str, value: str) -> None:
        self.prepare_to_bind()
        self.code.line(f"{variable}.ref = {value}; m.trail.append({variable})")
        kind = self.kinds.pop(variable, None)
        if kind is Kind.FRESH:
            self.forget_unbound(())
        else:
            self.forget_unbound((Kind.UNBOUND,) if kind is Kind.UNBOUND else FREE)

    def forget_unbound(self, kinds: tuple[Kind, ...] = FREE) -> None:
        """After code that may have bound any variable of these kinds."""
        kinds = (*kinds, Kind.DEREFERENCED)
        self.kinds = {name: kind for name, kind in self.kinds.items() if kind not in kinds}

    def has_bound(self) -> str:
        """The condition that this frame's attempt has bound something."""
        return f"len(m.trail) > {self.mark()}" if self.attempt and self.attempt.mark else "False"

    def mark(self) -> str:
        """The trail's length for a choice point that stands in for this frame's attempt."""
        if self.attempt is None or self.attempt.mark is None:
            return "len(m.trail)"
        self.attempt.uses_mark = True
        return self.attempt.mark

    @contextmanager
    def attempting(self, success: str | None = None, undoes: bool = True) -> Iterator["Frame"]:
        """A frame whose failure undoes its bindings and goes on after this block.

        The code in the block must either return, or set the flag `success`.
        """
        frame, depth = self.copy(), self.code.depth
        attempt = frame.attempt = Attempt(self.bindings, undoes)
        yield frame
        if attempt.must_undo:
            self.code.depth = attempt.mark_depth
            failed = f"not {success} and " if success else ""
            self.code.line(f"while {failed}len(m.trail) > {attempt.mark}: m.trail.pop().ref = None")
        elif attempt.mark and not attempt.uses_mark:
            self.code.lines[attempt.mark_line] = ""
        self.code.depth = depth

    @contextmanager
    def for_each(self, names: str, solutions: str, undoes: bool) -> Iterator["Frame"]:
        """A frame for each solution, whose failure goes on to the next.

        It need not undo its bindings for a generator, which does that when it is resumed.
        """
        with self.code.loop(f"for {names} in {solutions}:"), self.attempting(None, undoes) as frame:
            yield frame

    def carried(self, needed: Iterable[Var]) -> tuple[list[str], list[str], "Frame"]:
        """For going on from here later: the values to save, the locals for them, and the frame.

        The caller sets that frame's `code`.
        """
        kept = [var for var in needed if var in self.values]
        frame = Frame(self.unit, self.code, self._locals)
        for var in kept:
            frame.values[var] = self.home(var)
            if self.kinds.get(self.values[var]) in BOUND:
                frame.kinds[self.home(var)] = self.kinds[self.values[var]]
        return [self.values[var] for var in kept], list(frame.values.values()), frame


def as_tuple(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def assignments(names: list[str], values: list[str]) -> Iterator[str]:
    """Statements that act as if all at once. In one, Python would build a tuple of many values."""
    left = {name: value for name, value in zip(names, values, strict=True) if name != value}
    for name in list(left):
        others = " ".join(value for other, value in left.items() if other != name)
        if name not in re.findall(r"\w+", others):
            yield f"{name} = {left.pop(name)}"
    if left:
        yield f"{', '.join(left)} = {', '.join(left.values())}"
