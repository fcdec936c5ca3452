"""The module that clauses are being loaded into, whose operators hold for reading."""

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.database.modules import Module, OperatorDefinition
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.terms.errors import expected, instantiation_error, type_error
from bayeslog.prolog.terms.types import NIL, Term, Var, deref, split_list


class SourceModule:
    """Get a session's with `engine.part(SourceModule)`.

    `engine.operators` are those of `user`, which every module inherits and all writing uses.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._reader_of_user = engine.reader
        self.module = engine.database.user

    def enter(self, module: Module) -> None:
        engine = self._engine
        self.module, engine.reader = module, self._reader_of_user
        if module is not engine.database.user:
            engine.reader = Reader(engine.operators.copy(), engine.flags)
            self._declare_operators_of(module)

    def qualified(self, goal: Term) -> Term:
        """The goal as a directive runs it."""
        is_user = self.module is self._engine.database.user
        return goal if is_user else (":", self.module.name, goal)

    def define_operator(self, module: Module, definition: OperatorDefinition) -> None:
        engine = self._engine
        if module.name in ("user", "system"):
            engine.operators.define(*definition)
        else:
            # The first refuses a wrong definition before it is kept.
            engine.operators.copy().define(*definition)
            module.operators.append(definition)
        if self.module is not engine.database.user:
            self.enter(self.module)

    def _declare_operators_of(self, module: Module) -> None:
        if module.parent:
            self._declare_operators_of(module.parent)
        for definition in module.operators:
            self._engine.reader.operators.define(*definition)


class Prompt:
    """What the built-ins know of the toplevel. Get a session's with `engine.part(Prompt)`."""

    def __init__(self, _: Engine) -> None:
        # The name of the module that queries are typed into.
        self.module = "user"
        # Whether the answer to the latest query is shown, as it is not for `-g`.
        self.shows_answer = False


def operator_definitions(priority: Term, kind: Term, names: Term) -> list[OperatorDefinition]:
    """What the arguments of op/3 define."""
    priority, kind, names = deref(priority), deref(kind), deref(names)
    if type(priority) is not int:
        raise expected("integer", priority)
    items, end = ([names], NIL) if type(names) is str and names != NIL else split_list(names)
    if type(end) is Var:
        raise instantiation_error()
    if end != NIL:
        raise type_error("list", names)
    items = [unqualified(each) for each in items]
    for atom in (kind, *items):
        if type(atom) is not str:
            raise expected("atom", atom)
    return [OperatorDefinition(priority, kind, name) for name in items]
