"""Writes a table of 20 attributes and 3 classes: make_table.py ROWS NUMERIC_COLUMNS CSV [ARFF]."""

import sys
from pathlib import Path

import numpy as np

WORDS = np.array(["low", "medium", "high", "extreme"], object)
NUMBERS = np.array([str(hundredths / 100) for hundredths in range(15_000)], object)
CLASSES = np.array(["red", "green", "blue"], object)
NAMES = [f"attribute{number}" for number in range(20)]


def main(rows: int, numeric: int, csv: Path, arff: Path | None = None) -> None:
    random = np.random.default_rng(1)
    labels, shape = random.integers(3, size=(rows, 1)), (rows, len(NAMES) - numeric)
    codes = np.where(random.random(shape) < 0.2, labels, random.integers(4, size=shape))
    hundredths = random.normal(7000 + 200 * labels, 1000, (rows, numeric)).astype(int)
    cells = np.hstack([NUMBERS[hundredths], WORDS[codes], CLASSES[labels]])
    data = "".join(f"{','.join(row.tolist())}\n" for row in cells)
    csv.write_text(f"{','.join(NAMES)},class\n{data}")
    if arff:
        kinds = ["numeric"] * numeric + [f"{{{','.join(WORDS)}}}"] * shape[1]
        lines = [f"@attribute {name} {kind}\n" for name, kind in zip(NAMES, kinds, strict=True)]
        header = f"@relation rows\n{''.join(lines)}@attribute class {{{','.join(CLASSES)}}}\n"
        arff.write_text(f"{header}@data\n{data}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), *map(Path, sys.argv[3:]))
