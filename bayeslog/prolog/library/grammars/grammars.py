"""Grammar rules and term expansion."""

from bayeslog.prolog.database.bodies import CONNECTIVES, unqualified
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.loader.expansion import expand, expand_goal
from bayeslog.prolog.loader.grammar_rules import translate_body, translate_rule
from bayeslog.prolog.loader.source_module import SourceModule
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import instantiation_error, type_error
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, is_callable, is_compound, parts


def _as_call(body: Term, *lists: Term) -> Term:
    """phrase/2,3 of a single nonterminal, with its goal where the compiler can see it."""
    if not is_callable(body) or parts(body)[0] in (":", "call"):
        return None
    items, rest, *_ = *lists, NIL
    goal = translate_body(body, items, rest)
    if goal[0] != parts(body)[0] or goal[0] in CONNECTIVES:
        return None
    return (",", (":", "system", ("$phrase_lists", *lists)), goal)


@builtin("$phrase_lists(?List) is det", pure=True)
@builtin("$phrase_lists(?List, ?Rest) is det", pure=True)
def check_lists(m: Machine, *lists: Term) -> None:
    for given in lists:
        if type(given) is not Var and given != NIL and not is_compound(given, CONS, 2):
            error = type_error("list", given)
            error.name_culprit("phrase", 1 + len(lists))
            raise error


@builtin("phrase(:Body, ?List) is nondet", iso=True, expansion=_as_call)
@builtin("phrase(:Body, ?List, ?Rest) is nondet", iso=True, expansion=_as_call)
def phrase(m: Machine, body: Term, items: Term, *rest: Term, then: Step) -> Step:
    """True if the grammar body describes List, or its front with Rest left over.

    ?- phrase(([hello], [Who]), [hello, ann]).
    Who = ann
    """
    if type(unqualified(body)) is Var:
        raise instantiation_error()
    check_lists(m, items, *rest)
    return call(m, translate_body(body, items, rest[0] if rest else NIL), then)


@builtin("dcg_translate_rule(+Rule, -Clause) is semidet")
def dcg_translate_rule(m: Machine, rule: Term, clause: Term) -> bool:
    """Clause is what the grammar rule loads as.

    ?- dcg_translate_rule((hi --> [hello]), _Clause), assertz(_Clause), phrase(hi, Words).
    Words = [hello]
    """
    return is_compound(rule, "-->", 2) and m.unify(clause, translate_rule(rule, is_stored=False))


@builtin("expand_term(+Term, -Expanded) is det")
def expand_term(m: Machine, term: Term, expanded: Term) -> bool:
    """Expanded is what Term loads as, after term_expansion/2, `-->` and goal_expansion/2.

    ?- expand_term(likes(ann, tea), Clause).
    Clause = likes(ann, tea)
    """
    return m.unify(
        expanded, expand(m.engine, m.engine.part(SourceModule).module, term, is_stored=False)
    )


@builtin("expand_goal(+Goal, -Expanded) is det")
def expand_one_goal(m: Machine, goal: Term, expanded: Term) -> bool:
    """Expanded is what Goal loads as in a rule, after your goal_expansion/2.

    ?- assertz(goal_expansion(hi, writeln(hello))), expand_goal((hi, hi), Goal).
    Goal = (writeln(hello), writeln(hello))
    """
    return m.unify(expanded, expand_goal(m.engine, m.engine.part(SourceModule).module, goal))
