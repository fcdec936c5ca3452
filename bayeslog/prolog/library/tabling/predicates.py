"""A tabled predicate: how its calls find their tables, and when those are dropped."""

from collections.abc import Mapping

from bayeslog.prolog.database.predicate import Entry, Predicate
from bayeslog.prolog.library.tabling.answers import call_variant, give_answers, renamed_call
from bayeslog.prolog.library.tabling.evaluation import Evaluator, Table, Tables, add_answer
from bayeslog.prolog.library.tabling.modes import Mode, merge_answer
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step, unify_step
from bayeslog.prolog.terms.types import Compound, Var, deref, fresh


class Tabled:
    """The `wrapper` of a tabled predicate. `modes` is by the argument's position, from 0."""

    def __init__(self, engine: Engine, modes: Mapping[int, Mode], is_incremental: bool) -> None:
        self.tables: Tables = {}
        self.is_incremental = is_incremental
        self._modes = modes
        self._evaluator = engine.part(Evaluator)

    def __call__(self, predicate: Predicate) -> Entry:
        tables, evaluator, indicator = self.tables, self._evaluator, predicate.full_indicator
        clauses, interner = _unwrapped(predicate), evaluator.interner
        modes = list(enumerate(self._modes.values(), -len(self._modes)))
        ordinary = [at + 1 for at in range(predicate.arity) if at not in self._modes]

        def enter(step: Step, m: Machine) -> Step | None:
            args = step[1:-1]
            key, unbound = call_variant(interner, args)
            table = tables.get(key)
            if type(table) is list:
                return give_answers(m, table, unbound, step[-1])
            if isinstance(table, Table) and table.is_in_use:
                return evaluator.consume(m, table, unbound, step[-1])
            table = evaluator.start(m, tables, key, indicator, unbound, step[-1])
            copied, variables = renamed_call(args, key, unbound)
            return (clauses.entry, *copied, (add_answer, table, variables))

        def enter_moded(step: Step, m: Machine) -> Step | None:
            args, then = [step[at] for at in ordinary], step[-1]
            key, unbound = call_variant(interner, args)
            targets = unbound.copy()
            for position in self._modes:
                if type(wanted := deref(step[position + 1])) is Var and wanted not in targets:
                    targets.append(wanted)
                else:
                    targets.append(found := fresh())
                    then = (unify_step, wanted, found, then)
            table = tables.get(key)
            if type(table) is list:
                return give_answers(m, table, targets, then)
            if isinstance(table, Table) and table.is_in_use:
                return evaluator.consume(m, table, targets, then)
            table = evaluator.start(m, tables, key, indicator, targets, then)
            copied, variables = renamed_call(args, key, unbound)
            outputs = []
            for position in self._modes:
                outputs.append(output := fresh())
                copied.insert(position, output)
            return (clauses.entry, *copied, (merge_answer, table, modes, variables, outputs))

        return enter_moded if self._modes else enter

    def has_table(self, args: Compound) -> bool:
        ordinary = [arg for position, arg in enumerate(args) if position not in self._modes]
        return call_variant(self._evaluator.interner, ordinary)[0] in self.tables

    def abolish(self) -> None:
        """Drop the complete tables. The others are in use."""
        in_use = {key: table for key, table in self.tables.items() if type(table) is Table}
        self.tables.clear()
        self.tables.update(in_use)


def _unwrapped(predicate: Predicate) -> Predicate:
    """Runs the same clauses without the table. Their recursive calls still go through it."""
    plain = Predicate(predicate.name, predicate.arity, predicate.scope)
    plain.clauses, plain.defined = predicate.clauses, True
    plain.dynamic = predicate.dynamic or predicate.holds_data
    return plain


class TabledPredicates(dict[Predicate, Tabled]):
    """Get a session's with `engine.part(TabledPredicates)`."""

    def __init__(self, engine: Engine) -> None:
        self._evaluator = engine.part(Evaluator)
        engine.database.on_loading.actions.append(self.abolish)
        engine.database.on_incremental_change.actions.append(self._abolish_incremental)

    def abolish(self) -> None:
        for each in self.values():
            each.abolish()
        if not self._evaluator.incomplete:
            self._evaluator.interner.clear()

    def _abolish_incremental(self) -> None:
        for each in self.values():
            if each.is_incremental:
                each.abolish()
