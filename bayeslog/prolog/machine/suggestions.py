"""What someone who calls an unknown predicate probably meant, or still has to do."""

from pathlib import PurePath
from typing import Final

from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.left_out import advice_on_lack
from bayeslog.prolog.syntax.quoting import indicator_text, quote_atom
from bayeslog.prolog.terms.types import Term

_MOST_SUGGESTED: Final = 3
_LONGEST_NAME: Final = 100

_KNOWN_CAUSES: Final = {
    ("^", 2): "Var^Goal has a meaning only as the whole goal of bagof/3, setof/3 or aggregate/3",
    ("main", 1): "the program defines neither main/0 nor main/1",
    (":-", 2): "a rule is not a goal; load it, or add it with assert/1",
    ("?-", 1): "leave out the ?-",
    ("load", 1): "to load a file, type ['file.pl'].",
    ("edit", 1): "change the file in your editor, save it, and type make. to load it again",
    ("fd_domain", 3): "that is GNU Prolog's; with library(clpfd), write Xs ins Low..High",
    ("domain", 3): "that is SICStus Prolog's; with library(clpfd), write Xs ins Low..High",
    ("fd_labeling", 1): "that is GNU Prolog's; library(clpfd) has label/1",
    ("fd_all_different", 1): "that is GNU Prolog's; library(clpfd) has all_different/1",
    ("protocol", 1): "to keep a log of a session, start bayeslog with --record FILE",
    ("exit", 0): "to leave, type halt.",
    ("quit", 0): "to leave, type halt.",
}


def advice_on_unknown(engine: Engine, key: Indicator, module_name: Term = "user") -> str:
    from difflib import get_close_matches

    name, arity = key
    system = engine.database.library
    module = engine.database.modules.get(module_name, engine.database.user)
    if advice := _advice_on_other_modules(engine, key, module):
        return advice
    hidden = {each for each in system.library.exported() if system.missing_import(each)}
    local = {each.key for one in (module, engine.database.user) for each in one.predicates()}
    visible = sorted((engine.database.visible() - hidden | local) - {key})
    own = {predicate.name for predicate in engine.database.own_predicates()}
    if name not in own:
        if cause := _KNOWN_CAUSES.get(key) or engine.hooks.advice_on_unknown.get(key):
            return cause
        if key in hidden:
            wanted = system.missing_import(key)
            return f"define it, or import it with :- use_module(library({wanted}))."
        if lack := advice_on_lack(name, arity):
            return lack
    if namesakes := [other for other in visible if other[0] == name]:
        return f"check the number of arguments: there is {_listed(namesakes, 'and')}"
    by_spelling = {other.lower(): other for other, _ in visible}
    close = get_close_matches(name[:_LONGEST_NAME].lower(), by_spelling, n=10, cutoff=0.72)
    near = [other for spelling in close for other in visible if other[0] == by_spelling[spelling]]
    likeliest = [other for other in near if other[1] == arity] or [
        other for other in near if other[0][:1] == name[:1]
    ]
    if likeliest:
        return f"did you mean {_listed(likeliest[:_MOST_SUGGESTED], 'or')}?"
    return "load the file that defines it, or add clauses with assert/1 or [user]."


def _advice_on_other_modules(engine: Engine, key: Indicator, caller: Module) -> str | None:
    for predicate in engine.database.own_predicates():
        owner = engine.database.modules[predicate.scope.name]
        if predicate.key != key or caller.inherits_from(owner):
            continue
        if key in owner.exports and owner.source:
            file = quote_atom(PurePath(owner.source).stem)
            return f"the module {owner.name} exports it, so add :- use_module({file})."
        call = f"{quote_atom(owner.name)}:{quote_atom(key[0])}{'(...)' * bool(key[1])}"
        return f"it is private to the module {owner.name}, so export it or call {call}"
    return None


def _listed(keys: list[Indicator], conjunction: str) -> str:
    *others, last = (indicator_text(*key) for key in keys)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
