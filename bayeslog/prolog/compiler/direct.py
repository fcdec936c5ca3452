"""Deterministic predicates without side effects, as plain Python functions.

Such a function takes the arguments that are given, and returns those for which its caller had only
a new variable: that saves the variables, the trail and the steps. It returns None to fail. When a
call turns out to need a choice point or too much of Python's stack, it gives up. As it has had no
effects, the machine can then run the goal again from the start.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Final

from bayeslog.prolog.arithmetic.evaluation import evaluate, is_repeatable
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Goal,
    Goals,
    If,
    Inline,
    Rule,
    Translator,
    is_cheap_to_repeat,
    is_small,
    is_static,
    variables_in,
)
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.selection import Alternative, Selection, tested_positions
from bayeslog.prolog.compiler.source import Function, Module, TooComplex
from bayeslog.prolog.compiler.unification import expression
from bayeslog.prolog.compiler.uses import Use
from bayeslog.prolog.database.predicate import GiveUp, Predicate, Shortcut
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step
from bayeslog.prolog.terms.types import Number, Term, Var, fresh

_MOST_FUNCTIONS_AT_ONCE: Final = 40


class DirectFunctions:
    """Makes a function together with all that it calls, or none of them."""

    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        # The functions that are wanted and not yet written, each with the one that wants it.
        self._wanted: dict[Use, tuple[Shortcut, Use | None]] = {}

    def find(self, use: Use) -> Shortcut | None:
        """The function for a call from the machine, if there can be one."""
        if use not in use.predicate.shortcuts and is_small(use.predicate):
            self._make(use)
        shortcut = use.predicate.shortcuts.get(use)
        return shortcut if shortcut and shortcut.is_open else None

    def need(self, use: Use, caller: Use) -> Shortcut:
        """The function for a call from another."""
        if (shortcut := use.predicate.shortcuts.get(use)) is None:
            return self._wanted.setdefault(use, (Shortcut(), caller))[0]
        if not shortcut.is_open:
            raise TooComplex
        return shortcut

    def _make(self, first: Use) -> None:
        wanted = self._wanted = {first: (Shortcut(), None)}
        written: list[tuple[Module, Function]] = []
        use: Use | None = first
        try:
            while len(written) < len(wanted):
                use = list(wanted)[len(written)]
                if len(written) == _MOST_FUNCTIONS_AT_ONCE:
                    raise TooComplex
                module = Module(use.predicate.indicator)
                module.namespace["evaluate"] = _evaluate_repeatably
                rules = self._translator.rules(use.predicate, use.predicate.clauses)
                written.append((module, _Writer(self, use, rules, module).write()))
        except (TooComplex, RecursionError):
            while use:
                use.predicate.shortcuts[use], use = wanted[use]
            return
        for (use, (shortcut, _)), (module, code) in zip(wanted.items(), written, strict=True):
            shortcut.open(module.finish(code))
            use.predicate.shortcuts[use] = shortcut

    def expander(self, goal: Call, caller: Use) -> Callable[..., None]:
        predicate = goal.predicate
        if isinstance(predicate, Predicate):
            if is_small(predicate):
                return partial(_call_function, self, caller, predicate)
            if predicate.builtin.is_pure if predicate.builtin else _is_table(predicate):
                if not predicate.builtin:
                    # Having a shortcut makes any later redefinition of the predicate drop all
                    # compiled code, including this, which relies on its being a table of facts.
                    predicate.shortcuts.setdefault(None, Shortcut())
                return partial(_call_entry, predicate)
        raise TooComplex


class _Writer(Selection):
    """The last call to itself in a clause becomes a loop, with a stack for the goals after it."""

    def __init__(self, maker: DirectFunctions, use: Use, rules: list[Rule], module: Module) -> None:
        self._maker = maker
        self._use = use
        self._code = module.function(["m", *use.given(tuple(_arguments(use.predicate)))])
        self._loop = Function(self._code.name, self._code.parameters, self._code.depth + 1)
        self._resumptions: list[Function] = []
        rules = [self._without_results(rule) for rule in rules]
        tested = tested_positions([rule.head for rule in rules])
        super().__init__(
            rules, {position: position not in use.unbound for position in tested}, module
        )

    def write(self) -> Function:
        code, clauses = self._code, self._loop
        self._write_clauses(clauses, range(len(self._rules)))
        if self._resumptions:
            code.line("stack = None")
        with code.block("for _ in m.laps:"):
            for position in self._mode:
                self._check_mode(code, position, "raise GiveUp")
            code.lines += clauses.lines
        code.line("else: raise GiveUp")
        if self._resumptions:
            with code.block("while stack is not None:"):
                for number, resumption in enumerate(self._resumptions, 1):
                    is_last = number == len(self._resumptions)
                    with code.block("if True:" if is_last else f"if stack[0] == {number}:"):
                        code.lines += resumption.lines
        code.line("return result")
        return code

    def _without_results(self, rule: Rule) -> Rule:
        """The rule with its results built at its end, as nothing else can see them before that."""
        head, results = list(rule.head), []
        for position in self._use.results:
            results.append(head[position + 1])
            head[position + 1] = fresh()
        finish = Inline(self._finish, tuple(results), "finish")
        return Rule(tuple(head), (*map(_as_arithmetic, rule.goals), finish), rule.height)

    def _finish(self, frame: Frame, *results: Term) -> None:
        values = [expression(frame, result) for result in results]
        frame.code.line(f"result = {values[0] if len(values) == 1 else as_tuple(values)}")
        frame.code.line("break" if frame.code is self._loop else "continue")

    def _keep_to_order(self, number: int) -> str:
        return "raise GiveUp"

    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        cut = Cut(self._rules[number].height)
        if frame.attempt and cut in goals:
            guard, goals, other = goals[: goals.index(cut)], goals[goals.index(cut) :], None
        else:
            guard = ()
        if cut.height in variables_in(guard) or (other and not other.condition):
            raise TooComplex
        write_inline(frame, self._inlined(guard), variables_in(goals))
        if other:
            frame.code.line(f"if {other.condition}: raise GiveUp")
        frame.attempt = None
        self._write_body(frame, goals)

    def _write_body(self, frame: Frame, goals: Goals) -> None:
        for position, goal in enumerate(goals):
            rest = goals[position + 1 :]
            if goal is FAIL:
                frame.code.line("return None")
                return
            if isinstance(goal, If) and is_cheap_to_repeat(rest):
                with frame.attempting() as tested:
                    write_inline(
                        tested, self._inlined(goal.condition), variables_in(goal.then + rest)
                    )
                    tested.attempt = None
                    self._write_body(tested, goal.then + rest)
                self._write_body(frame, goal.otherwise + rest)
                return
            if isinstance(goal, Call) and self._is_last_recursion(frame, goal, rest):
                self._write_lap(frame, goal, rest)
                return
            write_inline(frame, self._inlined((goal,)), variables_in(rest))

    def _is_last_recursion(self, frame: Frame, goal: Call, rest: Goals) -> bool:
        predicate = self._use.predicate
        return (
            frame.code is self._loop
            and goal.predicate is predicate
            and Use.of(frame, predicate, goal.args) == self._use
            and not any(isinstance(later, Call) and later.predicate is predicate for later in rest)
        )

    def _write_lap(self, frame: Frame, goal: Call, rest: Goals) -> None:
        use = self._use
        values = [expression(frame, arg) for arg in use.given(goal.args)]
        if not _only_returns(rest, [goal.args[position] for position in use.results]):
            code = Function(self._code.name, self._code.parameters, self._code.depth + 2)
            self._resumptions.append(code)
            kept, names, resumed = frame.carried(variables_in(rest))
            resumed.code = code
            frame.code.line(f"stack = {as_tuple([str(len(self._resumptions)), *kept, 'stack'])}")
            code.line(f"{', '.join(['_', *names, 'stack'])} = stack")
            use.take_results(resumed, "result", goal.args)
            self._write_body(resumed, rest)
        frame.assign_all(self._code.parameters[1:], values)
        frame.code.line("continue")

    def _inlined(self, goals: Goals) -> Goals:
        """The goals with their calls made in line. No goal leaves a choice, so cuts are dropped."""
        return tuple(self._inline(goal) for goal in goals if not isinstance(goal, Cut))

    def _inline(self, goal: Goal) -> Goal:
        if isinstance(goal := _as_arithmetic(goal), Call):
            return Inline(self._maker.expander(goal, self._use), goal.args)
        if isinstance(goal, If):
            condition, then, otherwise = map(self._inlined, goal[:3])
            return If(condition, then, otherwise, goal.local_height)
        if isinstance(goal, Inline) and goal.is_pure:
            return goal
        raise TooComplex


def _as_arithmetic(goal: Goal) -> Goal:
    if isinstance(goal, Call) and goal.known:
        return Inline(goal.known.write_or_give_up, goal.args, goal.known.name_as_guard)
    return goal


def _evaluate_repeatably(expression: Term) -> Number:
    """For an expression that is built at run time. The function may have to be run again."""
    if not is_repeatable(expression):
        raise GiveUp
    return evaluate(expression)


def _only_returns(goals: Goals, results: list[Var]) -> bool:
    """Whether the end of a clause does nothing but hand on these results."""
    first = next(goal for goal in goals if not isinstance(goal, Cut))
    return first is goals[-1] and isinstance(first, Inline) and list(first.args) == results


def _call_function(
    maker: DirectFunctions, caller: Use, predicate: Predicate, frame: Frame, *args: Term
) -> None:
    use = Use.of(frame, predicate, args)
    call = use.call(frame, maker.need(use, caller), args)
    frame.prepare_to_bind()
    frame.require(f"{(returned := frame.assign(call))} is not None")
    use.take_results(frame, returned, args)


def _call_entry(predicate: Predicate, frame: Frame, *args: Term) -> None:
    values = [expression(frame, arg) for arg in args]
    step = as_tuple([f"{frame.constant(predicate)}.entry", *values, frame.constant(SOLVED)])
    frame.prepare_to_bind()
    frame.require(f"{frame.constant(_succeeds_at_once)}({step}, m)")
    frame.forget_unbound()


def _succeeds_at_once(step: Step, m: Machine) -> bool:
    """Run a call that should be over in one step, and leave no choice."""
    height = len(m.choices)
    try:
        following = step[0](step, m)
        if len(m.choices) == height and (following is None or following is SOLVED):
            return following is SOLVED
        raise GiveUp
    except BaseException:
        del m.choices[height:]
        raise


def _is_table(predicate: Predicate) -> bool:
    """Whether a predicate's entry runs no rule itself, but at most gives the step for one."""
    if predicate.wrapper:
        return False
    if is_static(predicate):
        return predicate.defined and all(clause.is_ground_fact for clause in predicate.clauses)
    return all(clause.is_ground_fact for clause in islice(predicate.clauses, 1))


def _arguments(predicate: Predicate) -> list[str]:
    return [f"a{position}" for position in range(predicate.arity)]
