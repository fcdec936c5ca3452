"""The modules of a session, and who may change their predicates."""

from collections.abc import Mapping
from typing import Final

from bayeslog.prolog.database.bodies import as_body, split_clause
from bayeslog.prolog.database.clause import Clause, WrittenClause
from bayeslog.prolog.database.clauses import Alarm
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Library, Module, SystemModule
from bayeslog.prolog.database.packing import packed_copy
from bayeslog.prolog.database.predicate import Link, Predicate
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.terms.errors import cyclic_term_error, expected, permission_error
from bayeslog.prolog.terms.traverse import LONG_WALK, copy
from bayeslog.prolog.terms.types import (
    Term,
    Var,
    deref,
    indicator,
    parts,
)

# Predicates of `user` that the system calls, and that any file or goal may add to.
_HOOKS: Final = (
    ("file_search_path", 2),
    ("goal_expansion", 2),
    ("library_directory", 1),
    ("portray", 1),
    ("term_expansion", 2),
)


class Database:
    """A module inherits from `user`, and that from the library, which sees only itself."""

    def __init__(self, source: Library, link: Link) -> None:
        self.library = SystemModule(source, link)
        self.user = Module("user", link, self.library)
        self.modules: dict[str, Module] = {"system": self.library, "user": self.user}
        self.data_predicates = self.user.data_predicates
        # For tables, whose answers may no longer hold when these ring.
        self.on_loading, self.on_incremental_change = Alarm(), Alarm()
        # Goes up whenever compiled code is dropped, for the code that is still running.
        self.epoch = 0
        self.on_unlinking = Alarm()

    @property
    def source(self) -> Library:
        return self.library.library

    @source.setter
    def source(self, source: Library) -> None:
        self.library.library = source

    def is_bundled(self, module: Module) -> bool:
        """Whether it stands for a part of the library, as `lists` does."""
        return module is not self.user and (module.parent or module) is self.library

    def module(self, name: Term) -> Module:
        """The module of this name, which exists from its first mention."""
        name = deref(name)
        if type(name) is not str:
            raise expected("module", name)
        if name not in self.modules:
            parent = self.library if self.source.has_module(name) else self.user
            self.modules[name] = Module(name, self.user.link, parent)
        return self.modules[name]

    def strip(self, term: Term, module: Module | None = None) -> tuple[Module, Term]:
        """The innermost `Module:` of a term, or else `module` or `user`, and what follows it."""
        while type(term) is Var and term.ref is not None:
            term = term.ref
        depth = 0
        while type(term) is tuple and term[0] == ":" and len(term) == 3:
            _, name, inner = term
            if type(name) is str and name in self.modules:
                module = self.modules[name]
            elif type(deref(name)) in (str, Var):
                module = self.module(name)
            else:
                break
            term = deref(inner) if type(inner) is Var else inner
            if (depth := depth + 1) == LONG_WALK:
                raise cyclic_term_error()
        return self.user if module is None else module, term

    def own_predicates(self) -> list[Predicate]:
        """The predicates that the user has defined, in any module."""
        modules = (each for each in self.modules.values() if each is not self.library)
        return [predicate for module in modules for predicate in module.predicates()]

    def visible(self) -> set[Indicator]:
        """Every predicate that can be called from `user`."""
        user = self.user
        local = {key for key in (*user.owned, *user.imports) if user.find(key).defined}
        return {key for key in self.source.exported() if key[0][0] != "$"} | local

    def own(self, key: Indicator, module: Module | None = None) -> Predicate:
        """The predicate of this name in `module` or `user`, which from now on hides any other."""
        module = module or self.user
        # The rows that a module exports are the ones that `user` learns from.
        if key in self.data_predicates and key in module.exports:
            module = self.user
        predicate = module[key] if module is self.library else module.owned.get(key)
        if not predicate and self.library.missing_import(key):
            return self.redefine(key, module)  # without loading a library that nobody asked for
        builtin = predicate.builtin if predicate else self.source.builtin(key)
        if builtin and (builtin.iso or module is self.library):
            advice = "it is built in; give your predicate another name"
            raise permission_error("modify", "static_procedure", indicator(*key), advice)
        return predicate or self.redefine(key, module)

    def redefine(self, key: Indicator, module: Module) -> Predicate:
        """As `own`, even for a predicate that ISO defines."""
        predicate = module.owned[key] = module.placeholder(key)
        if module is self.user and key in _HOOKS:
            predicate.defined = predicate.dynamic = predicate.multifile = True
        module.imports.pop(key, None)
        self.look_up_again(key)
        return predicate

    def changeable(self, key: Indicator, module: Module | None = None) -> Predicate:
        """The predicate for assert or retract to change: a dynamic one, or a new one made so."""
        module = self.user if module is None else module
        predicate = module.owned.get(key) or module.local(key)
        if predicate is None:
            predicate = self.own(key, module.provider(key))
        if not predicate.defined:
            self.make_dynamic(predicate)
        elif not (predicate.dynamic or predicate.holds_data):
            line = f":- dynamic {indicator_text(*key)}."
            advice = f"to change it while the program runs, add this line to its file: {line}"
            raise permission_error("modify", "static_procedure", predicate.full_indicator, advice)
        return predicate

    def make_dynamic(self, predicate: Predicate) -> None:
        if not predicate.dynamic:
            predicate.defined = predicate.dynamic = True
            self.changed(predicate)

    def new_clause(
        self,
        term: Term,
        module: Module | None = None,
        source: str | None = None,
        names: Mapping[str, Var] | None = None,
    ) -> tuple[Module, Clause]:
        """A copy of a term as a clause, and the module of its head, with the errors of assert/1.

        `names` are those of its variables in the source.
        """
        return self._unqualified_clause(*self.strip(term, module), source, names)

    def _unqualified_clause(
        self, module: Module, term: Term, source: str | None, names: Mapping[str, Var] | None
    ) -> tuple[Module, Clause]:
        renamed: dict[Var, Term] = {}
        term = copy(term, renamed)
        if type(term) is tuple and term[0] != ":-" and not names:
            return module, Clause(term, "true", not renamed, source)
        head, body = split_clause(term)
        home = module
        if head is not term:
            home, _ = self.strip(term[1], module)
            if body != "true":
                body = as_body(body) if home is module else (":", module.name, as_body(body))
        clause = Clause(parts(head), body, not renamed, source)
        if names:
            kept = {renamed[var]: name for name, var in names.items() if var in renamed}
            clause = WrittenClause(clause, (clause.as_term(), kept))
        return home, clause

    def assert_clause(self, module: Module, term: Term, at_front: bool) -> tuple[Predicate, Clause]:
        """For a term as `strip` gives it."""
        clause = _flat_copy(term) or packed_copy(term)
        if clause is None:
            module, clause = self._unqualified_clause(module, term, None, None)
        predicate = module.owned.get(key := clause.key)
        if predicate is None or not predicate.dynamic:
            predicate = self.changeable(key, module)
        if predicate.has_matching_rules:
            predicate.switch_kind_of_clause()
        return predicate, predicate.clauses.add(clause, at_front)

    def abolish(self, predicate: Predicate) -> None:
        """Remove a user's predicate, with its properties."""
        predicate.clauses.replace([])
        predicate.defined = predicate.dynamic = False
        predicate.multifile = predicate.discontiguous = False
        predicate.meta_arguments, predicate.meta_declaration = (), None
        predicate.is_transparent = False
        predicate.source = predicate.wrapper = None
        self.changed(predicate)
        if not predicate.holds_data:
            self.modules[predicate.scope.name].owned.pop(predicate.key, None)
            self.look_up_again(predicate.key)

    def changed(self, predicate: Predicate) -> None:
        """Drop the code that was compiled from a predicate's earlier clauses or properties."""
        if predicate.is_built_on:
            predicate.is_built_on = False
            self.unlink_all()
        predicate.unlink()
        if predicate.is_transparent:
            self.unlink_all()

    def look_up_again(self, key: Indicator) -> None:
        """This name may now mean something else, in any module."""
        modules = (each for each in self.modules.values() if each is not self.library)
        is_changed = False
        for module, earlier in [(each, each.pop(key)) for each in modules if key in each]:
            # A call to a predicate that is not defined looks it up again by itself.
            if module[key] is not earlier and (earlier.defined or earlier.scope is not module):
                is_changed = True
        if is_changed:
            self.unlink_all()

    def unlink_all(self) -> None:
        """Drop all compiled code, as something that it took for granted has changed."""
        self.epoch += 1
        for module in self.modules.values():
            # Each caller has its own copy of a transparent predicate, which must be made again.
            for key in [key for key, each in module.items() if each.is_transparent]:
                del module[key]
            for predicate in module.owned.values():
                if predicate.uses:
                    predicate.unlink()
                predicate.is_built_on = False
        self.on_unlinking.ring()


def _flat_copy(term: Term) -> Clause | None:
    """A fact whose arguments are all constants, as most are. It is quicker than `copy`."""
    if type(term) is not tuple or term[0] == ":-":
        return None
    head = []
    for arg in term:
        while type(arg) is Var:
            arg = arg.ref
        if arg is None or type(arg) is tuple:
            return None
        head.append(arg)
    return Clause(tuple(head), "true", True)
