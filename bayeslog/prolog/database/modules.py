"""Modules: which predicate a name means in each.

A goal without a `Module:` belongs to `user`. So calls from `user` to the library pass their goals
as they are, and cost nothing more for there being modules. Any other call to a predicate that
takes goals goes through a `Relay`, which qualifies them.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, split_clause
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import Builtin, Indicator, Signature
from bayeslog.prolog.database.predicate import Link, Predicate, Scope
from bayeslog.prolog.terms.types import Compound, Term, Var, parts


class OperatorDefinition(NamedTuple):
    priority: int
    kind: str
    name: str


class Library(Protocol):
    """The predicates that come with the system, in Python or in Prolog."""

    def builtin(self, key: Indicator) -> Builtin | None: ...

    def signature(self, key: Indicator) -> Signature | None: ...

    def exports(self, key: Indicator) -> bool: ...

    def exported(self) -> Iterator[Indicator]: ...

    def clauses_of(self, key: Indicator) -> list[Term]: ...

    def imports_for(self, key: Indicator) -> tuple[str, ...]:
        """The libraries of which one must be imported for a predicate to be seen, if any."""

    def module_of(self, key: Indicator) -> str: ...

    def has_module(self, name: str) -> bool: ...

    def operators_of(self, module: str) -> list[OperatorDefinition]: ...


class Import(NamedTuple):
    module: "Module"
    # Whether it was asked for by name. If not, a predicate of the importer's own overrides it.
    is_explicit: bool


class Module(Scope):
    """Sees its own predicates, then its imports, and then what its parent sees.

    As a dict it remembers what each name has been found to call.
    """

    def __init__(self, name: str, link: Link, parent: "Module | None") -> None:
        super().__init__(name, link)
        self.parent = parent
        self.owned: dict[Indicator, Predicate] = {}
        self.imports: dict[Indicator, Import] = {}
        # The libraries that it has asked for by name. For `system`, those that any module has.
        self.libraries: set[str] = set()
        # For each of those imports: gives the predicate of a name, if that is one that it took.
        self.library_imports: list[Callable[[Indicator], Predicate | None]] = []
        self.exports: list[Indicator] = []
        # The operators that hold while its text is read, and those that it gives to importers.
        self.operators: list[OperatorDefinition] = []
        self.exported_operators: list[OperatorDefinition] = []
        # The file that declares it.
        self.source: str | None = None
        # Predicates that hold rows of data. They can be changed without being declared dynamic,
        # and a file that has some of their rows replaces all the earlier ones.
        self.data_predicates: set[Indicator] = set()
        # The arithmetic functions that its clauses may use, beside the built-in ones.
        self.functions: set[Indicator] = set()
        self._placeholders: dict[Indicator, Predicate] = {}
        self._arities: set[int] = set()

    def __missing__(self, key: Indicator) -> Predicate:
        predicate = self.find(key)
        is_implied = self.name == "user" and predicate.scope.name == "system"
        if predicate.meta_arguments and not is_implied:
            predicate = Relay(predicate, self)
        elif predicate.is_transparent and predicate.scope is not self and not predicate.dynamic:
            predicate = _Visit(predicate.scope, self).twin_of(predicate)
        elif (
            predicate.dynamic
            and predicate is not self.local(key)
            and predicate.scope.name != "system"
        ):
            predicate = Inherited(predicate, self)
        self[key] = predicate
        return predicate

    def find(self, key: Indicator) -> Predicate:
        """The predicate that this name means here, which may not be defined."""
        return self.owned.get(key) or self.visible(key) or self.provider(key).placeholder(key)

    def visible(self, key: Indicator) -> Predicate | None:
        if (predicate := self.local(key)) or self.parent is None:
            return predicate
        predicate = self.parent.visible(key)
        # What it has imported from the library comes before a predicate of `user`.
        if predicate and predicate.scope.name != "system":
            return next(filter(None, (find(key) for find in self.library_imports)), predicate)
        return predicate

    def local(self, key: Indicator) -> Predicate | None:
        """Its own or imported predicate."""
        return (self.provider(key) if key in self.imports else self).owned.get(key)

    def provider(self, key: Indicator) -> "Module":
        """The module that this name is imported from in the end, or else this one."""
        module, passed = self, set()
        # Two modules may export a name to each other without either defining it.
        while key not in module.owned and key in module.imports and module.name not in passed:
            passed.add(module.name)
            module = module.imports[key].module
        return module

    def placeholder(self, key: Indicator) -> Predicate:
        """The predicate that is, or would be, its own. Compiled code may already call it."""
        if key not in self._placeholders:
            self._arities.add(key[1])
            holds_data = key in self.data_predicates
            self._placeholders[key] = Predicate(*key, self, holds_data=holds_data)
            if holds_data:
                self.owned[key] = self._placeholders[key]
        return self._placeholders[key]

    def keys_named(self, name: str) -> list[Indicator]:
        """Of its own predicates and its imports."""
        own = [(name, arity) for arity in sorted(self._arities) if (name, arity) in self.owned]
        return own + [key for key in self.imports if key[0] == name]

    def inherits_from(self, other: "Module") -> bool:
        return self is other or (self.parent is not None and self.parent.inherits_from(other))

    def predicates(self) -> list[Predicate]:
        """Those that it defines."""
        return [each for each in self.owned.values() if each.defined]


class SystemModule(Module):
    """The whole library, whose files share their private predicates. Each loads on first use."""

    def __init__(self, library: Library, link: Link) -> None:
        super().__init__("system", link, None)
        self.library = library
        self._visible: set[Indicator] = set()

    def __missing__(self, key: Indicator) -> Predicate:
        predicate = Predicate(*key, self, self.library.builtin(key))
        if signature := self.library.signature(key):
            predicate.meta_arguments = signature.goal_positions
        if not predicate.builtin:
            for term in self.library.clauses_of(key):
                head, body = split_clause(term)
                predicate.clauses.add(Clause(parts(head), as_body(body), ground=False))
                predicate.defined = True
        self[key] = self.owned[key] = predicate
        return predicate

    def find(self, key: Indicator) -> Predicate:
        return self[key]

    def visible(self, key: Indicator) -> Predicate | None:
        if key not in self._visible:
            if self.missing_import(key) or not self.library.exports(key):
                return None
            self._visible.add(key)
        return self[key]

    def missing_import(self, key: Indicator) -> str | None:
        """The library that a program has yet to import before it can call this."""
        wanted = self.library.imports_for(key)
        return wanted[0] if wanted and self.libraries.isdisjoint(wanted) else None


class _Visit(Scope):
    """The scope of a transparent predicate for one caller: its names, and the caller's goals."""

    def __init__(self, home: Scope, caller: Module) -> None:
        super().__init__(home.name, home.link)
        self._home, self._caller = home, caller

    def __missing__(self, key: Indicator) -> Predicate:
        predicate = self._home[key]
        if isinstance(predicate, Relay):
            # Negation is part of the clause, as a conjunction is.
            return predicate if key == ("\\+", 1) else Relay(predicate.target, self._caller)
        if predicate.meta_arguments:
            return Relay(predicate, self._caller)
        if predicate.is_transparent and not predicate.dynamic:
            predicate = self[key] = self.twin_of(predicate)
        return predicate

    def twin_of(self, predicate: Predicate) -> Predicate:
        scope = self if predicate.scope is self._home else _Visit(predicate.scope, self._caller)
        twin = Predicate(*predicate.key, scope)
        for each in predicate.clauses:
            twin.clauses.add(Clause(each.head, each.body, each.is_ground_fact))
        twin.defined, twin.is_transparent = predicate.defined, True
        return twin


class Inherited(Predicate):
    """Calls a parent's dynamic predicate, and imports it, as SWI-Prolog does.

    From then on the module's assert and retract change that predicate, and not one of its own.
    """

    __slots__ = ("_heir", "target")

    def __init__(self, target: Predicate, heir: Module) -> None:
        self.target, self._heir = target, heir
        super().__init__(target.name, target.arity, target.scope)
        self.clauses, self.defined, self.dynamic = target.clauses, True, True

    def unlink(self) -> None:
        self.entry = self._enter

    def import_target(self, m: Any) -> None:
        heir, key = self._heir, self.key
        if key not in heir.imports and key not in heir.owned:
            owner = m.engine.database.module(self.scope.name)
            heir.imports[key], heir[key] = Import(owner, is_explicit=False), self.target

    def _enter(self, step: Compound, m: Any) -> Compound | None:
        self.import_target(m)
        return self.target.entry(step, m)


class Relay(Predicate):
    """Calls a predicate that takes goals, with the caller's module added to each."""

    __slots__ = ("caller", "target")

    def __init__(self, target: Predicate, caller: Module) -> None:
        self.target, self.caller = target, caller
        super().__init__(target.name, target.arity, target.scope, target.builtin)
        self.defined = True

    def unlink(self) -> None:
        self.entry = self._enter

    def qualified(self, goal: Compound) -> list[Term]:
        """A copy of a goal, or of the step that calls it."""
        items = list(goal)
        for position in self.target.meta_arguments:
            arg = items[position]
            while type(arg) is Var and arg.ref is not None:
                arg = arg.ref
            if type(arg) is not tuple or arg[0] != ":" or len(arg) != 3:
                items[position] = (":", self.caller.name, arg)
        return items

    def _enter(self, step: Compound, m: Any) -> Compound:
        if self.name in CONNECTIVES:
            # `M:(If -> Then) ; M:Else` would be no if-then-else.
            goal = (self.name, *step[1:-1])
            return (self.caller[":", 2].entry, self.caller.name, goal, step[-1])
        items = self.qualified(step)
        items[0] = self.target.entry
        return tuple(items)
