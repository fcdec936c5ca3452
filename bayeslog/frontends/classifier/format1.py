"""Opens the pickles of release 0.1.0, which held its own objects.

Such a pickle names classes in modules that are gone. Stand-ins take in their fields, and
`migrated` turns those into format 2.
"""

import sys
from collections import Counter
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from bayeslog.models.estimators import ESTIMATORS

_RECORDS = {
    "categories": ("Categories",),
    "fitted": ("Fitted",),
    "layout": ("Layout", "Data"),
    "measures": ("Measures",),
}
_TUPLES = {"estimators": ("Estimator",), "normal": ("Moments",)}


class _Record:
    """Stands in for a dataclass."""


class _Fields(tuple[Any, ...]):
    """Stands in for a named tuple."""

    def __new__(cls, *fields: Any) -> "_Fields":
        return super().__new__(cls, fields)


def provide_old_modules(classifier: type) -> None:
    """Make the modules that such a pickle names importable."""
    modules: dict[str, dict[str, type]] = {
        "estimator.classifier": {"NaiveBayesClassifier": classifier},
        "bayes": {},
        **{f"bayes.{m}": dict.fromkeys(names, _Record) for m, names in _RECORDS.items()},
        **{f"bayes.{m}": dict.fromkeys(names, _Fields) for m, names in _TUPLES.items()},
    }
    for name, classes in modules.items():
        sys.modules[f"bayeslog.{name}"] = module = ModuleType(f"bayeslog.{name}")
        vars(module).update(classes)


def migrated(state: Mapping[str, Any]) -> dict[str, Any]:
    new = {"format": 2, **state}
    new.pop("_sklearn_version", None)
    if fitted := new.pop("_fitted", None):
        new["learnt_model"] = model = _model(fitted)
        if model["estimator"]["numbers"] == "floored":
            new["variance"] = "population"
    return new


def _model(fitted: Any) -> dict[str, Any]:
    name, alpha, m = fitted.estimator[:3]
    estimator = ESTIMATORS[name]._replace(alpha=alpha, m=m)
    if estimator.numbers == "floored":
        estimator = estimator._replace(variance="population")
    if not estimator.is_smoothed and estimator.values == "listed":
        estimator = estimator._replace(values="seen")
    layout = fitted.categories.layout
    columns = _counts(fitted.categories, estimator.missing_is_value) | _numbers(
        fitted.measures, layout
    )
    attributes = []
    for column in layout.attributes:
        values = layout.nominal.get(column)
        if isinstance(values, tuple):
            attributes.append((column, "nominal", values if estimator.values == "declared" else ()))
        elif any(columns[column].values()):  # A column without a value has no kind yet.
            attributes.append((column, "numeric", ()))
    if estimator.numbers == "floored":  # The resolution was not kept, so it sets no floor.
        numeric = (column for column, kind, _ in attributes if kind == "numeric")
        columns |= {column: {"moments": columns[column], "numbers": None} for column in numeric}
    return {
        "estimator": estimator._asdict(),
        "attributes": attributes,
        "classes": layout.classes,
        "learnt": {
            "sizes": dict(zip(layout.classes, fitted.categories.rows.tolist(), strict=True)),
            "columns": {column: columns[column] for column, _, _ in attributes},
        },
    }


def _counts(categories: Any, with_missing: bool) -> dict[str, Any]:
    """A key was slot * classes + class. A column's slots were: missing, its values, any other."""
    classes, nominal = categories.layout.classes, categories.layout.nominal
    slots = [
        (column, value)
        for column, values in nominal.items()
        for value in (None, *(values if isinstance(values, tuple) else values.tolist()), None)
    ]
    columns: dict[str, Any] = {column: {label: {} for label in classes} for column in nominal}
    for key, count in zip(categories.keys.tolist(), categories.counts.tolist(), strict=True):
        column, value = slots[key // len(classes)]
        if value is not None or with_missing:
            columns[column][classes[key % len(classes)]][value] = count
    return columns


def _numbers(measures: Any, layout: Any) -> dict[str, Any]:
    """Each class's moments, or under Weka's rule, the weight of each of its numbers."""
    columns: dict[str, Any] = {}
    sample = measures.sample
    for index, column in enumerate(c for c in layout.attributes if c not in layout.nominal):
        if sample is None:
            moments = zip(
                layout.classes, np.array(measures.moments)[:, index].T.tolist(), strict=True
            )
            columns[column] = {label: tuple(own) for label, own in moments if own[0]}
            continue
        columns[column] = {label: Counter() for label in layout.classes}
        weights = np.ones(len(sample.classes)) if sample.weights is None else sample.weights
        rows = sample.classes.tolist(), sample.numbers[index].tolist(), weights.tolist()
        for code, number, weight in zip(*rows, strict=True):
            if number == number:
                columns[column][layout.classes[code]][number] += weight
    return columns
