"""Which predicate a name means, and who may change it."""

from collections.abc import Callable, Iterator
from typing import Protocol

from bayeslog.prolog.database.bodies import as_body, split_clause
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import Builtin, Indicator, Signature
from bayeslog.prolog.database.predicate import Link, Predicate, Scope
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.terms.errors import permission_error
from bayeslog.prolog.terms.traverse import copy, operands, subterms
from bayeslog.prolog.terms.types import CONS, Term, Var, indicator, is_callable, is_compound, parts


class Library(Protocol):
    """The predicates that come with the system, in Python or in Prolog."""

    def builtin(self, key: Indicator) -> Builtin | None: ...

    def signature(self, key: Indicator) -> Signature | None: ...

    def exports(self, key: Indicator) -> bool: ...

    def exported(self) -> Iterator[Indicator]: ...

    def clauses_of(self, key: Indicator) -> list[Term]: ...


class Database:
    """Users see their own predicates and then the library's. The library sees only its own."""

    def __init__(self, source: Library, link: Link, notice: Callable[[Term], None]) -> None:
        self.source = source
        self.user = Scope(self._find_for_user, link)
        self.library = Scope(self._find_for_library, link)
        # Predicates that hold rows of data. They can be changed without being declared dynamic,
        # and a file that has some of their rows replaces all the earlier ones.
        self.data_predicates: set[Indicator] = set()
        self._notice = notice
        self._rules_load_files = False
        self._asserted: set[Indicator] = set()

    def own_predicates(self) -> list[Predicate]:
        """The predicates that the user has defined."""
        return [each for each in self.user.values() if each.defined and each.scope is self.user]

    def visible(self) -> set[Indicator]:
        """Every predicate that a user can call."""
        own = {(each.name, each.arity) for each in self.own_predicates()}
        return {key for key in self.source.exported() if key[0][0] != "$"} | own

    def own(self, key: Indicator) -> Predicate:
        """The user's predicate of this name, which from now on hides the library's."""
        predicate = self.user[key]
        if predicate.scope is self.user:
            return predicate
        if predicate.builtin and predicate.builtin.iso:
            advice = "it is built in; give your predicate another name"
            raise permission_error("modify", "static_procedure", indicator(*key), advice)
        predicate = self.user[key] = self._new_for_user(key)
        self.unlink_all()
        return predicate

    def changeable(self, key: Indicator) -> Predicate:
        """The predicate for assert or retract to change: a dynamic one, or a new one made so."""
        predicate = self.user[key]
        if predicate.dynamic:
            return predicate
        predicate = self.own(key)
        if not predicate.defined:
            self.make_dynamic(predicate)
        elif not predicate.holds_data:
            line = f":- dynamic {indicator_text(*key)}."
            advice = f"to change it while the program runs, add this line to its file: {line}"
            raise permission_error("modify", "static_procedure", indicator(*key), advice)
        return predicate

    def make_dynamic(self, predicate: Predicate) -> None:
        if not predicate.dynamic:
            predicate.defined = predicate.dynamic = True
            self.changed(predicate)

    def new_clause(self, term: Term, source: str | None = None) -> Clause:
        """A copy of a term as a clause, with the errors of assert/1."""
        renamed: dict[Var, Term] = {}
        head, body = split_clause(copy(term, renamed))
        if body != "true":
            body = as_body(body)
            self._notice(body)
            self._notice_definitions(body)
        return Clause(parts(head), body, not renamed, source)

    def assert_clause(self, term: Term, at_front: bool = False) -> Clause:
        clause = self.new_clause(term)
        return self.changeable((clause.head[0], len(clause.head) - 1)).clauses.add(clause, at_front)

    def abolish(self, predicate: Predicate) -> None:
        """Remove a user's predicate, with its properties."""
        predicate.clauses.replace([])
        predicate.defined = predicate.dynamic = False
        predicate.multifile = predicate.discontiguous = False
        predicate.source = None
        self.changed(predicate)
        key = (predicate.name, predicate.arity)
        if self.source.exports(key):
            self.user.pop(key, None)
            self.unlink_all()

    def changed(self, predicate: Predicate) -> None:
        """Drop the code that was compiled from a predicate's earlier clauses or properties."""
        if predicate.shortcuts:
            self.unlink_all()
        predicate.unlink()

    def may_be_redefined(self, predicate: Predicate) -> bool:
        """Whether a rule may, as it runs, give the user a predicate in place of this one."""
        if predicate.scope is self.user or (predicate.builtin and predicate.builtin.iso):
            return False
        return self._rules_load_files or (predicate.name, predicate.arity) in self._asserted

    def unlink_all(self) -> None:
        """Drop all compiled code, as something that it took for granted has changed."""
        for predicate in (*self.user.values(), *self.library.values()):
            if predicate.uses:
                predicate.unlink()
            while predicate.shortcuts:
                predicate.shortcuts.popitem()[1].close()

    def _notice_definitions(self, body: Term) -> None:
        for part in subterms(body):
            if type(part) is not tuple or len(part) != 2:
                continue
            if part[0] in ("consult", "ensure_loaded", "reconsult"):
                self._rules_load_files = True
            elif part[0] in ("assert", "asserta", "assertz", "retractall"):
                head = part[1][1] if is_compound(part[1], ":-", 2) else part[1]
                if is_callable(head):
                    self._asserted.add((parts(head)[0], len(parts(head)) - 1))
        self._rules_load_files |= any(is_compound(goal, CONS, 2) for goal in operands(body, ","))

    def _find_for_user(self, key: Indicator) -> Predicate:
        return self.library[key] if self.source.exports(key) else self._new_for_user(key)

    def _new_for_user(self, key: Indicator) -> Predicate:
        return Predicate(*key, self.user, holds_data=key in self.data_predicates)

    def _find_for_library(self, key: Indicator) -> Predicate:
        predicate = Predicate(*key, self.library, self.source.builtin(key))
        if not predicate.builtin:
            for term in self.source.clauses_of(key):
                head, body = split_clause(term)
                predicate.clauses.add(Clause(parts(head), as_body(body), ground=False))
                predicate.defined = True
        return predicate
