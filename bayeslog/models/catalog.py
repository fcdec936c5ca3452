"""The kinds of model, and making the one that an estimator asks for."""

from collections.abc import Callable
from typing import Any

from bayeslog.data.schema import Attribute, Schema, standard_order
from bayeslog.models.estimators import Estimator
from bayeslog.models.lab import LabModel
from bayeslog.models.model import Model
from bayeslog.models.naive import NaiveBayes

MODELS: dict[str, type[Model]] = {"naive": NaiveBayes, "lab": LabModel}


def new_model(
    schema: Schema, estimator: Estimator, order: Callable[[Any], Any] = standard_order
) -> Model:
    """A model of no rows yet. `order` is the sort key of its classes."""
    if estimator.values != "declared":
        takes_lists = estimator.values == "listed"
        attributes = (
            each if takes_lists and each.is_listed else Attribute(each.name, each.kind)
            for each in schema.attributes
        )
        schema = schema._replace(attributes=tuple(attributes))
    return MODELS[estimator.model](schema, estimator, order)
