"""Every tested row's probabilities, as CSV."""

import re
from pathlib import Path
from typing import TextIO

import numpy as np

from bayeslog.data.formats.write import BLOCK_CELLS, csv_cell, write_csv_rows
from bayeslog.files import InputError
from bayeslog.models.metrics import MOST_PROBABILITIES, Evaluation
from bayeslog.reports.evaluation import Labels, remark, row_label

_HEADER = re.compile(rb'row,(?:fold,)?actual,predicted(?:,P_[^,]*|,"P_(?:[^"]|"")*")+,note\r?\n')


def holds_tested_rows(path: Path) -> bool:
    """Whether a file has just the columns that `write_tested_rows` writes."""
    with path.open("rb") as file:
        return bool(_HEADER.fullmatch(file.readline(1 << 22)))


def write_tested_rows(file: TextIO, result: Evaluation, labels: Labels) -> None:
    if (logs := result.log_probabilities) is None:
        raise InputError(f"there are more than {MOST_PROBABILITIES:,} probabilities to write")
    folds = np.zeros(len(result.actual), int)
    if has_folds := isinstance(result.folds, list) and len(result.folds) > 1:
        for number, rows in enumerate(result.folds, 1):
            folds[np.searchsorted(result.positions, rows)] = number
    shares = (f"P_{name}" for name in result.classes[: len(logs)])
    write_csv_rows(file, [["row", *["fold"] * has_folds, "actual", "predicted", *shares, "note"]])
    names = np.array([*map(csv_cell, result.classes), "?"], object)
    numbers, step = ",".join(["%.12g"] * len(logs)), BLOCK_CELLS // len(logs) + 1
    for start in range(0, len(folds), step):
        part = slice(start, start + step)
        columns = [
            (csv_cell(row_label(result, index, labels)) for index in range(len(folds))[part]),
            *[map(str, folds[part].tolist())] * has_folds,
            names[result.actual[part]],
            names[result.predicted[part]],
            (numbers % row for row in zip(*np.exp(logs[:, part]).tolist(), strict=True)),
            map(remark, result.tied[part].tolist(), result.all_zero[part].tolist()),
        ]
        file.writelines(",".join(row) + "\n" for row in zip(*columns, strict=True))
