"""The kinds of model, and making the one that an estimator asks for."""

from collections.abc import Callable
from typing import Any

from bayeslog.data.schema import Attribute, Schema, standard_order
from bayeslog.models.estimators import Estimator
from bayeslog.models.lab import LabModel
from bayeslog.models.model import Model
from bayeslog.models.naive import NaiveBayes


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
    return model_for(schema, estimator, order)


def model_for(schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> Model:
    """Like `new_model`, but it declares every value that the schema has."""
    kind: type[Model] = LabModel if estimator.is_lab else NaiveBayes
    # These import numpy, which the lab's queries do without.
    if estimator.has_pairs:
        from bayeslog.models.dependence.models import Averaged, TreeAugmented

        kind = TreeAugmented if estimator.model == "tan" else Averaged
    if estimator.bins and any(attribute.kind == "numeric" for attribute in schema.attributes):
        from bayeslog.models.bins.model import Binned

        return Binned(schema, estimator, order, kind)
    return kind(schema, estimator, order)
