"""Models of example/3 that follow assert and retract, so that a question never scans the rows."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, Self

from bayeslog.data.schema import Pair, Row
from bayeslog.files import InputError
from bayeslog.lab.facts.declarations import Census, Declarations, Layout, attribute_order
from bayeslog.lab.hooks import EXAMPLE, LabHooks
from bayeslog.lab.learning import Example, Keys, as_learnt, learnt
from bayeslog.lab.roles import with_declared_roles
from bayeslog.lab.symbols import is_open, number_of, paired, row_of, symbol_of
from bayeslog.models.estimators import LAB, Estimator
from bayeslog.models.model import Model
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.packing import PackedFact
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Var, fresh

_MOST_SAMPLED = 2000
_MOST_MODELS = 6


class _Counting(NamedTuple):
    """All that a model's counts depend on. Estimators that differ in other ways share a model."""

    estimator: Estimator
    measurements: Keys
    bags: Keys
    order: Layout

    @classmethod
    def of(cls, estimator: Estimator, measurements: Keys, bags: Keys, order: Layout) -> Self:
        unsmoothed = estimator._replace(name="", alpha=0, m=0, auto=False, priors=None)
        undecided = unsmoothed._replace(positive=None, threshold=None, costs=None)
        return cls(undecided, measurements, bags, order)


class Tally:
    """Each model is built on first use. A row whose class is unbound is not counted.

    The fact that was retracted last stays in the models until something else happens. To ask about
    that very row is to leave it out: it is not learnt from, but its values and class are still the
    file's, as they are for `loo`. If it is then asserted again, nothing has changed.
    """

    def __init__(self, engine: Engine, retracted: Clause | None) -> None:
        self._engine = engine
        self._hooks = engine.part(LabHooks)
        self._predicate = engine.database.user[EXAMPLE]
        self.declared = Declarations()
        self._forget_models()
        self._note_retracted(retracted)
        self._predicate.clauses.followers.append(self)

    def _forget_models(self) -> None:
        self._models: dict[_Counting, Model] = {}
        self._chosen: dict[Estimator, Model] = {}
        self._leaving_out: list[Model] = []
        self._census: Census | None = None
        # For what others derive from `every_example`. It is emptied when those change.
        self.cache: dict[Hashable, Any] = {}

    def _note_retracted(self, clause: Clause | None) -> None:
        # It is read at once, as the program is now free to change its terms.
        self._retracted_clause, self.left_out = clause, clause and self._example(clause)

    def follow_source(self) -> None:
        """Take up what the file of the rows declares."""
        declared = self._hooks.declarations(self._predicate.source)
        if declared is not self.declared:
            self._forget_models()
            self.declared = declared
            self._note_retracted(self._retracted_clause)

    def spelt(self, row: list[Pair]) -> list[Pair]:
        """A row as the models spell its values."""
        self.follow_source()
        return self.declared.canonical(row)

    def model(self, estimator: Estimator, row: Row | None = None) -> Model:
        """The model to ask about a `row` that is `spelt`, or about the classes alone."""
        if row is None:
            self.follow_source()
        if self.declared.texts or self.declared.weight is not None:
            estimator = with_declared_roles(estimator, self.declared)
        try:
            if self.left_out and row is not None and row != self.left_out[1]:
                self.settle()
            model = self._chosen.get(estimator) or self._choose(estimator)
            model.estimator = estimator
            if self.left_out and model not in self._leaving_out:
                self._leaving_out.append(model)
                model.hold_out(*as_learnt(self.left_out, estimator))
        except BaseException:  # Ctrl-C may have left a row half counted.
            self._forget_models()
            raise
        return model

    def sample(self) -> Model:
        """The lab's model of an even sample of the facts. It runs no rules."""
        clauses = self._predicate.clauses
        sample = list(islice(clauses, 0, None, len(clauses) // _MOST_SAMPLED + 1))
        return learnt(partial(self._examples, sample), LAB, Declarations())

    def measurements(self, estimator: Estimator) -> Keys:
        """The lab's rule takes only a file's word for it; the others also judge the numbers."""
        self.follow_source()
        if estimator.is_lab and not self.declared.numeric:
            return frozenset()
        measured = self._counted().measurements(self.declared, guess=not estimator.is_lab)
        return measured - {*estimator.text, estimator.weight}

    def _counted(self) -> Census:
        census = self._census
        if census is None:
            census = Census()
            census.add_all(row for _, row in self.every_example())
            self._census = census if _has_only_facts(self._predicate.clauses) else None
        return census

    def _choose(self, estimator: Estimator) -> Model:
        measured = frozenset() if estimator.numbers == "symbols" else self.measurements(estimator)
        bags = frozenset(() if estimator.is_lab else self._counted().repeated)
        # A tree starts at the first attribute, and their order settles its ties.
        order = attribute_order(self._counted().layouts) if estimator.has_pairs else ()
        counting = _Counting.of(estimator, measured, bags, order)
        if (model := self._models.get(counting)) is None:
            model = learnt(self.every_example, estimator, self.declared, measured, bags, order)
            # What a rule yields can change at any time, so its model is not kept.
            if not _has_only_facts(self._predicate.clauses):
                self._forget_models()
                return model
            if len(self._models) >= _MOST_MODELS:
                self._forget_models()
            self._models[counting] = model
        self._chosen[estimator] = model
        return model

    def every_example(self) -> Iterator[Example]:
        """With the row that is being left out."""
        retracted = [self.left_out] if self.left_out else []
        return chain(retracted, self._examples(clauses_of(self._engine, EXAMPLE[0])))

    def _examples(self, clauses: Iterable[Clause]) -> Iterator[Example]:
        return filter(None, map(self._example, clauses))

    def _example(self, clause: Clause) -> Example | None:
        if type(clause) is PackedFact:
            label, row = clause.front[2], paired(clause.attributes, clause.values)
        elif clause.body == "true":
            label, row = clause.head[2], row_of(clause.head[3])
        else:
            return None
        return None if type(label) is Var else (symbol_of(label), self.declared.canonical(row))

    # Following the clauses

    def added(self, clause: Clause) -> None:
        if clause.body != "true" or not (self._models or self._census):
            self.lost_track()
        elif example := self._example(clause):
            if example == self.left_out:
                self._put_back(example)
            else:
                self.settle()
                self._change(example, 1)

    def erased(self, clause: Clause) -> None:
        if clause.body != "true":
            self.lost_track()
        elif example := self._example(clause):
            if self.left_out:
                self.settle()
            self._retracted_clause, self.left_out = clause, example

    def lost_track(self) -> None:
        self._retracted_clause = self.left_out = None
        if self._models or self._census or self._leaving_out:
            self._forget_models()

    def settle(self) -> None:
        """Take the fact that was retracted last as gone for good."""
        if example := self.left_out:
            self._put_back(example)
            self._change(example, -1)

    def _put_back(self, example: Example) -> None:
        while self._leaving_out:
            model = self._leaving_out.pop()
            model.hold_out(*as_learnt(example, model.estimator), sign=-1)
        self._retracted_clause = self.left_out = None

    def _change(self, example: Example, count: int) -> None:
        if self._census:
            self._census.add(example[1], count)
        self._chosen.clear()
        self.cache.clear()
        for counting, model in list(self._models.items()):
            measured = counting.measurements
            if measured and any(_is_word(pair) for pair in example[1] if pair[0] in measured):
                del self._models[counting]
                continue
            try:
                label, row, weight = as_learnt(example, model.estimator)
            except InputError:  # The next question that needs the weights will say so.
                del self._models[counting]
            else:
                model.add(label, row, count * weight)


def facts_of(engine: Engine, name: str) -> Iterator[Compound]:
    """Each solution of `name(N, Class, Pairs)`, to be read and not unified."""
    return (clause.head for clause in clauses_of(engine, name))


def clauses_of(engine: Engine, name: str) -> Iterator[Clause]:
    """As `facts_of`, with each in a clause."""
    clauses = engine.database.user[name, 3].clauses
    if _has_only_facts(clauses):
        return iter(clauses)
    goal = (name, fresh(), fresh(), fresh())
    return iter([Clause(copy(goal), "true", ground=False) for _ in solutions(engine, goal)])


def _has_only_facts(clauses: Iterable[Clause]) -> bool:
    return all(clause.body == "true" for clause in clauses)


def _is_word(pair: Pair) -> bool:
    return number_of(pair[1]) is None and not is_open(pair)
