"""The files that -o and --html write. The checks stop a command before its work is done."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from bayeslog.data.formats.suffixes import format_of
from bayeslog.files import InputError, check_replaceable, replacing
from bayeslog.frontends.cli.printing import refuse_overwrite
from bayeslog.lab.load import DataFile
from bayeslog.models.estimators import Estimator
from bayeslog.reports.charts import can_draw
from bayeslog.reports.document import Block
from bayeslog.reports.html import as_page, is_own_page


def check_csv(args: argparse.Namespace, is_own: Callable[[Path], bool], rows: str | None) -> None:
    """For -o. `rows` is the input beside DATA, if there is one."""
    if not args.output:
        return
    refuse_overwrite(args.output, args.data, rows)
    if format_of(args.output) not in (None, "delimited"):
        raise InputError(f"{args.output}: predictions are written as CSV; end the name in .csv")
    if args.html and args.output.resolve() == args.html.resolve():
        raise InputError(f"-o and --html both name {args.html}")
    check_replaceable(args.output, lambda path: args.force or is_own(path))


def check_page(args: argparse.Namespace, rows: str | None = None, has_charts: bool = True) -> None:
    """For --html."""
    if not args.html:
        return
    refuse_overwrite(args.html, args.data, rows)
    check_replaceable(args.html, lambda path: args.force or is_own_page(path))
    if has_charts and not can_draw():
        raise InputError('--html needs matplotlib: run pip install ".[html]" in the bayeslog clone')


def write_page(path: Path, estimator: Estimator, data: DataFile, blocks: Iterable[Block]) -> None:
    model = estimator.model.upper() if estimator.has_pairs else "Naive Bayes"
    with replacing(path) as file:
        file.write(as_page(f"{model} on {data.name}", blocks))
