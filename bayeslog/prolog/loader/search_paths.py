"""The folders that an alias stands for, as in `library(utils)` or `data('iris.pl')`."""

from bayeslog.prolog.loader.paths import file_name
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Term, fresh


def is_aliased(spec: Term) -> bool:
    return type(spec) is tuple and len(spec) == 2


def names_for(engine: Engine, spec: Term, passed: tuple[str, ...] = ()) -> list[str]:
    """The file names that a dereferenced term may mean, by the user's file_search_path/2."""
    if not is_aliased(spec):
        return [file_name(spec)]
    alias, name, folder = spec[0], file_name(spec[1]), fresh()
    goals: list[Term] = [("file_search_path", alias, folder)]
    goals += [("library_directory", folder)] * (alias == "library")
    folders = [
        copy(folder)
        for goal in goals
        if alias not in passed and engine.database.user[goal[0], len(goal) - 1].defined
        for _ in solutions(engine, goal)
    ]
    paths = (path for each in folders for path in names_for(engine, each, (*passed, alias)))
    return [f"{path}/{name}" for path in paths]
