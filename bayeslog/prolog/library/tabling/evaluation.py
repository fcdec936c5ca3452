"""Fills tables, by SLG resolution with local scheduling.

The first call of a variant runs its clauses to exhaustion, and gives no answer until it has all.
A call that meets a table that is still incomplete becomes a consumer: it keeps its continuation
and the bindings that this needs, and fails. It is resumed for each answer that the table gets.
Tables that depend on each other are completed together by the oldest of them, their leader.
"""

from typing import Final, TypeAlias

from bayeslog.prolog.library.tabling.answers import (
    Answer,
    Key,
    answer_key,
    bind,
    constraints_error,
    give_answers,
    stored_answer,
)
from bayeslog.prolog.library.tabling.interning import Interner
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.interpreter import solve
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import Thrown, permission_error
from bayeslog.prolog.terms.types import Term, Var

# The tables of one predicate. A complete one is just its answers.
Tables: TypeAlias = dict[Key, "list[Answer] | Table"]

_NOT_STRATIFIED: Final = (
    "it depends on itself through negation, or through a predicate such as findall/3 that needs"
    " all its answers; well-founded negation is not included"
)


def incomplete_table_error(indicator: Term) -> Thrown:
    return permission_error("complete", "table", indicator, _NOT_STRATIFIED)


class Table:
    """An incomplete table, with the state of the call that fills it."""

    __slots__ = (
        *("answers", "places", "waiting", "is_closed", "is_abandoned", "home", "key", "indicator"),
        *("evaluator", "interner", "machine", "caller", "position", "leader", "mark", "height"),
        *("first_work", "next_work", "running", "base", "suspensions"),
    )  # fmt: skip

    def __init__(
        self, evaluator: "Evaluator", m: Machine, home: Tables, key: Key, indicator: Term
    ) -> None:
        # An answer that a better one has replaced is None.
        self.answers: list[Answer | None] = []
        # By its key, the position of each answer.
        self.places: dict[Key, int] = {}
        # The consumers that have had every answer so far.
        self.waiting: list[Consumer] = []
        # It is closed once more answers would be of no use.
        self.is_closed = self.is_abandoned = False
        self.home, self.key, self.indicator = home, key, indicator
        self.evaluator, self.machine, self.caller = evaluator, m, evaluator.active
        self.interner = evaluator.interner
        # Its place among the incomplete tables, and that of the oldest that it depends on.
        self.position = self.leader = len(evaluator.incomplete)
        self.mark, self.height = len(m.trail), len(m.choices)
        self.first_work = self.next_work = len(evaluator.work)
        # While it is active: the table whose clauses are running, and the choice points below them.
        self.running: Table | None = self
        self.base = self.height + 1
        self.suspensions = 0

    @property
    def is_in_use(self) -> bool:
        """False if its query is over, and a second Ctrl-C has stopped that from tidying up."""
        return bool(self.machine.choices)

    def add(self, key: Key, answer: Answer) -> None:
        self.places[key] = len(self.answers)
        self.answers.append(answer)
        if self.waiting:
            self.evaluator.work += self.waiting
            self.waiting.clear()

    def abandon(self) -> None:
        """Forget this table and the newer ones, which an exception has left half filled."""
        evaluator = self.evaluator
        for table in evaluator.incomplete[self.position :]:
            table.home.pop(table.key, None)
            table.is_closed = table.is_abandoned = True
            table.waiting.clear()
            table.running = None
        del evaluator.incomplete[self.position :], evaluator.work[self.first_work :]
        evaluator.active = self.caller


class Consumer:
    """A call to `table` that is suspended in a clause of `owner`."""

    __slots__ = ("base", "bindings", "height", "owner", "seen", "table", "then", "unbound")

    def __init__(self, m: Machine, active: Table, table: Table, unbound: list[Var], then: Step):
        assert active.running is not None
        self.table, self.owner, self.unbound, self.then = table, active.running, unbound, then
        self.base, self.height = active.base, len(m.choices)
        self.bindings = [(var, var.ref) for var in m.trail[active.mark :] if type(var) is Var]
        self.seen = 0

    def leads_to_answer(self) -> bool:
        """If not, it stands under a negation or an aggregate, which has taken it to have failed."""
        step = self.then
        while type(step[-1]) is tuple and callable(step[-1][0]) and not _only_fails(step):
            step = step[-1]
        return len(step) > 1 and step[1] is self.owner


def _only_fails(step: Step) -> bool:
    return step[0] is solve and step[1] == "fail"


class Evaluator:
    """Get a session's with `engine.part(Evaluator)`."""

    def __init__(self, engine: Engine) -> None:
        # Oldest first.
        self.incomplete: list[Table] = []
        # The newest table whose first call has not yet returned.
        self.active: Table | None = None
        # The consumers that have answers to take, in turn.
        self.work: list[Consumer] = []
        self.interner = Interner()

    def start(
        self, m: Machine, home: Tables, key: Key, indicator: Term, unbound: list[Var], then: Step
    ) -> Table:
        """A new table, whose clauses the caller runs next. Its answers then go to `then`."""
        if self.incomplete and not self.incomplete[0].is_in_use:
            self.incomplete[0].abandon()
        table = Table(self, m, home, key, indicator)
        m.choices.append((_schedule, table.mark, table, unbound, then))
        m.cleanups.append((table.base, table.abandon))
        self.incomplete.append(table)
        self.active = home[key] = table
        return table

    def consume(self, m: Machine, table: Table, unbound: list[Var], then: Step) -> Step | None:
        """The step for a call to an incomplete table."""
        if table.is_closed:
            return then
        active = self.active
        if active is None or table.machine is not m:
            raise incomplete_table_error(table.indicator)
        for entry in m.trail[active.mark :] if m.attributes else ():
            if type(entry) is not Var and entry.place() in m.attributes:
                raise constraints_error(entry.place())
        active.leader = min(active.leader, table.leader)
        active.suspensions += 1
        consumer = Consumer(m, active, table, unbound, then)
        (self.work if table.answers else table.waiting).append(consumer)
        return None


def add_answer(step: Step, m: Machine) -> None:
    """The step `(add_answer, table, variables)`, with which a tabled clause ends."""
    _, table, values = step
    key = answer_key(table.interner, values)
    if key in table.places:
        return
    table.add(key, stored_answer(m, key, values))
    if not key:
        # A call without variables can have no other answer.
        table.is_closed = True
        m.cut(table.evaluator.active.base)


def _schedule(choice: Step, m: Machine) -> Step | None:
    """What follows when a table's clauses, or a consumer that it has resumed, are exhausted."""
    _, _, table, unbound, then = choice
    evaluator: Evaluator = table.evaluator
    work = evaluator.work
    m.choices.append(choice)
    while table.leader == table.position and table.next_work < len(work):
        consumer = work[table.next_work]
        table.next_work += 1
        if not consumer.seen and not consumer.owner.is_abandoned and not consumer.leads_to_answer():
            raise incomplete_table_error(consumer.table.indicator)
        if not consumer.owner.is_closed:
            return _resume(m, consumer, choice)
    del m.choices[table.height :], work[table.first_work : table.next_work]
    evaluator.active, table.running = table.caller, None
    if table.leader < table.position:
        table.caller.leader = min(table.caller.leader, table.leader)
        m.cleanups.pop()
        return evaluator.consume(m, table, unbound, then)
    incomplete = evaluator.incomplete
    while len(incomplete) > table.position:
        each = incomplete[-1]
        answers = each.answers
        if len(answers) > len(each.places):
            answers = [answer for answer in answers if answer is not None]
        each.home[each.key] = answers  # type: ignore[assignment]
        each.waiting.clear()
        incomplete.pop()
    m.cleanups.pop()
    return give_answers(m, answers, unbound, then)  # type: ignore[arg-type]


def _resume(m: Machine, consumer: Consumer, scheduler: Step) -> Step | None:
    """Put back a consumer's bindings, and the number of choice points that its cuts count on."""
    leader, choices = scheduler[2], m.choices
    leader.running, leader.base = consumer.owner, consumer.base
    choices += [scheduler] * (consumer.base - 1 - len(choices))
    for var, value in consumer.bindings:
        m.trail.append(var)
        var.ref = value
    return _feed((_feed, len(m.trail), consumer, scheduler), m)


def _feed(choice: Step, m: Machine) -> Step | None:
    """Gives a consumer its next answer. This choice stands in for each that the consumer had."""
    consumer = choice[2]
    answers, choices = consumer.table.answers, m.choices
    while consumer.seen < len(answers) and not consumer.owner.is_closed:
        answer = answers[consumer.seen]
        consumer.seen += 1
        if answer is not None:
            choices[consumer.base - 1 :] = (choice,) * (consumer.height - consumer.base + 1)
            bind(m, consumer.unbound, answer)
            return consumer.then  # type: ignore[no-any-return]
    consumer.table.waiting.append(consumer)
    choices[consumer.base - 1 :] = [choice[3]]
    return None
