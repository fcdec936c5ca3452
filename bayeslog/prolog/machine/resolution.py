"""Calling a predicate: choosing between compiled code and trying its clauses one at a time."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Final

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.facts import unify_with_fact, unify_with_row
from bayeslog.prolog.machine.interpreter import Visits, solve, solve_rest
from bayeslog.prolog.machine.machine import Machine, Step, StepFunction
from bayeslog.prolog.machine.occurs_check import checked_body, checked_entry
from bayeslog.prolog.machine.wrappers import entry_of
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var
from bayeslog.prolog.terms.unify import unify_with_copy

# Compiling costs about as much as interpreting this many calls.
USES_WORTH_COMPILING: Final = 200
# A dynamic predicate is compiled whole as soon as a clause is busy, but only this many times.
_MOST_EAGER_COMPILATIONS: Final = 3
# Otherwise it must first have this many calls for each clause, with no change in between.
SETTLED_CALLS_PER_CLAUSE = 500
# A larger one would not be compiled whole, so it is spared the counting.
_MOST_CLAUSES_COUNTED: Final = 50
# Limits on the code that is kept for clauses which may be asserted again, and on their subterms.
_MOST_CODES_KEPT: Final = 64
_LARGEST_KEPT: Final = 2000


def link(predicate: Predicate, step: Step, m: Machine) -> Step | None:
    """A predicate's first entry. It chooses how to run the predicate, and stores that entry."""
    engine = m.engine
    if not predicate.defined:
        # A rule that is still running may hold one that a reload has since replaced.
        if (current := predicate.scope[predicate.name, predicate.arity]) is not predicate:
            return m.twin(current.entry)(step, m)
        _call_unknown(predicate, m)
        return None
    predicate.uses += 1
    if predicate.builtin:
        predicate.entry = entry_of(predicate.builtin)
        if engine.checks_occurs:
            predicate.entry = checked_entry(predicate, predicate.entry)
    elif predicate.wrapper:
        predicate.entry = predicate.wrapper(predicate)
    elif predicate.uses < USES_WORTH_COMPILING and engine.compilations >= engine.compiled_at_once:
        return _call_clauses(predicate, (predicate.name, *step[1:-1]), step[-1], m)
    elif engine.may_compile(predicate) and (code := engine.compiler.predicate(predicate, step)):
        engine.compilations += 1
        predicate.entry = code
    else:
        predicate.entry = by_clause(predicate)
    return m.twin(predicate.entry)(step, m)


def _call_unknown(predicate: Predicate, m: Machine) -> None:
    error = existence_error("procedure", predicate.full_indicator)
    unknown = predicate.scope.unknown or m.engine.flags["unknown"]
    if unknown == "error":
        raise error
    if unknown == "warning":
        m.engine.warn(f"unknown predicate {predicate.name}/{predicate.arity}")


def by_clause(predicate: Predicate) -> StepFunction:
    """The entry that tries one clause at a time, and counts the calls since the last change."""
    name, stored, matching = (predicate.name,), predicate.clauses, predicate.clauses.matching
    is_counted, changes, calls = True, stored.changes, 0

    def enter(step: Step, m: Machine) -> Step | None:
        nonlocal is_counted, changes, calls
        goal = name + step[1:-1]
        if is_counted and stored.changes != changes:
            changes, calls = stored.changes, 0
        elif is_counted and (calls := calls + 1) % SETTLED_CALLS_PER_CLAUSE == 0:
            is_counted = predicate.dynamic and len(stored) <= _MOST_CLAUSES_COUNTED
            is_settled = calls == SETTLED_CALLS_PER_CLAUSE * len(stored)
            if is_settled and predicate.entry is enter and m.engine.may_compile(predicate):
                _compile_whole(m, predicate, goal)
        for first in (later := matching(goal)):
            return _try_clauses((None, len(m.trail), first, later, predicate, goal, step[-1]), m)
        return None

    enter.indicator = predicate.indicator  # type: ignore[attr-defined]
    return enter


def _call_clauses(predicate: Predicate, goal: Compound, then: Step, m: Machine) -> Step | None:
    for first in (later := predicate.clauses.matching(goal)):
        return _try_clauses((None, len(m.trail), first, later, predicate, goal, then), m)
    return None


def _try_clauses(choice: Step, m: Machine) -> Step | None:
    _, mark, clause, later, predicate, goal, then = choice
    trail = m.trail
    step: Step | None
    while True:
        following = next(later, None)
        if clause.is_ground_fact:
            unify = unify_with_row if predicate.holds_data else clause.matcher or unify_with_fact
            step = then if unify(clause, goal, trail) else None
        elif clause.code:
            step = (clause.code, *goal[1:], len(m.choices), then)
        else:
            clause.uses += 1
            if clause.uses % USES_WORTH_COMPILING == 0 and m.engine.may_compile(predicate):
                _compile_clause(m, predicate, clause, goal)
            step = interpret_clause(predicate, clause, (*goal, len(m.choices), then), m)
        if following is None:
            return step
        if step is not None:
            m.choices.append((_try_clauses, mark, following, later, predicate, goal, then))
            return step
        clause = following
        while len(trail) > mark:
            trail.pop().ref = None


def _compile_clause(m: Machine, predicate: Predicate, clause: Clause, goal: Compound) -> None:
    predicate.uses += 1  # It may have been unlinked since this call began.
    is_eager = len(predicate.compiled_whole_at) < _MOST_EAGER_COMPILATIONS
    if not (is_eager and _compile_whole(m, predicate, goal)):
        compile_it = partial(m.engine.compiler.clause, predicate, clause, goal)
        code = _code_for(predicate, ("clause", clause.head, clause.body), compile_it)
        clause.code = code or _part_by_part(m, predicate, clause)


def _part_by_part(m: Machine, predicate: Predicate, clause: Clause) -> StepFunction:
    """For a clause too large to compile. Its calls count as one loop, whose parts become busy."""
    body = checked_body(clause) if m.engine.checks_occurs else clause.body
    visits: Visits = {}

    def enter(step: Step, m: Machine) -> Step | None:
        renamed: dict[Var, Term] = {}
        if not unify_with_copy(clause.head, step, renamed, m.trail):
            return None
        return (solve_rest, visits, (solve, body, predicate.scope, step[-2], renamed, step[-1]))

    return enter


def _code_for(
    predicate: Predicate, content: Term, compile_it: Callable[[], StepFunction | None]
) -> StepFunction | None:
    """The code that the predicate last had for clauses like these, or else new code."""
    if not predicate.dynamic or [*islice(subterms(content), _LARGEST_KEPT, _LARGEST_KEPT + 1)]:
        return compile_it()
    if (key := variant_key(content)) not in (codes := predicate.codes):
        if len(codes) == _MOST_CODES_KEPT:
            codes.clear()
        codes[key] = compile_it()
    return codes[key]


def _compile_whole(m: Machine, predicate: Predicate, goal: Compound) -> bool:
    """Run a dynamic predicate as a static one until it next changes."""
    if not predicate.dynamic or predicate.holds_data or predicate.wrapper:
        return False
    clauses, earlier = predicate.clauses, predicate.compiled_whole_at
    if (changes := clauses.changes) in earlier or len(clauses) > _MOST_CLAUSES_COUNTED:
        return False
    content = ("whole", *(each.as_term() for each in clauses))
    compile_it = partial(m.engine.compiler.as_it_stands, predicate, goal)
    if (code := _code_for(predicate, content, compile_it)) is None:
        return False
    general = by_clause(predicate)

    def enter(step: Step, m: Machine) -> Step | None:
        if clauses.changes == changes:
            return (code if m.engine.plain_steps else m.twin(code))(step, m)
        if predicate.entry is enter:
            predicate.entry = general
        return general(step, m)

    enter.indicator = predicate.indicator  # type: ignore[attr-defined]
    predicate.entry = enter
    predicate.compiled_whole_at = (*earlier, changes)[-_MOST_EAGER_COMPILATIONS:]
    return True


def unify_with_clause(m: Machine, head: Compound, body: Term, clause: Clause) -> bool:
    """Unify a head and a body with a copy of the clause, as clause/2 does."""
    if clause.is_ground_fact:
        unify_head = clause.matcher or unify_with_fact
        return unify_head(clause, head, m.trail) and (body == "true" or m.unify(body, "true"))
    if clause.matcher:
        return clause.matcher(m, head, body) is not None
    clause.uses += 1
    if clause.uses % USES_WORTH_COMPILING == 0:
        clause.matcher = m.engine.compiler.matcher(clause)
    return unify_with_copy((":-", clause.head, clause.body), (":-", head, body), {}, m.trail)


def interpret_clause(predicate: Predicate, clause: Clause, step: Step, m: Machine) -> Step | None:
    """Run a copy of the clause for the step `(_, *args, cut_height, then)`."""
    height, then = step[-2:]
    renamed: dict[Var, Term] = {}
    if not unify_with_copy(clause.head, step, renamed, m.trail):
        return None
    if (body := checked_body(clause) if m.engine.checks_occurs else clause.body) != "true":
        then = (solve, body, predicate.scope, height, renamed, then)
    return then  # type: ignore[no-any-return]
