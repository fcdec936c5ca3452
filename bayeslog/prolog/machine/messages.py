"""Errors in plain words."""

from typing import Final

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.suggestions import advice_on_unknown
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import CONS, PrologString, Term, Var, deref, is_compound

_LONGEST_QUOTE: Final = 200
_LONGEST_MESSAGE: Final = 1500

_KINDS: Final = {
    "atomic": "an atom, string or number",
    "bool": "true or false",
    "boolean": "true or false",
    "btree": "an assoc",
    "callable": "a goal",
    "compound": "a compound term",
    "consistent_labeling_options": "at most one labeling option of each kind",
    "evaluable": "a number or an arithmetic function",
    "in_byte": "a byte",
    "in_character": "a character",
    "nonneg": "an integer that is not negative",
    "not_less_than_zero": "a number that is not negative",
    "operator_priority": "a priority from 0 to 1200",
    "operator_specifier": "one of xfx, xfy, yfx, fx, fy, xf and yf",
    "pair": "a pair Key-Value",
    "predicate_indicator": "Name/Arity",
    "source_sink": "a file name",
    "stream_or_alias": "a stream",
    "text": "text",
    "unique_key_pairs": "pairs whose keys all differ",
}
_NOUNS: Final = {
    "private_procedure": "the built-in predicate",
    "procedure": "the predicate",
    "source_sink": "the file",
    "static_procedure": "the predicate",
}
_VERBS: Final = {"access": "look inside", "input": "read from", "output": "write to"}
# Nobody means to define these.
_SLIPS: Final[dict[object, str]] = {
    (",", 2): "this clause is goals with no head; look for a full stop just above that should be a"
    " comma, or a comma that should be :- or a full stop",
    (":", 2): "this clause has : where a rule has :-, which is written without a space",
}
_ASSERTS_WITH_REFERENCE: Final = (("assert", 2), ("asserta", 2), ("assertz", 2))
_EVALUATIONS: Final = {
    "float_overflow": "the result is too large for a float",
    "int_overflow": "the result is too large",
    "undefined": "the result is undefined",
    "underflow": "the result is too small for a float",
    "zero_divisor": "division by zero",
}


def show(engine: Engine, term: Term) -> str:
    """A term as a message quotes it: cut short if it is long, and with `_` for each variable."""
    try:
        text = format_term(
            term,
            engine.operators,
            quoted=True,
            numbervars=True,
            max_depth=12,
            variable_names=dict.fromkeys(variables(term), "_"),
        )
    except (Thrown, MemoryError):
        return "a very large term"
    return shortened(text, _LONGEST_QUOTE)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}..."


def describe(engine: Engine, ball: Term) -> str:
    """What an uncaught exception means, and what to do about it."""
    ball = deref(ball)
    if type(ball) is str and ball == "time_limit_exceeded":
        return "the time limit ran out"
    if not is_compound(ball, "error", 2):
        return f"nothing caught the exception {show(engine, ball)}"
    formal, (culprit, advice) = _shallow(ball[1]), _context(ball[2])
    problem, own_advice = _problem(engine, formal)
    if problem in _SLIPS.values():
        advice = ""
    elif advice and formal == "unusable_data":
        problem, advice = advice, ""
    elif advice and formal == "instantiation_error":
        problem, advice = f"instantiation error: {advice}", ""
    if culprit in _ASSERTS_WITH_REFERENCE and is_compound(formal, "uninstantiation_error", 1):
        advice = "a rule with several goals needs double brackets, as in assert((a :- b, c))"
    if culprit == (CONS, 2):
        culprit = ("consult", 1)
    if culprit and not problem.startswith(("unknown predicate", "there is no file")):
        problem = f"{indicator_text(*culprit)}: {problem}"
    return shortened("; ".join(filter(None, (problem, advice or own_advice))), _LONGEST_MESSAGE)


def _shallow(term: Term) -> Term:
    """A term whose own arguments are dereferenced, so that patterns can match it."""
    term = deref(term)
    return tuple(map(deref, term)) if type(term) is tuple else term


def _text(term: Term) -> str:
    return term.text if type(term) is PrologString else term if type(term) is str else ""


def _indicator(term: Term) -> tuple[str, int] | None:
    term = deref(term)
    match _shallow(term[2] if is_compound(term, ":", 2) else term):
        case ("/", str(name), int(arity)) if 0 <= arity < 1 << 32:
            return name, arity
    return None


def _context(term: Term) -> tuple[tuple[str, int] | None, str]:
    """The predicate that raised an error, unless it is an internal one, and its advice."""
    match _shallow(term):
        case ("context", raiser, advice):
            culprit = _indicator(raiser)
            return (None if culprit and culprit[0].startswith("$") else culprit), _text(advice)
        case PrologString() | str() as advice:
            return None, _text(advice)
    return _indicator(term), ""


def _problem(engine: Engine, formal: Term) -> tuple[str, str]:
    """What went wrong, and the advice for when the error brings none."""

    def words(kind: Term) -> str:
        return kind.replace("_", " ") if type(kind) is str else show(engine, kind)

    match formal:
        case "instantiation_error":
            return "instantiation error: a variable has no value yet", ""
        case ("uninstantiation_error", found):
            return f"expected an unbound variable, but found {show(engine, found)}", ""
        case ("type_error", "evaluable", found) if key := _indicator(found):
            if key[1]:
                return f"type error: {indicator_text(*key)} is not an arithmetic function", ""
            return f"type error: {show(engine, key[0])} is not a number", ""
        case ("type_error" | "domain_error" as error, kind, found):
            wanted = (type(kind) is str and _KINDS.get(kind)) or _with_article(words(kind))
            given = "an unbound variable" if type(found) is Var else show(engine, found)
            return f"{words(error)}: expected {wanted}, but found {given}", ""
        case ("existence_error", "procedure", found) if key := _indicator(found):
            module = deref(found[1]) if is_compound(found, ":", 2) else "user"
            prefix = "" if module == "user" else f"{show(engine, module)}:"
            advice = advice_on_unknown(engine, key, module)
            return f"unknown predicate {prefix}{indicator_text(*key)}", advice
        case ("existence_error", "matching_rule", goal):
            return f"no => rule matches {show(engine, goal)}", ""
        case ("existence_error", "source_sink", ("library", name)):
            return f"library({show(engine, name)}) is missing", ""
        case ("existence_error", "source_sink", found):
            return f"there is no file {show(engine, found)}", ""
        case ("existence_error", "class", _):
            return "unknown class", ""
        case ("existence_error", "examples", found):
            return f"there are no {show(engine, found)} facts", ""
        case ("existence_error", kind, found):
            return f"there is no {words(kind)} {show(engine, found)}", ""
        case ("existence_error", kind, found, place):
            return f"there is no {words(kind)} {show(engine, found)} in {show(engine, place)}", ""
        case ("permission_error", _, "past_end_of_stream", stream):
            return f"no permission to read past the end of {show(engine, stream)}", ""
        case ("permission_error", "modify", _, found) if slip := _SLIPS.get(_indicator(found)):
            return slip, ""
        case ("permission_error", str(action), str(kind), found):
            verb, noun = _VERBS.get(action, words(action)), _NOUNS.get(kind, f"the {words(kind)}")
            key = _indicator(found)
            name = indicator_text(*key) if key else show(engine, found)
            return f"no permission to {verb} {noun} {name}", ""
        case ("representation_error", "acyclic_term"):
            return "cannot handle a cyclic term", ""
        case ("representation_error", limit):
            return f"representation error: a value is past the limit `{words(limit)}`", ""
        case ("evaluation_error", str(kind)):
            return f"arithmetic error: {_EVALUATIONS.get(kind, words(kind))}", ""
        case ("resource_error", "memory"):
            return "resource error: out of memory", ""
        case ("resource_error", resource):
            return f"resource error: past the limit on {words(resource)}", ""
        case ("syntax_error", cause):
            text = _text(cause)
            return f"syntax error: {text if ' ' in text else words(cause)}", ""
        case ("io_error", str(action), _):
            return f"could not {action}", ""
        case ("format", message) if _text(message):
            return _text(message), ""
        case ("format_argument_type", _, found):
            return f"cannot print {show(engine, found)}", ""
        case ("occurs_check", _, term):
            return (
                f"occurs check: a variable would be bound to {show(engine, term)}, which holds it",
                "",
            )
        case ("assertion_error", _, goal):
            return f"the assertion {show(engine, unqualified(goal))} is false", ""
        case "system_error" | ("system_error", _):
            return "the operating system reported an error", ""
    return f"nothing caught the error {show(engine, formal)}", ""


def _with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(tuple('aeio')) else 'a'} {noun}"
