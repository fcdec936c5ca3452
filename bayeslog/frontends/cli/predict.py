"""Learn from DATA, and give the class and the probabilities of new rows.

bayeslog predict playtennis outlook=rain humidity=high --explain
bayeslog predict days.csv new.csv -o predicted.csv
"""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from bayeslog.data.dataset import Dataset
from bayeslog.data.text import is_one_text
from bayeslog.data.words import counted
from bayeslog.files import InputError, replacing
from bayeslog.frontends.cli.console import console
from bayeslog.frontends.cli.data_options import read_data, read_new
from bayeslog.frontends.cli.model_options import add_model_options, chosen_estimator
from bayeslog.frontends.cli.outputs import check_csv, check_page, write_page
from bayeslog.frontends.cli.printing import print_json_list, progress_bar, say, what_was_read
from bayeslog.frontends.cli.typed_row import typed_row
from bayeslog.lab.load import DataFile
from bayeslog.models.explanation import explain
from bayeslog.models.flips import smallest_flips
from bayeslog.models.validation import fit
from bayeslog.reports.document import Block, Heading, Lines, Paragraph
from bayeslog.reports.evaluation import estimator_blocks
from bayeslog.reports.explanation import explanation_blocks, flip_blocks, verdict, zeroings
from bayeslog.reports.json_values import Json, explanation_json, flips_json
from bayeslog.reports.predictions import Predictions, holds_predictions, unseen_notes

_PATH = re.compile(r"\.(?:csv|tsv|txt|arff|pl|xlsx?|json|parquet|gz)\Z|\A\S*/\S*\Z")
_MOST_FLIPS = 3
_MOST_ALL_ZERO = 5
_MOST_ON_PAGE = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser, default="laplace")
    parser.add_argument(
        "new",
        nargs="+",
        metavar="NEW",
        help="a file of new rows, one row as attribute=value ..., or a text",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the rows as CSV")
    parser.add_argument(
        "-f", "--force", action="store_true", help="let -o and --html replace any file"
    )
    parser.add_argument(
        "--html",
        type=Path,
        metavar="FILE",
        help="write the explanations as a page, with each word's pull marked in its text",
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="show each attribute's pull, and the smallest change of values that flips the class",
    )


@console()
def run(args: argparse.Namespace) -> int:
    estimator = chosen_estimator(args)
    source = _file_of_rows(args.new)
    existing = source if source and os.path.exists(source) else None  # noqa: PTH110
    check_csv(args, holds_predictions, existing)
    check_page(args, existing, has_charts=False)
    dataset = read_data(args)
    if source and not existing and _is_text(source, dataset.table):
        source = None
    new = read_new(source, dataset, args) if source else None
    table = new.table if new else typed_row(dataset.table, args.new)
    model = fit(dataset.table, estimator)
    predictions = Predictions(model, table, new.row_labels if new else ["1"])
    say([what_was_read(dataset, new)], aside=args.json)
    opening = estimator_blocks(model, dataset.table)
    if not args.explain:
        opening += Lines(unseen_notes(model, table)), *_all_zero_notes(predictions)
    say(opening, aside=args.json)
    if args.output:
        with progress_bar("Writing") as progress, replacing(args.output) as file:
            predictions.write_csv(file, progress)
    if args.html:
        _write_explanations(args.html, dataset, predictions)
    with progress_bar("Predicting", wanted=not sys.stdout.isatty()) as progress:
        if args.json:
            records = predictions.records(progress)
            print_json_list(_explained(predictions, records) if args.explain else records)
        elif args.explain:
            for blocks in _explanations(predictions):
                say(blocks, gap=True)
        elif not args.output:
            print()
            sys.stdout.writelines(predictions.text_lines(progress))
    if args.output:
        say([Lines([f"Wrote {counted(len(table), 'row')} to {args.output}"])], aside=args.json)
    return 0


def _file_of_rows(words: list[str]) -> str | None:
    """The file that the words name, unless they are a row."""
    word = words[0]
    is_file = os.path.exists(word) or not ("=" in word or "," in word)  # noqa: PTH110
    return word if len(words) == 1 and is_file else None


def _is_text(word: str, table: Dataset) -> bool:
    """Whether an argument that names no file is a text to classify, rather than a wrong name."""
    if not is_one_text(table) or _PATH.search(word):
        return False
    if word.isascii() and " " not in word:
        name = table.attributes[0].name
        raise InputError(f"{word}: there is no such file; for that word, write {name}={word}")
    return True


def _all_zero_notes(predictions: Predictions) -> Iterator[Block]:
    for row in islice(predictions.all_zero_rows(), _MOST_ALL_ZERO):
        explanation = explain(predictions.model, predictions.table.row(row))
        causes = (f"  {line}" for line in zeroings(explanation))
        yield Lines([f"Row {predictions.labels[row]}: {verdict(explanation)}", *causes])


def _explanations(predictions: Predictions) -> Iterator[list[Block]]:
    has_values = not all(each.takes_words for each in predictions.model.conditionals.values())
    for index, label in enumerate(predictions.labels):
        row = predictions.table.row(index)
        yield [
            *([Heading(f"Row {label}")] if len(predictions.table) > 1 else []),
            *explanation_blocks(explain(predictions.model, row), with_rule=False),
            *(
                flip_blocks(smallest_flips(predictions.model, row, _MOST_FLIPS))
                if has_values
                else []
            ),
        ]


def _write_explanations(path: Path, data: DataFile, predictions: Predictions) -> None:
    rows = min(len(predictions.table), _MOST_ON_PAGE)
    blocks = estimator_blocks(predictions.model, data.table)
    if rows < len(predictions.table):
        blocks.append(Paragraph(f"The first {rows} of {len(predictions.table)} rows."))
    blocks += chain.from_iterable(islice(_explanations(predictions), rows))
    write_page(path, predictions.model.estimator, data, blocks)
    say([Paragraph(f"Wrote {path}")], aside=True)


def _explained(predictions: Predictions, records: Iterable[Json]) -> Iterator[Json]:
    for index, record in enumerate(records):
        row = predictions.table.row(index)
        flips = flips_json(smallest_flips(predictions.model, row, _MOST_FLIPS))
        yield {**explanation_json(explain(predictions.model, row)), **record, "flips": flips}
