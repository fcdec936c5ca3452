"""The protocol of every model: all that predicates, commands, reports and validation may use."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias, cast

from bayeslog.data.schema import Pair, Row, Schema
from bayeslog.models.arithmetic import Weight, change, exact, np
from bayeslog.models.decisions import Decision
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Factor, Normal, Ratio
from bayeslog.models.priors import given_priors

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Column, Dataset, Floats, Nominal, Selection

Label: TypeAlias = Any
Factors: TypeAlias = Mapping[Label, Factor]
Terms: TypeAlias = list[tuple[Pair, Factors | None]]

# Log joints that are this close are a tie, whatever rounding did to them.
TIE = 1e-10
# The value of an attribute that a row lacks, where the estimator counts that as a value.
ABSENT = None


class Prediction(NamedTuple):
    """`label` is None when no class won; the lab's model names its last class even then.

    `tied` holds the classes that share first place, if several do. With `all_zero`, every class
    has likelihood 0, and so do the `probabilities`.
    """

    label: Label | None
    probabilities: dict[Label, float]
    tied: tuple[Label, ...]
    all_zero: bool


class Conditional(ABC):
    """What a model can tell a reader about one attribute. The defaults suit a measurement."""

    # Whether it splits a value into words, or takes all of a row's values as its words.
    takes_words: ClassVar[bool] = False
    # Where a measurement is cut, if it is counted in bins.
    cuts: Sequence[float] | None = None

    @abstractmethod
    def factors(self, value: Any) -> Factors | None:
        """P(value | class) for each class, or None if the value is skipped."""

    @abstractmethod
    def alternatives(self, most: int) -> list[Any]:
        """Values to try in place of a row's own."""

    def totals(self) -> Mapping[Any, Weight]:
        """The values that can be listed, and how common each is."""
        return {}

    def normals(self) -> Mapping[Label, Normal] | None:
        """Each class's curve; empty if the attribute never varies, and None if it is counted."""
        return None

    def vocabulary_size(self) -> int:
        """How many words it knows, if it `takes_words`."""
        return 0

    def most_telling(self, most: int) -> dict[Label, list[tuple[Any, float]]]:
        """The words that speak most for each class, and how many times likelier they are in it."""
        return {}

    def has_seen(self, value: Any) -> bool:
        """False for a value that no training row has, if values are counted."""
        return True

    def unseen_rows(self, column: Column) -> Codes:
        """The rows whose value is not `has_seen`."""
        return np.empty(0, np.intp)

    def zero_count(self) -> int:
        """How many times a value that some row has is absent from a class that has rows."""
        return 0


class Model(ABC):
    """A classifier that rows can be added to and removed from. Get one from `catalog`.

    A row is a sequence of `(attribute, value)`, and may lack or repeat an attribute. Classes,
    attributes and values are any hashable things. A subclass gives the one-row forms, which import
    no numpy. The many-row forms fall back on those, and it overrides them for speed.

    `sizes` has the weight of each class, `classes` lists them by the sort key `order`, and
    `conditionals` describes each attribute. The values of the `measurements` must be things that
    `float` takes. `cache` is emptied whenever the rows change.
    """

    conditionals: Mapping[Any, Conditional]
    # Whether a pair's factors are the same whatever else the row holds.
    is_naive = True
    # Whether it refers to the rows that it learnt, and once restored can learn no more.
    keeps_rows = False

    def __init__(self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> None:
        self.estimator = estimator
        self.order = order
        self.measurements: set[Any] = set()
        self.cache: dict[Hashable, Any] = {}
        self.sizes: dict[Label, Weight] = dict.fromkeys(schema.target.values, 0)
        self.classes: list[Label] = sorted(self.sizes, key=order)
        self._target = schema.target
        self._declared_classes: dict[Label, int] = dict.fromkeys(self.sizes, 1)

    @property
    @abstractmethod
    def schema(self) -> Schema:
        """The attributes and classes that are known now, with the values that are declared."""

    def blank(self) -> Self:
        """A model of no rows, for the same file: it declares what this one knows."""
        return type(self)(self.schema, self.estimator, self.order)

    def parents(self) -> dict[Any, Any]:
        """The attribute that each depends on, if the model is one tree."""
        return {}

    def as_counted(self, dataset: Dataset) -> tuple[Model, Dataset]:
        """The model that holds the counts, and the rows as it takes them."""
        return self, dataset

    # Learning

    @abstractmethod
    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        """Learn from a row. A negative weight undoes that, exactly."""

    def add_all(self, rows: Iterable[tuple[Label, Row]]) -> None:
        for label, row in rows:
            self.add(label, row)

    def add_many(self, dataset: Dataset) -> None:
        """Learn from rows that all have a class."""
        for index in range(len(dataset)):
            self.add(*example_of(dataset, index))

    @abstractmethod
    def merge(self, other: Self, sign: int = 1) -> None:
        """Add the rows of another model, or with a sign of -1, remove them again."""

    def declare(self, label: Label, row: Row, count: int = 1) -> None:
        """Say that the file has a row that is not learnt from. A count of -1 takes that back."""
        change(self._declared_classes, label, count)
        self._resize(label, 0)

    def hold_out(self, label: Label, row: Row, weight: Weight = 1, sign: int = 1) -> None:
        """Unlearn a row that stays in the file. A sign of -1 puts it back."""
        if sign > 0:
            self.declare(label, row)
        self.add(label, row, -sign * weight)
        if sign < 0:
            self.declare(label, row, -1)

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """What was learnt, as plain data."""

    @abstractmethod
    def restore(self, state: Mapping[str, Any]) -> None:
        """Take in a `state`."""

    def _resize(self, label: Label, weight: Weight) -> None:
        sizes = self.sizes
        sizes[label] = size = sizes.get(label, 0) + weight
        if not size and label not in self._declared_classes:
            del sizes[label]
        if len(sizes) != len(self.classes):
            self.classes = sorted(sizes, key=self.order)
        self.cache.clear()

    # One row

    def priors(self) -> dict[Label, Ratio]:
        """The prior of each class that can be predicted, in order."""
        sizes, total = self.sizes, sum(self.sizes.values())
        if given := self.estimator.priors:
            priors = given_priors(given, (label for label in self.classes if sizes[label]))
        else:
            priors = {label: self._share(sizes[label], total) for label in self.classes}
        return {label: prior for label, prior in priors.items() if prior.hits + prior.extra}

    def _share(self, size: Any, total: Any) -> Ratio:
        return Ratio(size, total, self.estimator.prior_alpha, values=len(self.classes))

    @abstractmethod
    def terms(self, row: Row) -> Terms:
        """What the prior is multiplied by: each pair and its factors, or None if it is skipped."""

    def products(self, row: Row) -> list[Terms]:
        """The products whose mean is the likelihood. If there are several, `terms` is naive."""
        return [self.terms(row)]

    def factors(self, pair: Pair) -> Factors | None:
        """The factors of a pair that is all that is known."""
        return dict(self.terms([pair])).get(pair)

    def has_seen(self, pair: Pair) -> bool:
        """Whether a training row has the pair, or any number if the attribute is a measurement."""
        conditional = self.conditionals.get(pair[0])
        return conditional is not None and conditional.has_seen(pair[1])

    def log_joint(self, row: Row) -> dict[Label, float]:
        """ln P(class, row) for each class that can be predicted."""
        logs = {label: prior.log for label, prior in self.priors().items()}
        for _, factors in self.terms(row):
            if factors:
                for label in logs:
                    logs[label] += factors[label].log
        return logs

    def likelihoods(self, row: Row) -> dict[Label, Any]:
        """P(class, row), which may underflow."""
        return {label: math.exp(min(log, 709)) for label, log in self.log_joint(row).items()}

    def tie_order(self) -> list[Label]:
        """The classes, from the one that wins every tie."""
        if self.estimator.ties == "first declared":
            return list(self.sizes)
        return self.classes[:: -1 if self.estimator.ties == "last" else 1]

    def decision(self) -> Decision:
        settings = self.estimator.positive, self.estimator.threshold, self.estimator.costs
        if (key := (Decision, settings)) not in self.cache:
            classes = self.classes
            with_rows = classes if len(classes) <= 2 else [c for c in classes if self.sizes[c]]
            self.cache[key] = Decision.of(classes, *settings, with_rows)
        return cast(Decision, self.cache[key])

    def classify(self, row: Row) -> Prediction:
        logs = self.log_joint(row)
        top = max(logs.values(), default=-math.inf)
        probabilities = dict.fromkeys(self.classes, 0.0)
        if top == -math.inf:
            return Prediction(None, probabilities, (), True)
        shares = {label: math.exp(log - top) for label, log in logs.items()}
        total = sum(shares.values())
        probabilities |= {label: share / total for label, share in shares.items()}
        if not self.estimator.picks_likeliest:
            scaled = np.array([[logs.get(c, -math.inf)] for c in self.classes]) - top
            merits = self.decision().merits(scaled - math.log(total))[:, 0].tolist()
            logs, top = dict(zip(self.classes, merits, strict=True)), max(merits)
        leaders = tuple(label for label, log in logs.items() if log >= top - TIE)
        winner = next(label for label in self.tie_order() if label in leaders)
        return Prediction(winner, probabilities, leaders if len(leaders) > 1 else (), False)

    def predict(self, row: Row) -> Label | None:
        return self.classify(row).label

    # Many rows

    def scorer(self, dataset: Dataset, left_out: bool) -> Callable[[Selection], Floats]:
        """A function from some of the rows to their log joints, shaped (classes, rows).

        If `left_out`, these are the rows that were learnt, and each is scored without itself.
        """

        def log_joints(rows: Selection) -> Floats:
            found = self.ask_each(self.log_joint, dataset.take(rows), left_out)
            return np.array([[logs.get(c, -math.inf) for c in self.classes] for logs in found]).T

        return log_joints

    def log_priors(self, places: Codes, sizes: Floats, total: Any) -> Any:
        """ln P(class) for the classes at these `places`, were they of these `sizes`."""
        if not self.estimator.priors:
            return np.log(np.fmax(self._share(sizes, total).value, 0))
        priors = self.priors()
        logs = np.array([priors[c].log if c in priors else -math.inf for c in self.classes])
        return np.where(sizes > 0, logs[places], -math.inf)

    def ask_each(self, ask: Callable[[Row], Any], dataset: Dataset, left_out: bool) -> list[Any]:
        """The answers of a one-row method for every row."""
        if not left_out:
            return [ask(dataset.row(index)) for index in range(len(dataset))]
        answers = []
        for index in range(len(dataset)):
            label, row, weight = example_of(dataset, index)
            self.hold_out(label, row, weight)
            answers.append(ask(row))
            self.hold_out(label, row, weight, sign=-1)
        return answers

    def class_codes(self, target: Nominal) -> Codes:
        """Each row's place in `classes`."""
        return recoded(target, self.classes)


def example_of(dataset: Dataset, index: int) -> tuple[Label, Row, Weight]:
    weight = 1 if dataset.weights is None else exact(float(dataset.weights[index]))
    return dataset.target.cell(index), dataset.row(index), weight


def recoded(column: Nominal, values: Sequence[Any]) -> Codes:
    """Each row's place in `values`, or -1 if it has none."""
    places = {value: place for place, value in enumerate(values)}
    return np.array([*(places.get(value, -1) for value in column.values), -1]).take(column.codes)
