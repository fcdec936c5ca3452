"""The page that --html writes."""

from collections.abc import Iterable
from pathlib import Path

from bayeslog.files import InputError, check_replaceable, replacing
from bayeslog.lab.load import DataFile
from bayeslog.models.estimators import Estimator
from bayeslog.reports.charts import can_draw
from bayeslog.reports.document import Block
from bayeslog.reports.html import as_page, is_own_page


def check_page(path: Path, force: bool) -> None:
    """Stop before the work is done, if its page could not be written."""
    check_replaceable(path, lambda existing: force or is_own_page(existing))
    if not can_draw():
        raise InputError('--html needs matplotlib: run pip install ".[html]" in the bayeslog clone')


def write_page(path: Path, estimator: Estimator, data: DataFile, blocks: Iterable[Block]) -> None:
    model = estimator.model.upper() if estimator.has_pairs else "Naive Bayes"
    with replacing(path) as file:
        file.write(as_page(f"{model} on {data.name}", blocks))
