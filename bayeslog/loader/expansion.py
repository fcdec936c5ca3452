"""What a term that was read stands for."""

from bayeslog.engine.engine import Engine
from bayeslog.engine.queries import solutions
from bayeslog.loader.grammar_rules import translate_rule
from bayeslog.terms.traverse import copy
from bayeslog.terms.types import NIL, Term, fresh, is_compound, make_list, split_list


def expand(engine: Engine, term: Term) -> Term:
    """A clause or a list of them, after the user's term_expansion/2 and translating `-->`."""
    if engine.database.user["term_expansion", 2].defined:
        result = fresh()
        for _ in solutions(engine, ("term_expansion", term, result)):
            term = copy(result)
            items, end = split_list(term)
            if end == NIL:
                return make_list(map(_translated, items))
            break
    return _translated(term)


def _translated(term: Term) -> Term:
    return translate_rule(term) if is_compound(term, "-->", 2) else term
