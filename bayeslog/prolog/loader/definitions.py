"""Adds the clauses of one file to the database, in place of those that they supersede."""

from collections.abc import Callable
from itertools import dropwhile
from pathlib import PurePath

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.loader.matching_rules import end_with_last_resort
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.terms.errors import permission_error


class Definitions:
    """One load of one source. Loading a source again first takes back what it defined."""

    def __init__(self, engine: Engine, source: str, warn: Callable[[str], None]) -> None:
        self.checks_order = True
        self._engine = engine
        self._source = source
        self._warn = warn
        self._claimed: set[Predicate] = set()
        self._reported_apart: set[Predicate] = set()
        self._latest: Predicate | None = None
        self._previous: Predicate | None = None
        self._latest_module: Module | None = None
        data = [engine.database.user[key] for key in engine.database.data_predicates]
        # The rows that this source's own will replace, and where they came from.
        self._earlier_rows = {each: (list(each.clauses), each.source) for each in data}
        self._declared_dynamic: set[Predicate] = set()
        # The clauses that came after this source's own in its last load, and should again.
        self._followers: dict[Predicate, set[Clause]] = {}
        # The predicates that may have gained clauses since they were last put in order.
        self._unsettled: set[Predicate] = set()
        self._withdraw_earlier_load()
        engine.database.on_loading.ring()

    def add(self, module: Module, *clauses: Clause, is_matching_rule: bool = False) -> None:
        """They are all of one predicate."""
        (name, arity), predicate = clauses[0].key, self._latest
        if (
            predicate is None
            or predicate.name != name
            or predicate.arity != arity
            or module is not self._latest_module
        ):
            predicate = self._latest = self._turn_to((name, arity), module)
            self._latest_module = module
        if predicate.has_matching_rules is not is_matching_rule:
            predicate.switch_kind_of_clause()
        predicate.clauses.extend(clauses)
        if predicate.uses or predicate.is_built_on or not predicate.defined:
            predicate.defined = True
            self._engine.database.changed(predicate)
            self._engine.database.on_loading.ring()

    def settle(self) -> None:
        """Put the clauses so far in their final order, as a goal is about to run."""
        for predicate in self._unsettled:
            if predicate in self._followers:
                self._restore_order(predicate)
            if predicate.has_matching_rules:
                end_with_last_resort(predicate, self._source)
                self._engine.database.changed(predicate)
        self._unsettled.clear()
        self._previous, self._latest = self._latest or self._previous, None

    def own(self, key: Indicator, module: Module) -> Predicate:
        """The predicate that a clause or declaration in this module is about."""
        database = self._engine.database
        if module is database.library:
            module = database.user
        if key in module.imports and (imported := module.local(key)) and not imported.holds_data:
            if imported.multifile:
                return imported
            name = indicator_text(*key)
            if module.imports[key].is_explicit:
                advice = f"give yours another name, or take {name} off the list of imports"
                culprit = imported.full_indicator
                raise permission_error("redefine", "imported_procedure", culprit, advice)
            self._warn(f"this {name} hides the one imported from {imported.scope.name}")
        return database.own(key, module)

    def declare_dynamic(self, predicate: Predicate) -> None:
        self._declared_dynamic.add(predicate)
        if not (predicate.source or predicate.holds_data):
            predicate.source = self._source

    def build_on(self, source: str) -> None:
        """This source has asked for another, so it adds to that one's rows of data."""
        for rows, _ in self._earlier_rows.values():
            rows[:] = [each for each in rows if each.source != source and not each.erased]

    def _withdraw_earlier_load(self) -> None:
        database = self._engine.database
        for predicate in database.own_predicates():
            if predicate.source == self._source or predicate.multifile:
                self._withdraw_from(predicate)
                database.changed(predicate)
                if not (predicate.clauses or predicate.dynamic or predicate.multifile):
                    database.abolish(predicate)

    def _withdraw_from(self, predicate: Predicate) -> None:
        later = list(dropwhile(lambda each: each.source != self._source, predicate.clauses))
        for clause in later:
            if clause.source == self._source:
                predicate.clauses.erase(clause)
        if not later and not predicate.multifile:
            later = list(predicate.clauses)
        if not predicate.holds_data and not all(each.erased for each in later):
            self._followers[predicate] = set(later)

    def _restore_order(self, predicate: Predicate) -> None:
        clauses, followers = list(predicate.clauses), self._followers[predicate]
        start = next((at for at, each in enumerate(clauses) if each in followers), len(clauses))
        own = [each for each in clauses[start:] if each.source == self._source]
        others = [each for each in clauses[start:] if each.source != self._source]
        predicate.clauses.replace(clauses[:start] + own + others)
        self._followers[predicate] = set(list(predicate.clauses)[start + len(own) :])
        self._engine.database.changed(predicate)

    def _turn_to(self, key: Indicator, module: Module) -> Predicate:
        predicate = self.own(key, module)
        self._unsettled.add(predicate)
        if predicate not in self._claimed:
            self._claimed.add(predicate)
            if not predicate.multifile:
                self._supersede(predicate, indicator_text(*key))
        elif self.checks_order and not self._may_stand_apart(predicate):
            self._reported_apart.add(predicate)
            name = indicator_text(*key)
            self._warn(
                f"the clauses of {name} are not together; check for a wrong name or number of"
                f" arguments just above, or add the line :- discontiguous {name}."
            )
        return predicate

    def _may_stand_apart(self, predicate: Predicate) -> bool:
        return (
            predicate is (self._latest or self._previous)
            or predicate.discontiguous
            or predicate.multifile
            or predicate.dynamic
            or predicate in self._reported_apart
        )

    def _supersede(self, predicate: Predicate, name: str) -> None:
        earlier_source, predicate.source = predicate.source, self._source
        if predicate.holds_data:
            predicate.dynamic = predicate in self._declared_dynamic
            superseded, origin = self._earlier_rows[predicate]
            if superseded:
                self._engine.note(
                    f"{PurePath(self._source).name} replaces the {len(superseded)} {name} rows"
                    + (f" from {PurePath(origin).name}" if origin else " that were asserted")
                )
        elif earlier_source == self._source:
            return
        else:
            superseded = list(predicate.clauses)
            if earlier_source and any(each.source for each in superseded):
                self._warn(f"this replaces {name} from {PurePath(earlier_source).name}")
            elif superseded:
                advice = f"to add to them instead, declare :- multifile {name}."
                self._warn(f"this replaces the clauses of {name} that were asserted; {advice}")
        for clause in superseded:
            predicate.clauses.erase(clause)
