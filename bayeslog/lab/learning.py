"""Builds a model from the example/3 rows, as a question first needs it."""

from collections.abc import Callable, Hashable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from bayeslog.data.schema import Attribute, Pair, Row, Schema
from bayeslog.files import InputError
from bayeslog.lab.facts.declarations import Declarations
from bayeslog.lab.roles import as_modelled, weight_of
from bayeslog.lab.symbols import standard_order
from bayeslog.models.arithmetic import Weight
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Label, Model

Example: TypeAlias = tuple[Label, list[Pair]]
# Goes through them all, each time that it is called.
ExampleSource: TypeAlias = Callable[[], Iterator[Example]]
Keys: TypeAlias = frozenset[Hashable]

_ROWS_PER_BATCH = 2000


def learnt(
    examples: ExampleSource,
    estimator: Estimator,
    declared: Declarations,
    measurements: Keys = frozenset(),
    bags: Keys = frozenset(),
) -> Model:
    """A model of the examples. `bags` are the attributes that a row repeats, as words."""
    attributes = _attributes(examples, estimator, declared, measurements, bags)
    schema, rest = Schema(attributes, declared.target), examples()
    model = new_model(schema, estimator, standard_order)
    if estimator.text or estimator.weight is not None:
        for example in rest:
            model.add(*as_learnt(example, estimator))
    else:
        while batch := list(islice(rest, _ROWS_PER_BATCH)):
            model.add_all(batch)
    return model


def as_learnt(example: Example, estimator: Estimator) -> tuple[Label, Row, Weight]:
    label, row = example
    if not estimator.text and estimator.weight is None:
        return label, row, 1
    return label, as_modelled(row, estimator), weight_of(row, estimator.weight)


def _attributes(
    examples: ExampleSource,
    estimator: Estimator,
    declared: Declarations,
    measurements: Keys,
    bags: Keys,
) -> tuple[Attribute, ...]:
    """Those that the model must be told of. It takes any other that it meets as nominal."""

    def names() -> Iterator[Hashable]:
        return (name for _, row in examples() for name, _ in row)

    attributes = {
        key: each._replace(name=key, kind="nominal") for key, each in declared.attributes.items()
    }
    for key in sorted(bags, key=standard_order):
        attributes[key] = attributes.get(key, Attribute(key))._replace(kind="bag")
    for key in estimator.text:
        if key not in names():
            raise InputError(f"no example has the attribute {key}, which is to be text")
        attributes[key] = Attribute(key, "text")
    for key in sorted(measurements, key=standard_order):
        attributes[key] = Attribute(key, "numeric")
    if estimator.has_pairs:  # The tree starts at the first attribute, as it does in a table.
        order = dict.fromkeys(chain(declared.attributes, names()))
        attributes = {name: attributes.get(name, Attribute(name)) for name in order}
    attributes.pop(estimator.weight, None)
    return tuple(attributes.values())
