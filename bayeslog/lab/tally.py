"""Models of example/3 that follow assert and retract, so that a question never scans the rows."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from bayeslog.data.schema import Attribute, Pair, Row, Schema
from bayeslog.files import InputError
from bayeslog.lab.facts.declarations import Census, Declarations
from bayeslog.lab.hooks import EXAMPLE, LabHooks
from bayeslog.lab.roles import as_modelled, weight_of, with_declared_roles
from bayeslog.lab.symbols import is_open, number_of, row_of, standard_order, symbol_of
from bayeslog.models.arithmetic import Weight
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import LAB, Estimator
from bayeslog.models.model import Label, Model
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh

Example: TypeAlias = tuple[Label, list[Pair]]
Keys: TypeAlias = frozenset[Hashable]

_ROWS_PER_BATCH = 2000
_MOST_MODELS = 6


class Tally:
    """Each model is built on first use. A row whose class is unbound is not counted.

    The fact that was retracted last stays in the models until something else happens. To ask about
    that very row is to leave it out: it is not learnt from, but its values and class are still the
    file's, as they are for `loo`. If it is then asserted again, nothing has changed.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._hooks = engine.part(LabHooks)
        self._predicate = engine.database.user[EXAMPLE]
        self._predicate.clauses.followers.append(self)
        self.declared = Declarations()
        self._retracted: Compound | None = None
        self._latest: tuple[Term, list[Pair]] = (None, [])
        self._forget_models()

    def _forget_models(self) -> None:
        # By their estimator without its smoothing, their measurements, and their bags of words.
        self._models: dict[tuple[Estimator, Keys, Keys], Model] = {}
        self._chosen: dict[Estimator, Model] = {}
        self._leaving_out: list[Model] = []
        self._census: Census | None = None

    def row(self, pairs: list[Pair], term: Term) -> list[Pair]:
        """The pairs of the list `term`, as the models spell them."""
        self.follow_source()
        row = self.declared.canonical(pairs) if self.declared.attributes else pairs
        if self._retracted and term is self._retracted[3]:  # So that it is walked only once.
            self._latest = term, row
        return row

    def follow_source(self) -> None:
        declared = self._hooks.declarations(self._predicate.source)
        if declared is not self.declared:
            self.declared, self._latest = declared, (None, [])
            self._forget_models()

    def model(self, estimator: Estimator, row: Row | None = None) -> Model:
        """The model to ask about a `row`, or about the classes alone."""
        if row is None:
            self.follow_source()
        if self.declared.texts or self.declared.weight is not None:
            estimator = with_declared_roles(estimator, self.declared)
        try:
            left_out = self._retracted and self._example(self._retracted)
            if left_out and row is not None and row != left_out[1]:
                self.settle()
                left_out = None
            model = self._chosen.get(estimator) or self._choose(estimator)
            model.estimator = estimator
            if left_out and model not in self._leaving_out:
                self._leaving_out.append(model)
                model.hold_out(*_as_learnt(left_out, estimator))
        except BaseException:  # Ctrl-C may have left a row half counted.
            self._forget_models()
            raise
        return model

    def sample(self) -> Model:
        """The lab's model of an even sample of the facts. It runs no rules."""
        clauses = self._predicate.clauses
        sample = islice(clauses, 0, None, len(clauses) // _ROWS_PER_BATCH + 1)
        model = new_model(Schema((), Attribute("class")), LAB, standard_order)
        model.add_all(self._examples(clause.head for clause in sample if clause.body == "true"))
        return model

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
            census.add_all(row for _, row in self._every_example())
            self._census = census if _has_only_facts(self._predicate.clauses) else None
        return census

    def _choose(self, estimator: Estimator) -> Model:
        measured = frozenset() if estimator.numbers == "symbols" else self.measurements(estimator)
        counting = estimator._replace(name="", alpha=0, m=0, auto=False, priors=None)
        bags = frozenset(() if estimator.is_lab else self._counted().repeated)
        key = counting._replace(positive=None, threshold=None, costs=None), measured, bags
        if (model := self._models.get(key)) is None:
            model = self._new_model(estimator, measured, bags)
            # What a rule yields can change at any time, so its model is not kept.
            if not _has_only_facts(self._predicate.clauses):
                self._forget_models()
                return model
            if len(self._models) >= _MOST_MODELS:
                self._forget_models()
            self._models[key] = model
        self._chosen[estimator] = model
        return model

    def _new_model(self, estimator: Estimator, measured: Keys, bags: Keys) -> Model:
        attributes = {
            key: each._replace(name=key, kind="nominal")
            for key, each in self.declared.attributes.items()
        }
        for key in sorted(bags, key=standard_order):
            attributes[key] = attributes.get(key, Attribute(key))._replace(kind="bag")
        attributes |= {key: Attribute(key, "text") for key in estimator.text}
        attributes |= {
            key: Attribute(key, "numeric") for key in sorted(measured, key=standard_order)
        }
        if estimator.has_pairs:  # The tree starts at the first attribute, as it does in a table.
            names = (name for _, row in self._every_example() for name, _ in row)
            order = dict.fromkeys(chain(self.declared.attributes, names))
            attributes = {name: attributes.get(name, Attribute(name)) for name in order}
        attributes.pop(estimator.weight, None)
        for key in estimator.text:
            if not any(key == name for _, row in self._every_example() for name, _ in row):
                raise InputError(f"no example has the attribute {key}, which is to be text")
        schema = Schema(tuple(attributes.values()), self.declared.target)
        model, examples = new_model(schema, estimator, standard_order), self._every_example()
        if estimator.text or estimator.weight is not None:
            for example in examples:
                model.add(*_as_learnt(example, estimator))
        while batch := list(islice(examples, _ROWS_PER_BATCH)):
            model.add_all(batch)
        return model

    def _every_example(self) -> Iterator[Example]:
        retracted = [self._retracted] if self._retracted else []
        return self._examples(chain(retracted, facts_of(self._engine, EXAMPLE[0])))

    def _examples(self, facts: Iterable[Compound]) -> Iterator[Example]:
        canonical = self.declared.canonical
        return ((symbol_of(f[2]), canonical(row_of(f[3]))) for f in facts if type(f[2]) is not Var)

    def _example(self, fact: Compound) -> Example:
        if fact[3] is not self._latest[0]:
            self._latest = fact[3], self.declared.canonical(row_of(fact[3]))
        return symbol_of(fact[2]), self._latest[1]

    def added(self, clause: Clause) -> None:
        if clause.body != "true" or not (self._models or self._census):
            self.lost_track()
        elif type((fact := clause.head)[2]) is not Var:
            retracted = self._retracted and self._example(self._retracted)
            if retracted and retracted == self._example(fact):
                self._put_back(retracted)
            else:
                self.settle()
                self._change(fact, 1)

    def erased(self, clause: Clause) -> None:
        if clause.body != "true":
            self.lost_track()
        elif type((fact := clause.head)[2]) is not Var:
            if self._retracted:
                self.settle()
            self._retracted = fact

    def lost_track(self) -> None:
        self._retracted = None
        if self._models or self._census or self._leaving_out:
            self._forget_models()

    def settle(self) -> None:
        """Take the fact that was retracted last as gone for good."""
        if self._retracted and (self._models or self._census):
            fact = self._retracted
            self._put_back(self._example(fact))
            self._change(fact, -1)
        self._retracted = None

    def _put_back(self, example: Example) -> None:
        while self._leaving_out:
            model = self._leaving_out.pop()
            model.hold_out(*_as_learnt(example, model.estimator), sign=-1)
        self._retracted = None

    def _change(self, fact: Compound, count: int) -> None:
        label, row = self._example(fact)
        if self._census:
            self._census.add(row, count)
        self._chosen.clear()
        for key, model in list(self._models.items()):
            if key[1] and any(_is_word(pair) for pair in row if pair[0] in key[1]):
                del self._models[key]
                continue
            try:
                _, learnt, weight = _as_learnt((label, row), model.estimator)
            except InputError:  # The next question that needs the weights will say so.
                del self._models[key]
            else:
                model.add(label, learnt, count * weight)


def facts_of(engine: Engine, name: str) -> Iterator[Compound]:
    """Each solution of `name(N, Class, Pairs)`, to be read and not unified."""
    predicate = engine.database.user[name, 3]
    if _has_only_facts(predicate.clauses):
        return (clause.head for clause in predicate.clauses)
    goal = (name, fresh(), fresh(), fresh())
    return iter([copy(goal) for _ in solutions(engine, goal)])


def _as_learnt(example: Example, estimator: Estimator) -> tuple[Label, Row, Weight]:
    label, row = example
    if not estimator.text and estimator.weight is None:
        return label, row, 1
    return label, as_modelled(row, estimator), weight_of(row, estimator.weight)


def _has_only_facts(clauses: Iterable[Clause]) -> bool:
    return all(clause.body == "true" for clause in clauses)


def _is_word(pair: Pair) -> bool:
    return number_of(pair[1]) is None and not is_open(pair)
