"""What has been loaded, and what is being."""

from collections.abc import Iterator
from pathlib import Path

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_head
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, make_list


@builtin("source_file(?File) is nondet")
def source_file(m: Machine, file: Term) -> list[Compound]:
    """True if File has been loaded.

    ?- [loandata], source_file(_).
    Yes
    """
    return [(str(path),) for path in m.engine.part(Loader).loaded]


@builtin("source_file(:Head, ?File) is nondet")
def source_of(m: Machine, head: Term, file: Term) -> Iterator[Compound]:
    """True if the predicate was loaded from File.

    ?- [loandata], source_file(example(_, _, _), _File), file_base_name(_File, Name).
    Name = 'loandata.pl'
    """
    module, plain = m.engine.database.strip(head)
    if type(plain) is not Var:
        name, *args = to_head(plain)
        if source := module.find((name, len(args))).source:
            yield head, source
        return
    for each in module.predicates():
        general = (each.name, *(fresh() for _ in range(each.arity))) if each.arity else each.name
        if each.source:
            yield general if plain is head else (":", module.name, general), each.source


@builtin("source_location(-File, -Line) is semidet")
def source_location(m: Machine, file: Term, line: Term) -> bool:
    """In a directive or term_expansion/2: the place of the clause that is being loaded.

    ?- source_location(_, _).
    No
    """
    active = m.engine.part(Loader).active
    return bool(active) and m.unify(file, active[-1].file) and m.unify(line, active[-1].line)


@builtin("prolog_load_context(?Key, ?Value) is nondet")
def prolog_load_context(m: Machine, key: Term, value: Term) -> Iterator[Compound]:
    """In a directive: the `source`, `file`, `directory`, `module`, `term` or `variable_names` that
    is being loaded.

    ?- prolog_load_context(file, _).
    No
    """
    loader = m.engine.part(Loader)
    yield "module", loader.module.name
    for loading in loader.active[-1:]:
        yield from (("source", loading.source), ("file", loading.file), ("dialect", "swi"))
        yield "directory", str(Path(loading.file).parent)
        if parsed := loading.parsed:
            yield "term", parsed.term
            yield "variable_names", make_list([("=", *each) for each in parsed.variables.items()])


@builtin("compile_aux_clauses(+Clauses) is semidet")
def compile_aux_clauses(m: Machine, clauses: Items) -> bool:
    """While a file is loading: adds these clauses to it. This is for goal_expansion/2.

    ?- compile_aux_clauses([helper(1)]).
    No
    """
    active = m.engine.part(Loader).active
    for clause in clauses if active else ():
        active[-1].take_expanded(clause)
    return bool(active)
