"""Showing clauses as they would be written in a program."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import to_indicator
from bayeslog.prolog.library.io.writing import variable_names
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.programs.declarations import to_specs
from bayeslog.prolog.library.stream_arguments import (
    CURRENT,
    TextOutput,
    stream_builtin,
    to_text_output,
)
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.source_module import Prompt
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step
from bayeslog.prolog.streams.output_stream import OutputStream
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY
from bayeslog.prolog.syntax.portray import portray_clause
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import NIL, Compound, Term, Var, deref, indicator, is_compound
from bayeslog.prolog.terms.unify import can_unify


@stream_builtin("portray_clause(+Stream, ?Clause) is det")
def portray(m: Machine, stream: TextOutput, clause: Term) -> None:
    """Writes Clause laid out as in a program, so that it can be read back.

    ?- portray_clause((grandparent(_X, _Z) :- parent(_X, _Y), parent(_Y, _Z))).
    grandparent(A, B) :-
        parent(A, C),
        parent(C, B).
    """
    portray_with_options(m, stream, clause, NIL)


@builtin("portray_clause(+Stream, ?Clause, +Options) is det")
def portray_with_options(m: Machine, stream: TextOutput, clause: Term, options: Term) -> None:
    """Like portray_clause/2. The option variable_names(Pairs) says what to call the variables.

    ?- portray_clause(user_output, same(_X, _X), [variable_names(['Item' = _X])]).
    same(Item, Item).
    """
    names = variable_names(Options(options, "write_option"))
    stream.write(portray_clause(clause, m.engine.operators, names, numbervars=True))


@builtin("listing is det")
@builtin("listing(:What) is det")
def listing(m: Machine, what: Term = None, *, then: Step) -> Step:
    """Shows the clauses of a Name or Name/Arity, those whose heads match a term, or a list of
    these, or your whole program.

    ?- assertz(likes(sam, tea)), with_output_to(string(S), listing(likes)).
    S = ":- dynamic likes/2.\\n\\nlikes(sam, tea).\\n\\n"
    """
    stream = to_text_output(m, CURRENT)
    own = m.engine.database.user.predicates()
    wanted = [(each, None) for each in own] if what is None else _named(m, what)
    is_typed = m.engine.part(Prompt).shows_answer and not m.engine.part(Loader).active
    is_last_goal = then is SOLVED and is_typed
    for predicate, head in wanted:
        _list(m, predicate, head, stream)
        # As in the lab, the answer follows straight after clauses that have no heading.
        ends_query = is_last_goal and predicate is wanted[-1][0] and stream.standard
        if not ends_query or _declarations(predicate):
            stream.write("\n")
    return then


def _named(m: Machine, what: Term) -> list[tuple[Predicate, Compound | None]]:
    """The predicates to list, each with the head that its clauses must match, if one is given."""
    named: list[tuple[Predicate, Compound | None]] = []
    for module, item in to_specs(m, what):
        head = item if type(item) is tuple and item[0] not in ("/", "//") else None
        pattern = indicator(head[0], len(head) - 1) if head else item
        named += [(each, head) for each in _matching(m, module, pattern)]
    return named


def _matching(m: Machine, module: Module, pattern: Term) -> list[Predicate]:
    """The module's predicates that fit, or else those of other modules, or of the library."""
    database = m.engine.database
    if type(pattern) is Var and module is not database.user:
        return module.predicates()
    name, arity = _name_and_arity(pattern)

    def fits(key: tuple[str, int]) -> bool:
        return name in (None, key[0]) and arity in (None, key[1])

    own = [each for each in module.predicates() if fits(each.key)]
    if name is None:
        return own
    found = (
        own
        or [each for each in database.own_predicates() if fits(each.key)]
        or [database.library[key] for key in database.source.exported() if fits(key)]
    )
    if not found:
        raise existence_error("procedure", pattern, "there is nothing of that name to list")
    return sorted(found, key=lambda each: each.arity)


def _name_and_arity(pattern: Term) -> tuple[str | None, int | None]:
    """None stands for any."""
    if type(pattern) is str:
        return pattern, None
    if not is_compound(pattern, "/", 2) and not is_compound(pattern, "//", 2):
        return to_indicator(pattern)
    any_name, any_arity = (type(deref(part)) is Var for part in pattern[1:])
    filled = (pattern[0], "" if any_name else pattern[1], 0 if any_arity else pattern[2])
    name, arity = to_indicator(filled)
    return None if any_name else name, None if any_arity else arity


def _declarations(predicate: Predicate) -> list[str]:
    return ["dynamic"] * predicate.dynamic + ["multifile"] * predicate.multifile


def _list(m: Machine, predicate: Predicate, head: Compound | None, stream: OutputStream) -> None:
    operators = m.engine.operators
    name = format_term(predicate.indicator, operators, quoted=True, priority=ARGUMENT_PRIORITY)
    if predicate.builtin:
        stream.write(f"% {name} is built in.\n")
    if declarations := _declarations(predicate):
        stream.write("".join(f":- {word} {name}.\n" for word in declarations) + "\n")
    for clause in predicate.clauses:
        if (listed := clause.as_listed()) and (head is None or can_unify(head, copy(clause.head))):
            stream.write(portray_clause(listed[0], operators, listed[1]))
        m.engine.limits.check()
