"""Writes one table of 20 nominal attributes and 3 classes: make_table.py ROWS CSV ARFF."""

import sys
from pathlib import Path

import numpy as np

WORDS = np.array(["low", "medium", "high", "extreme"])
CLASSES = np.array(["red", "green", "blue"])
NAMES = [f"attribute{number}" for number in range(20)]


def main(rows: int, csv: Path, arff: Path) -> None:
    random = np.random.default_rng(1)
    labels = random.integers(3, size=(rows, 1))
    codes = np.where(random.random((rows, 20)) < 0.2, labels, random.integers(4, size=(rows, 20)))
    cells = np.hstack([WORDS[codes], CLASSES[labels]])
    data = "".join(f"{','.join(row.tolist())}\n" for row in cells)
    csv.write_text(f"{','.join(NAMES)},class\n{data}")
    declarations = [f"@attribute {name} {{{','.join(WORDS)}}}\n" for name in NAMES]
    header = f"@relation rows\n{''.join(declarations)}@attribute class {{{','.join(CLASSES)}}}\n"
    arff.write_text(f"{header}@data\n{data}")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]))
