"""`bayeslog evaluate` on a million rows and on texts, beside scikit-learn and Weka."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from measuring import BAYESLOG, HERE, Row, Run, cost, require_same, run, side_by_side, skipped

ROWS, TEXTS = 1_000_000, 100_000
EVALUATE = [*BAYESLOG, "evaluate", "--json"]
WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def evaluate(folder: Path) -> Iterator[Row]:
    csv, arff = _table(folder)
    yield from _beside_sklearn(csv, "nominal", 0)
    for kind, numeric in ("mixed", 10), ("numeric", 20):
        run([sys.executable, HERE / "make_table.py", ROWS, numeric, other := folder / "other.csv"])
        yield from _beside_sklearn(other, kind, numeric)

    work = "evaluate, a million rows of ARFF, 10-fold"
    if not _has_weka():
        yield skipped(work, "Weka")
        return
    (ours,) = side_by_side([*EVALUATE, arff, "--folds", 10, "--estimator", "weka"])
    yield _compared(work, ours, "Weka, 10-fold", *_weka("NaiveBayes", arff))


def text(folder: Path) -> Iterator[Row]:
    work = "evaluate, 100,000 short texts, 10-fold"
    if not (find_spec("sklearn") and find_spec("pandas")):
        yield skipped(work, "scikit-learn")
        return
    run([sys.executable, HERE / "make_texts.py", TEXTS, csv := folder / "texts.csv"])
    ours, theirs = side_by_side(
        [*EVALUATE, csv, "--folds", 10, "--estimator", "sklearn"],
        [sys.executable, HERE / "text_sklearn.py", csv],
    )
    yield _compared(work, ours, "scikit-learn, vectorised once", theirs, int(theirs.output), 300)


def dependence(folder: Path) -> Iterator[Row]:
    work = "evaluate --model aode, a million rows of ARFF, 10-fold"
    if not _has_weka():
        yield skipped(work, "Weka")
        return
    _, arff = _table(folder)
    ours = run([*EVALUATE, arff, "--folds", 10, "--model", "aode"])
    yield _compared(work, ours, "Weka's AODE, 10-fold", *_weka("AODE", arff))


def _beside_sklearn(csv: Path, kind: str, numeric: int) -> Iterator[Row]:
    work = f"evaluate, a million {kind} rows of CSV"
    if not (find_spec("sklearn") and find_spec("pandas")):
        yield skipped(work, "scikit-learn")
        return
    *ours, theirs = side_by_side(
        [*EVALUATE, csv, "--folds", 10],
        [*EVALUATE, csv],
        [sys.executable, HERE / "tuned_sklearn.py", csv, numeric],
    )
    for method, own in zip(("10-fold", "leave-one-out"), ours, strict=True):
        yield _compared(
            f"{work}, {method}", own, "scikit-learn, 10-fold", theirs, int(theirs.output)
        )


def _table(folder: Path) -> tuple[Path, Path]:
    csv, arff = folder / "rows.csv", folder / "rows.arff"
    if not arff.exists():
        run([sys.executable, HERE / "make_table.py", ROWS, 0, csv, arff])
    return csv, arff


def _has_weka() -> bool:
    return WEKA.exists() and bool(shutil.which("java"))


def _weka(learner: str, arff: Path) -> tuple[Run, int]:
    """Its 10-fold cross-validation, and how many rows that got right."""
    name = f"weka.classifiers.bayes.{learner}"
    theirs = run(["java", "-cp", WEKA, name, "-t", arff, "-x", 10, "-o", "-v"], timeout=1200)
    return theirs, int(re.findall(r"Correctly Classified Instances\s+(\d+)", theirs.output)[-1])


def _compared(
    work: str, ours: Run, peer: str, theirs: Run, their_correct: int, tolerance: int = 1000
) -> Row:
    """Each tool deals its own folds, so their counts of correct rows may differ a little."""
    correct = json.loads(ours.output)["correct"]
    if abs(correct - their_correct) > tolerance:
        require_same(work, correct, their_correct)
    outcome = f"**{theirs.seconds / ours.seconds:.1f}× faster**"
    return Row(work, cost(ours), peer, cost(theirs), outcome)
