"""Predictions for new rows, made and written a block at a time so that any number of rows fits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from bayeslog.data.dataset import MISSING, Codes, Column, Dataset, Floats, Nominal, Numeric
from bayeslog.data.formats.write import Spell, csv_cell, spelled_rows, write_csv_rows
from bayeslog.models.model import Model
from bayeslog.models.scoring import Scores, score
from bayeslog.models.validation import Progress, watched
from bayeslog.reports.evaluation import remark
from bayeslog.reports.held_out import holds_tested_rows
from bayeslog.reports.json_values import Json
from bayeslog.reports.text import padded, printable, width_of
from bayeslog.reports.wording import NO_WINNER, plain_name, some

# With more classes than this, text shows only the probability of the predicted one.
_MOST_COLUMNS = 8
_CSV_HEADER = re.compile(rb'row,(?:.*,)?predicted(?:,P_[^,]*|,"P_(?:[^"]|"")*")+,note\r?\n')


def holds_predictions(path: Path) -> bool:
    """Whether a file has just the columns that `Predictions.write_csv` writes."""
    with path.open("rb") as file:
        return bool(_CSV_HEADER.fullmatch(file.readline(1 << 22))) and not holds_tested_rows(path)


@dataclass(frozen=True, eq=False)
class Predictions:
    model: Model
    table: Dataset
    labels: Sequence[str]

    def text_lines(self, progress: Progress = None) -> Iterator[str]:
        classes, actual = self.model.classes, self._actual
        every_class = len(classes) <= _MOST_COLUMNS
        heads = [printable(f"P_{name}") for name in (classes if every_class else ["predicted"])]
        widths = [max(width_of(head), 8) for head in heads]
        numbers = "  ".join(f"%{width}.6f" for width in widths)
        row_width = max(3, *(width_of(printable(self.labels[i])) for i in self._sample))
        predicted = _column("Predicted", [*classes, NO_WINNER])
        known = _column("Actual", [*actual.values, "?"]) if actual else None
        left = ["Row".rjust(row_width), *([known[0]] if known else []), predicted[0]]
        right = (padded(head, width, True) for head, width in zip(heads, widths, strict=True))
        yield "  ".join([*left, *right]) + "\n"
        for block, shares in self._blocks(progress):
            rows = block.rows.tolist()
            cells: list[Any] = [[padded(printable(self.labels[i]), row_width, True) for i in rows]]
            if actual and known:
                cells.append(known[1][actual.codes[block.rows]])
            cells.append(predicted[1][block.predicted])
            shown = shares if every_class else shares.max(axis=0)[None]
            cells.append([numbers % row for row in zip(*shown.tolist(), strict=True)])
            cells.append(_remarks(block))
            yield "".join("  ".join(row).rstrip() + "\n" for row in zip(*cells, strict=True))

    def write_csv(self, file: TextIO, progress: Progress = None) -> None:
        """Each row's name and values, then its class, every probability, and any remark."""
        columns: list[Column] = [*self.table.attributes, *([self._actual] if self._actual else [])]
        added = ["row", "predicted", *(f"P_{name}" for name in self.model.classes), "note"]
        taken = set(added)
        given = [f"{c.name} (given)" if c.name in taken else c.name for c in columns]
        write_csv_rows(file, [[added[0], *given, *added[1:]]])
        spells: list[Spell] = [plain_name if isinstance(c, Numeric) else csv_cell for c in columns]
        values = spelled_rows(columns, spells, "?") if columns else repeat(())
        names = np.array([*map(csv_cell, self.model.classes), "?"], object)
        numbers = ",".join(["%.10g"] * len(self.model.classes))
        for block, shares in self._blocks(progress):
            results = zip(
                (csv_cell(self.labels[row]) for row in block.rows.tolist()),
                values,
                names[block.predicted],
                (numbers % row for row in zip(*shares.tolist(), strict=True)),
                _remarks(block),
                strict=False,
            )
            file.writelines(",".join([label, *own, *rest]) + "\n" for label, own, *rest in results)

    def records(self, progress: Progress = None) -> Iterator[Json]:
        """One JSON object for each row."""
        classes, actual = self.model.classes, self._actual
        names = [*classes, None]
        for block, shares in self._blocks(progress):
            unseen: dict[int, Json] = {}
            for column, rows in self._unseen:
                first, end = np.searchsorted(rows, [block.rows[0], block.rows[-1] + 1])
                for row in rows[first:end].tolist():
                    unseen.setdefault(row, {})[column.name] = column.cell(row)
            parts = block.rows, block.predicted, shares.T, block.tied, block.all_zero
            for row, code, own, tie, all_zero in zip(*(p.tolist() for p in parts), strict=True):
                record = {
                    "row": self.labels[row],
                    "predicted": names[code],
                    "probabilities": dict(zip(classes, own, strict=True)),
                    "tie": tie,
                    "all_zero": all_zero,
                    "unseen": unseen.get(row, {}),
                }
                if actual:
                    record["actual"] = actual.cell(row)
                yield record

    def all_zero_rows(self) -> Iterator[int]:
        settings = self.model.estimator
        blocks = () if settings.is_smoothed else score(self.model, self.table)
        return chain.from_iterable(block.rows[block.all_zero].tolist() for block in blocks)

    @cached_property
    def _unseen(self) -> list[tuple[Column, Any]]:
        return unseen_values(self.model, self.table)

    @cached_property
    def _actual(self) -> Nominal | None:
        return self.table.target if (self.table.target.codes != MISSING).any() else None

    @property
    def _sample(self) -> list[int]:
        return [*range(min(len(self.table), 1000)), len(self.table) - 1]

    def _blocks(self, progress: Progress) -> Iterator[tuple[Scores, Floats]]:
        for block in watched(score(self.model, self.table), len(self.table), progress):
            yield block, np.exp(block.log_probabilities)


def unseen_notes(model: Model, table: Dataset) -> list[str]:
    """A line for each attribute in which `table` has values that no training row has."""
    unseen, notes = unseen_values(model, table), []
    for column, rows in unseen[:10]:
        cells = column.numbers if isinstance(column, Numeric) else column.codes
        firsts = np.sort(rows[np.unique(cells[rows], return_index=True)[1]])
        values = some((plain_name(column.cell(row)) for row in firsts), len(firsts), most=5)
        is_scored = any(model.factors((column.name, column.cell(row))) for row in firsts[:5])
        verb, subject = ("was", "it is") if len(firsts) == 1 else ("were", "they are")
        outcome = "" if is_scored else f", so {subject} skipped"
        where = f" ({len(rows)} of {len(table)} rows)" if len(table) > 1 else ""
        notes.append(f"{column.name} = {values} {verb} never seen in training{outcome}{where}.")
    if len(unseen) > len(notes):
        notes.append(
            f"{len(unseen) - len(notes)} more attributes have values that were never seen."
        )
    return notes


def unseen_values(model: Model, table: Dataset) -> list[tuple[Column, Codes]]:
    """Each column with values that no training row has, and the rows that hold them."""
    known = (column for column in table.attributes if column.name in model.conditionals)
    found = ((column, model.conditionals[column.name].unseen_rows(column)) for column in known)
    return [(column, rows) for column, rows in found if len(rows)]


def _column(head: str, names: Sequence[str]) -> tuple[str, Any]:
    """A heading and the cells to choose from by code, all of one width."""
    head, *cells = map(printable, [head, *names])
    width = max(map(width_of, [head, *cells]))
    return padded(head, width), np.array([padded(cell, width) for cell in cells], object)


def _remarks(block: Scores) -> Iterator[str]:
    return map(remark, block.tied.tolist(), block.all_zero.tolist())
