"""A classifier's attributes as plain, versioned data, so that a pickle outlives this code."""

from collections.abc import Mapping
from typing import Any

from bayeslog.data.schema import Attribute, Schema, standard_order
from bayeslog.frontends.classifier.format1 import migrated
from bayeslog.models.catalog import model_for
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Model

FORMAT = 2


def packed(attributes: Mapping[str, Any]) -> dict[str, Any]:
    state = {"format": FORMAT, **attributes}
    if model := state.pop("_model", None):
        state["learnt_model"] = _saved(model)
    return state


def unpacked(state: Mapping[str, Any]) -> dict[str, Any]:
    attributes = dict(state) if "format" in state else migrated(state)
    if attributes.pop("format") > FORMAT:
        raise ValueError("this classifier was pickled by a newer bayeslog; upgrade to load it")
    if "learnt_model" in attributes:
        attributes["_model"] = _model(attributes.pop("learnt_model"))
    return attributes


def copied(model: Model) -> Model:
    """A model of just what a pickle would keep."""
    return _model(_saved(model))


def _saved(model: Model) -> dict[str, Any]:
    return {
        "estimator": model.estimator._asdict(),
        "attributes": list(map(tuple, model.schema.attributes)),
        "classes": model.schema.target.values,
        "learnt": model.state(),
    }


def _model(saved: Mapping[str, Any]) -> Model:
    estimator = Estimator(**saved["estimator"])
    attributes = tuple(Attribute(*each) for each in saved["attributes"])
    schema = Schema(attributes, Attribute("", values=tuple(saved["classes"])))
    model = model_for(schema, estimator, standard_order)
    model.restore(saved["learnt"])
    return model
