"""Notes on likely mistakes in a Naive Bayes query, each given once per query."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from bayeslog.data.schema import Pair, Row
from bayeslog.lab.symbols import is_open, row_of, term_of
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.messages import show
from bayeslog.prolog.terms.types import Term, Var, deref, is_compound, split_list

if TYPE_CHECKING:
    from bayeslog.models.model import Label, Model

_MOST_NOTES = 4
_MOST_KNOWN = 10_000
_OWN_PRIORS = (
    "the built-in predicates count their own priors and do not call your class_prob/2;"
    " to set them, use the option priors([Class=P, ...])"
)


class Advice:
    def __init__(self, engine: Engine, variables: Mapping[str, Var]) -> None:
        self._engine = engine
        self._variables = variables
        self._given: set[Hashable] = set()
        # A row that is left out for the moment is no reason to call its values unknown.
        self.left_out: Clause | None = None

    def on_row(self, model: Model, listed: Term, row: Row) -> None:
        """Note variables, and words that no example has, in a list that gave this row."""
        if len(self._given) >= _MOST_NOTES or all(
            not is_open(pair) and model.has_seen(pair) for pair in row
        ):
            return
        excused = set(row_of(self.left_out.head[3])) if self.left_out else ()
        given = zip(split_list(listed)[0], row_of(listed), strict=True)
        kept = ((item, pair) for item, pair in given if pair[0] != model.estimator.weight)
        for (item, as_given), pair in zip(kept, row, strict=True):
            if is_open(pair):
                self._on_variables(item)
            elif as_given not in excused and not model.has_seen(pair):
                self._once(pair, partial(self._unknown, model, pair, item))

    def on_own_priors(self) -> None:
        self._once("priors", lambda: _OWN_PRIORS)

    @property
    def minds_all_zero(self) -> bool:
        return "all zero" not in self._given

    def on_all_zero(self, winner: Label | None) -> None:
        def text() -> str:
            outcome = "none wins" if winner is None else f"the last one, {self._show(winner)}, wins"
            return f"a row has likelihood 0 in every class, so {outcome}; explain/1 shows why"

        self._once("all zero", text)

    def on_unknown_class(self, model: Model, label: Label) -> None:
        self._once((None, label), partial(self.no_such_class, model, label))

    def no_such_class(self, model: Model, label: Label) -> str:
        return f"no example has the class {self._show(label)}{self._hint(label, model.priors())}"

    def _on_variables(self, item: Term) -> None:
        parts = [deref(part) for part in (item[1:] if is_compound(item, "=", 2) else [item])]
        for name, var in self._variables.items():
            if name[0] != "_" and any(type(part) is Var and part is deref(var) for part in parts):
                self._once(name, partial(_about_variable, name))

    def _unknown(self, model: Model, pair: Pair, item: Term) -> str:
        attribute, value = pair
        if attribute not in model.conditionals:
            hint = self._hint(attribute, model.conditionals)
            return f"no example has the attribute {self._show(attribute)}{hint}"
        if type(term_of(value)) in (int, float):
            hint = "; for measurements, the option [estimator(laplace)] fits a normal curve"
        elif str(value).count(" ") > 1:
            hint = f"; the option [text({self._show(attribute)})] learns a text by its words"
        else:
            hint = self._hint(value, model.conditionals[attribute].alternatives(_MOST_KNOWN))
        return f"no example has {show(self._engine, item)}{hint}"

    def _hint(self, word: Hashable, known: Iterable[Hashable]) -> str:
        names = sorted(map(self._show, known))
        listed = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
        near = nearest(self._show(word), names)
        return f"; did you mean {near}? Known: {listed}" if near else f"; known: {listed}"

    def _show(self, symbol: Hashable) -> str:
        return show(self._engine, term_of(symbol))

    def _once(self, topic: Hashable, text: Callable[[], str]) -> None:
        if topic not in self._given and len(self._given) < _MOST_NOTES:
            self._given.add(topic)
            self._engine.note(text())


def _about_variable(name: str) -> str:
    return (
        f"{name} is a variable, as it starts with a capital letter, so it stands for any value;"
        f" for a word, write {name.lower()} or '{name}'"
    )


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that is most like this one, whatever their letter case and quotes."""
    from difflib import get_close_matches

    plain = {name.strip("'").lower(): name for name in known}
    matches = get_close_matches(word.strip("'").lower(), plain, n=1, cutoff=cutoff)
    return plain[matches[0]] if matches else None
