"""A session's direct functions: each is written when it is first called, and again if need be."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, Final, NamedTuple, NoReturn

from bayeslog.prolog.arithmetic.evaluation import evaluate_repeatably
from bayeslog.prolog.compiler.direct.callees import Driven, FactTable, Routine
from bayeslog.prolog.compiler.direct.determinism import Determinism
from bayeslog.prolog.compiler.direct.driving import driver
from bayeslog.prolog.compiler.direct.look_ups import write_look_up
from bayeslog.prolog.compiler.direct.routines import Routines
from bayeslog.prolog.compiler.direct.uses import NeedsChoice, Shortcut, Use, Wanted, give_up
from bayeslog.prolog.compiler.direct.writer import RoutineWriter, Surroundings
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.goals import (
    MOST_RULES,
    Call,
    Goal,
    Goals,
    Inline,
    committed_part,
    in_order,
    is_static,
    starts_findall,
    variables_in,
)
from bayeslog.prolog.compiler.inline import add_to_bag
from bayeslog.prolog.compiler.selection import tested_positions
from bayeslog.prolog.compiler.source import SourceUnit, TooComplex
from bayeslog.prolog.compiler.translation import Translator
from bayeslog.prolog.compiler.versions import mode_number, numbered_mode, write_switch
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.limits import TimeIsUp
from bayeslog.prolog.machine.machine import compiled_namespaces
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import Term, Var

_MOST_REWRITES: Final = 12


class Plan(NamedTuple):
    """A direct call that stands for the next few goals of stepwise code."""

    shortcut: Shortcut
    call: Call
    length: int
    # To be told why the call has given up.
    learn: Callable[[BaseException], None]


class Shortcuts:
    def __init__(self, translator: Translator) -> None:
        self._routines = Routines(translator)
        self._determinism = Determinism()
        self._surroundings = Surroundings(self._routines, self._determinism, self._shortcut)
        self._shortcuts: dict[tuple[Use, Wanted], Shortcut] = {}
        self._is_closed = False

    def plan(self, owner: Predicate, frame: Frame, goals: Goals) -> Plan | None:
        """For the first of these goals or more, if they would leave no choice point behind."""
        is_findall = starts_findall(goals[0])
        if self._is_closed or (isinstance(goals[0], Inline) and not is_findall):
            return None
        # The goals of a dynamic clause are translated afresh each time, so nothing is kept of them.
        if is_static(owner):
            part = goals[:2] if is_findall else committed_part(goals)
            if part and (plan := self._plan(owner, frame, goals, len(part), is_committed=True)):
                return plan
        if isinstance(goals[0], Call):
            return self._plan(owner, frame, goals, 1, is_committed=False)
        return None

    def _plan(
        self, owner: Predicate, frame: Frame, goals: Goals, length: int, is_committed: bool
    ) -> Plan | None:
        if any(_fills_older_bag(goal, frame) for goal in in_order(goals[:length])):
            return None
        pure = self._routines.pure(goals[:length]) or ()
        if not any(isinstance(goal, Call) for goal in in_order(pure)):
            return None
        if len(pure) == 1 and isinstance(pure[0], Call):
            call = pure[0]
        elif is_committed:
            shared = {*frame.values, *variables_in(goals[length:])}
            call = self._routines.as_call(owner, goals[:length], shared)
        else:
            return None
        is_determinate = self._determinism.holds_for(pure, frame.values)
        if not (is_determinate or is_committed):
            return None
        wanted = Wanted.ONLY if is_determinate else Wanted.FIRST
        shortcut = self._shortcut(Use.of(call, frame.values), wanted)
        learn = partial(self._learn, [owner], shortcut)
        return Plan(shortcut, call, length, learn) if shortcut.is_open else None

    def _learn(self, owners: list[Predicate], shortcut: Shortcut, reason: BaseException) -> None:
        """After a call from the stepwise code of its owner gave up, see that it need not again."""
        # Only once, as rules that are still running may make the same call many more times.
        while owners:
            owners.pop().unlink()
        if not isinstance(reason, NeedsChoice):
            shortcut.close()
            return
        namespaces = compiled_namespaces(reason.__traceback__)
        callers = [each["shortcut"] for each in namespaces if "shortcut" in each]
        self._determinism.refute(cause := reason.args[0] if reason.args else callers.pop().use)
        # Its callers, from the innermost, have several solutions too, unless they can cut them.
        for caller in reversed(callers):
            if cause in caller.rewritten_for:
                self._determinism.refute(caller.use)  # To write it again did not help.
            if caller.wanted is not Wanted.ONLY or self._determinism.still_holds(caller.use):
                caller.rewritten_for.append(cause)
                self._start(caller)
                return

    def close(self) -> None:
        """For when the program has changed. Code that is still running goes on stepwise."""
        self._is_closed = True
        for shortcut in self._shortcuts.values():
            shortcut.close()

    def _shortcut(self, use: Use, wanted: Wanted) -> Shortcut:
        if (use, wanted) not in self._shortcuts:
            # Kept only once it is whole, as Python's stack may run out at any point.
            self._start(shortcut := Shortcut(use, wanted))
            self._shortcuts[use, wanted] = shortcut
        return self._shortcuts[use, wanted]

    def _start(self, shortcut: Shortcut) -> None:
        if isinstance(callee := shortcut.use.callee, Driven):
            shortcut.offer(lambda _: driver(callee, shortcut))
        elif len(shortcut.rewritten_for) > _MOST_REWRITES or (
            isinstance(callee, Routine)
            and callee.must_be_deterministic
            and shortcut.wanted is not Wanted.ONLY
        ):
            shortcut.close()
        else:
            shortcut.offer(_DirectVersions(shortcut, callee, self._surroundings).version_for)


class _DirectVersions(dict[int, Callable[..., Any]]):
    """A shortcut's function for each mode and, if it has many rules, for each first argument.

    A version's number is that of its mode, plus that of its key.
    """

    def __init__(
        self, shortcut: Shortcut, callee: Routine | FactTable, surroundings: Surroundings
    ) -> None:
        self._shortcut, self._callee, self._surroundings = shortcut, callee, surroundings
        rules = callee.rules if isinstance(callee, Routine) else []
        arity = len(rules[0].head) - 1 if rules else callee.owner.arity
        self._given = shortcut.given(tuple(range(arity)))
        self._tested = tested_positions(rules, shortcut.use.new) if rules else self._given
        self._parameters = ["m", *(f"a{position}" for position in self._given)]
        keyed = rules if len(rules) > MOST_RULES and 0 in self._tested else []
        keys = dict.fromkeys(key for rule in keyed if (key := _key(rule.head[1])))
        self._keys = {key: number << len(self._tested) for number, key in enumerate(keys, 1)}

    def version_for(self, values: tuple[Any, ...]) -> Callable[..., Any]:
        if self._keys:
            return self._switch
        return self[mode_number(dict(zip(self._given, values[1:], strict=True)), self._tested)]

    def __missing__(self, version: int) -> Callable[..., Any]:
        mode = numbered_mode(version, self._tested)
        unit = SourceUnit(self._callee.owner.indicator, is_direct=True)
        unit.namespace |= {
            "shortcut": self._shortcut,
            "switch": partial(self._first_switch, unit.namespace),
            "evaluate": evaluate_repeatably,
            "TimeIsUp": TimeIsUp,
            "NeedsChoice": NeedsChoice,
            "need_choice": _need_choice,
            "Thrown": Thrown,
        }
        code = unit.function(self._parameters)
        try:
            if isinstance(callee := self._callee, FactTable):
                write_look_up(callee, self._shortcut, mode, Frame(unit, code))
            else:
                rules = callee.rules
                if self._keys and mode[0]:
                    own = version >> len(mode) << len(mode)
                    rules = [
                        rule for rule in rules if self._keys.get(_key(rule.head[1]), own) == own
                    ]
                writer = RoutineWriter(self._surroundings, self._shortcut, rules, mode, unit)
                writer.write(code, has_all_rules=not self._keys)
            self[version] = unit.finish(code)
        except TooComplex:
            self[version] = give_up
        return self[version]

    def _first_switch(self, namespace: dict[str, Any], *values: Any) -> Any:
        namespace["switch"] = self._switch
        if self._shortcut.wanted is Wanted.ALL and self._shortcut.is_open:
            # That is cheaper than to start a generator only for it to hand the call on.
            self._shortcut.offer(lambda _: self._switch)
        return self._switch(*values)

    @cached_property
    def _switch(self) -> Callable[..., Any]:
        key = " + key_of((a0[0], len(a0)) if type(a0) is tuple else (a0,), 0)" if self._keys else ""
        call = f"versions[mode{key}]{as_tuple(self._parameters)}"
        return write_switch(
            self._parameters, self._tested, call, versions=self, key_of=self._keys.get
        )


def _fills_older_bag(goal: Goal, frame: Frame) -> bool:
    """To start that again would collect the solutions of a findall/3 twice."""
    return isinstance(goal, Inline) and goal.expand is add_to_bag and goal.args[0] in frame.values


def _key(term: Term) -> Hashable:
    """None for an argument of a head that is tried whatever the call's may be."""
    if type(term) is tuple:
        return (term[0], len(term))
    return None if type(term) in (Var, float) else (term,)


def _need_choice() -> NoReturn:
    raise NeedsChoice
