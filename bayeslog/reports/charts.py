"""A report's charts, as SVG. They need matplotlib, which is the `html` extra."""

import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from bayeslog.models.curve import CurvePoint
from bayeslog.models.factors import Normal
from bayeslog.models.metrics import Evaluation
from bayeslog.reports.document import Chart
from bayeslog.reports.evaluation import class_name, matrix_columns
from bayeslog.reports.findings import Branch, Findings
from bayeslog.reports.text import printable
from bayeslog.reports.wording import amount

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MOST_PANELS = 9
_MOST_BARS = 8
_MOST_CLASSES = 20
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "bayeslog",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def conditionals(findings: Findings, classes: Sequence[int]) -> str:
    """A panel for each of the best attributes: bars for categories, and curves for numbers."""
    attributes = [rank.attribute for rank in findings.ranks[:_MOST_PANELS]]
    columns = 2 if len(attributes) in (1, 2, 4) else 3
    rows = math.ceil(len(attributes) / columns)
    names = [findings.model.classes[code] for code in classes]
    normals = findings.normals

    def draw(figure: Any) -> None:
        from matplotlib.patches import Patch

        for place, attribute in enumerate(attributes, 1):
            axes = figure.add_subplot(rows, columns, place, title=_short(attribute, 30))
            if attribute not in normals:
                _bars(axes, findings, attribute, classes)
            elif normals[attribute]:
                _normals(axes, [normals[attribute][name] for name in names])
        patches = [Patch(color=colour) for colour in _COLOURS[: len(names)]]
        title = _short(findings.table.target.name)
        figure.legend(
            patches,
            map(_short, names),
            title=title,
            loc="outside upper center",
            ncols=6,
            frameon=False,
        )

    return _svg(draw, 9, 0.6 + 2.2 * rows)


def confusion(result: Evaluation) -> str:
    """The matrix of the largest classes, shaded by each cell's share of its actual class."""
    sizes = [metrics.rows for metrics in result.by_class.values()]
    rows = sorted(sorted(range(len(sizes)), key=lambda code: -sizes[code])[:_MOST_CLASSES])
    columns = [*rows, *matrix_columns(result)[len(sizes) :]]
    counts = np.array([[result.confusion.get((a, p), 0) for p in columns] for a in rows])
    shares = counts / np.array([[sizes[code] or 1] for code in rows])

    def draw(figure: Any) -> None:
        cut = f" ({len(rows)} largest of {len(sizes)} classes)" if len(rows) < len(sizes) else ""
        axes = figure.add_subplot(xlabel=f"Predicted{cut}", ylabel="Actual")
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
        axes.invert_yaxis()
        for axis, codes in (axes.xaxis, columns), (axes.yaxis, rows):
            names = [_short(class_name(result.classes, code)) for code in codes]
            axis.set_ticks(np.arange(len(codes)) + 0.5, names)
        if len(columns) > 3:
            figure.autofmt_xdate(rotation=45)
        for (row, column), count in np.ndenumerate(counts):
            if count or len(rows) <= 6:
                colour = "white" if shares[row, column] > 0.55 else "black"
                place = column + 0.5, row + 0.5
                axes.text(*place, amount(count), ha="center", va="center", color=colour)

    return _svg(draw, min(3.2 + 0.45 * len(columns), 9), min(2.2 + 0.35 * len(rows), 8))


def probability_charts(results: Mapping[str, Evaluation]) -> list[Chart]:
    """ROC and calibration curves: each result's for the positive class, or the first's by class."""
    owner, first = next(iter(results.items()))
    caption = (
        "Left: what each threshold finds, and at what price; the dot is the decision in use."
        " Right: whether the probabilities mean what they say; a larger dot has more rows."
    )
    if (positive := first.decision.positive) is not None and len(results) > 1:
        curves = [(name, result, positive) for name, result in results.items()]
        caption = f"For {first.classes[positive]}. {caption}"
    else:
        codes = range(len(first.classes)) if positive is None else [positive]
        curves = [(first.classes[code], first, code) for code in codes]
        caption = f"For {owner}. {caption}" if len(results) > 1 else caption
    curves = [c for c in curves if c[1].by_class[first.classes[c[2]]].auc is not None]
    if len(curves) > len(_COLOURS):
        caption += f" {len(_COLOURS)} of {len(curves)} curves are drawn."
        curves.sort(key=lambda curve: -first.by_class[first.classes[curve[2]]].rows)
    return [Chart(caption, lambda: _roc_and_calibration(curves))] if curves else []


def _roc_and_calibration(curves: Sequence[tuple[str, Evaluation, int]]) -> str:
    def draw(figure: Any) -> None:
        roc, calibration = figure.subplots(1, 2)
        roc.set(title="ROC curve", xlabel="False positive rate", ylabel="True positive rate")
        calibration.set(
            title="Calibration", xlabel="Predicted probability", ylabel="Share that has the class"
        )
        for axes in roc, calibration:
            axes.plot([0, 1], [0, 1], ":", color="grey")
            axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        lines, names = [], []
        for (name, result, code), colour in zip(curves, _COLOURS, strict=False):
            ranking, own = result.ranking(code), result.by_class[result.classes[code]]
            assert ranking is not None
            lines += roc.plot(*ranking.roc(), color=colour)
            names.append(f"{_short(name)} (AUC {own.auc:.3f})")
            false_rate = (own.predicted - own.correct) / (result.rows - own.rows)
            roc.plot(false_rate, own.recall, "o", color=colour)
            rows, expected, found = np.array(ranking.calibration()).T
            calibration.plot(expected, found, color=colour, linewidth=1)
            calibration.scatter(expected, found, 8 + 150 * rows / result.rows, color=colour)
        roc.legend(lines, names, loc="lower right", frameon=False)

    return _svg(draw, 9, 4.2)


def tree(branches: Sequence[Branch]) -> str:
    """An attribute to a line, each to the right of its parent."""
    places = {name: (depth, -line) for line, (name, _, depth) in enumerate(branches)}
    deepest = max(branch.depth for branch in branches)

    def draw(figure: Any) -> None:
        axes = figure.add_subplot(xlim=(-0.3, deepest + 5), ylim=(0.4 - len(branches), 0.6))
        axes.set_axis_off()
        box = {"boxstyle": "round", "facecolor": "#e3f0f8", "edgecolor": _COLOURS[0]}
        arrow = {
            "arrowstyle": "-|>",
            "color": "grey",
            "connectionstyle": "angle,angleA=90,angleB=0",
        }
        for name, parent, _ in branches:
            x, y = places[name]
            if parent is not None:
                start = places[parent][0] + 0.2, places[parent][1]
                axes.annotate("", (x - 0.05, y), start, arrowprops=arrow, zorder=1)
            axes.text(x, y, _short(name, 30), va="center", bbox=box)

    return _svg(draw, min(0.5 * (deepest + 5), 9), 0.2 + 0.32 * len(branches))


def curve(points: Sequence[CurvePoint]) -> str:
    sizes = [point.training_rows for point in points]

    def draw(figure: Any) -> None:
        axes = figure.add_subplot(xlabel="Training rows", ylabel="Share of test rows")
        axes.plot(sizes, [p.accuracy for p in points], "o-", color=_COLOURS[0], label="correct")
        if any(zeros := [point.all_zero_share for point in points]):
            axes.plot(sizes, zeros, "s--", color=_COLOURS[1], label="all-zero")
        if sizes[0] > 50 * sizes[-1]:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,.0f}")
        else:
            axes.locator_params("x", integer=True)
        axes.set_ylim(-0.03, 1.03)
        axes.grid(axis="y", alpha=0.3)
        figure.legend(loc="outside upper center", ncols=2, frameon=False)

    return _svg(draw, 6.5, 3.4)


def _bars(axes: Any, findings: Findings, attribute: str, classes: Sequence[int]) -> None:
    cells = list(findings.conditionals(attribute, _MOST_BARS))
    places, height = np.arange(len(cells)), 0.8 / len(classes)
    for rank, (code, colour) in enumerate(zip(classes, _COLOURS, strict=False)):
        shares = [ratios[code].value for _, ratios in cells]
        axes.barh(places - 0.4 + rank * height, shares, height, align="edge", color=colour)
    axes.set_yticks(places, [_short(value) for value, _ in cells])
    axes.invert_yaxis()
    axes.set_xlim(0, 1)


def _normals(axes: Any, normals: Sequence[Normal]) -> None:
    """Each curve is drawn at its own points, so that a narrow one keeps its peak."""
    peaks = []
    for (mean, variance, *_), colour in zip(normals, _COLOURS, strict=False):
        x = mean + math.sqrt(variance) * np.linspace(-3.5, 3.5, 71)
        heights = np.exp(Normal(mean, variance).log_density(x))
        axes.plot(x, heights, color=colour)
        peaks.append(heights.max())
    axes.set(ylim=(0, 1.05 * min(max(peaks), 20 * min(peaks))), yticks=[], ylabel="density")


def _short(text: str, most: int = 18) -> str:
    text = printable(text)
    return text if len(text) <= most else text[: most - 3] + "..."


def _svg(draw: Callable[[Any], None], width: float, height: float) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    file = io.StringIO()
    with rc_context(_STYLE), warnings.catch_warnings():
        # The browser sets the text, in fonts that have the glyphs that matplotlib's lacks.
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure((width, height), layout="constrained")
        draw(figure)
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(file, format="svg", metadata=blank)
    return file.getvalue()[file.getvalue().index("<svg") :]
