"""Measure how well Naive Bayes predicts a table: by leave-one-out, unless told otherwise.

bayeslog evaluate playtennis --compare
bayeslog evaluate days.csv --folds 10 --against tan,tree,logistic
bayeslog evaluate loans.csv --split 0.25 --positive bad --threshold 0.3 --html roc.html
bayeslog evaluate train.csv --test test.csv
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bayeslog.data.dataset import Dataset
from bayeslog.data.words import counted
from bayeslog.files import InputError, replacing
from bayeslog.frontends.cli.console import console
from bayeslog.frontends.cli.data_options import read_data, read_test
from bayeslog.frontends.cli.model_options import (
    add_model_options,
    add_seed_option,
    chosen_estimator,
)
from bayeslog.frontends.cli.outputs import check_csv, check_page, write_page
from bayeslog.frontends.cli.printing import print_json, progress_bar, say, what_was_read
from bayeslog.lab.load import DataFile
from bayeslog.models.decisions import to_share
from bayeslog.models.estimators import ESTIMATORS, Estimator, estimator_from
from bayeslog.models.metrics import Evaluation
from bayeslog.models.rivals import LEARNERS, can_learn, rival
from bayeslog.models.validation import (
    Progress,
    cross_validate,
    leave_one_out,
    on_split,
    on_test,
    on_training,
    stage,
)
from bayeslog.reports.charts import probability_charts
from bayeslog.reports.comparison import comparison_blocks, contest_blocks, own_name
from bayeslog.reports.document import Block, Heading, Lines
from bayeslog.reports.evaluation import (
    MOST_LISTED,
    decision_blocks,
    detail_blocks,
    estimator_blocks,
    headline_blocks,
)
from bayeslog.reports.held_out import holds_tested_rows, write_tested_rows
from bayeslog.reports.json_values import MOST_ITEMS, evaluation_json, rival_json
from bayeslog.reports.predictions import unseen_notes

_RIVALS = (*LEARNERS, "naive", "tan", "aode")
# scikit-learn learns anew for each row that is left out, so past this many the default is folds.
_MOST_LEFT_OUT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, metavar="K", help="stratified K-fold cross-validation")
    add("--split", type=_share, metavar="SHARE", help="test on this share of the rows, as 0.25")
    add(
        "--test",
        nargs="?",
        const=True,
        metavar="FILE",
        help="test on the rows of FILE, or without one on the test/3 facts of DATA",
    )
    add("--training", action="store_true", help="test on the very rows that were learnt from")
    add_seed_option(parser, "for dealing the folds or the split")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--compare", action="store_true", help="set all estimators side by side")
    add(
        "--against",
        type=_rivals,
        action="extend",
        default=[],
        metavar="NAMES",
        help=f"test other learners on the same folds: {', '.join(_RIVALS)}",
    )
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="write each tested row's probabilities")
    add("--html", type=Path, metavar="FILE", help="also write a page with the ROC curve")
    add("-f", "--force", action="store_true", help="let -o and --html replace any file")
    add("--all", action="store_true", help="list every missed row and every class")
    add_model_options(parser, default="laplace")


@console()
def run(args: argparse.Namespace) -> int:
    chosen = chosen_estimator(args)
    _check_options(args)
    dataset = read_data(args)
    test = _test_rows(dataset, args)
    source = what_was_read(dataset, None if args.test is True else test)
    say([source], aside=args.json)
    with progress_bar("Testing") as progress:
        result, others = _results(
            dataset.table, test.table if test else None, chosen, args, progress
        )
    labels, most = (test or dataset).row_labels, None if args.all else MOST_LISTED
    model = result.model
    notes = estimator_blocks(model, dataset.table)
    if args.compare:  # It gives each estimator's rule, so only what they share stays.
        notes = notes[1:] if chosen.bins else decision_blocks(model)
    details: list[Block] = []
    if test:
        notes.append(Lines(unseen_notes(model, test.table)))
    if args.compare:
        main = comparison_blocks([*others.values()], labels, most)
    elif args.against:
        main = contest_blocks(result, others)
    else:
        main, details = headline_blocks(result, labels, most), detail_blocks(result, labels, most)
    written = []
    if args.output:
        with replacing(args.output) as file:
            write_tested_rows(file, result, labels)
        written.append(f"Wrote {counted(len(result.actual), 'row')} to {args.output}")
    if args.html:
        drawn = {chosen.name if args.compare else own_name(result): result, **others}
        page = [*main, *probability_charts(drawn), *details, Heading("Data and rules")]
        write_page(args.html, chosen, dataset, [*page, source, *notes])
        written.append(f"Wrote {args.html}")
    if args.json:
        say(notes, aside=True)
        most = None if args.all else MOST_ITEMS
        value = {**evaluation_json(result, labels, most), "read": dataset.notes}
        if args.compare:
            value["comparison"] = [evaluation_json(r, labels, most) for r in others.values()]
        if args.against:
            value["against"] = [rival_json(*item, result, labels, most) for item in others.items()]
        print_json(value)
    else:
        say([*notes, *main, *details], gap=args.compare)
    say([Lines(written)], aside=True)
    return 0


def _check_options(args: argparse.Namespace) -> None:
    rows = None if args.test is True else args.test
    check_csv(args, holds_tested_rows, rows)
    check_page(args, rows)
    if LEARNERS.keys() & args.against and not can_learn():
        advice = 'run pip install ".[sklearn]" in the bayeslog clone'
        raise InputError(f"--against needs scikit-learn: {advice}")


def _test_rows(dataset: DataFile, args: argparse.Namespace) -> DataFile | None:
    if args.test is None:
        return None
    if args.test is not True:
        return read_test(args.test, dataset, args)
    if dataset.test_reading is None:
        raise InputError(f"{args.data} has no test/3 facts; name a file of rows after --test")
    return DataFile(dataset.name, dataset.test_reading).expanded()


def _results(
    table: Dataset,
    test: Dataset | None,
    chosen: Estimator,
    args: argparse.Namespace,
    progress: Progress,
) -> tuple[Evaluation, dict[str, Evaluation]]:
    """The chosen estimator's result, and by name those that are shown beside it."""
    names = dict.fromkeys(ESTIMATORS if args.compare else args.against)
    if args.against and (own := chosen.model if chosen.has_pairs else "naive") in names:
        raise InputError(f"{own} is the model that is being tested; name others after --against")
    ours = _evaluate(table, test, chosen, args, stage(progress, 0, len(names) + 1))

    def others() -> Iterator[tuple[str, Evaluation]]:
        for index, name in enumerate(names, 1):
            own = stage(progress, index, len(names) + 1)
            if name == chosen.name:
                yield name, ours
            elif name in LEARNERS:
                yield name, rival(name, ours, table, test, args.seed, own)
            elif estimator := _variant(args, name):
                yield name, _evaluate(table, test, estimator, args, own)

    return ours, dict(others())


def _variant(args: argparse.Namespace, name: str) -> Estimator | None:
    """The options under another model, or under another estimator if that takes them."""
    if name not in ESTIMATORS:
        return chosen_estimator(argparse.Namespace(**vars(args) | {"model": name}))
    with suppress(ValueError):
        changes = {"estimator": name, "alpha": None, "m": None}
        return estimator_from(vars(args) | changes)
    return None


def _evaluate(
    table: Dataset,
    test: Dataset | None,
    estimator: Estimator,
    args: argparse.Namespace,
    progress: Progress,
) -> Evaluation:
    if test is not None:
        return on_test(table, test, estimator, progress)
    if args.training:
        return on_training(table, estimator, progress)
    if args.split is not None:
        return on_split(table, estimator, args.split, args.seed, progress)
    if args.folds is not None:
        return cross_validate(table, estimator, args.folds, args.seed, progress)
    if LEARNERS.keys() & args.against and len(table) > _MOST_LEFT_OUT:
        return cross_validate(table, estimator, 10, args.seed, progress)
    return leave_one_out(table, estimator, progress)


def _share(text: str) -> float:
    try:
        return to_share("the share of rows to test", text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _rivals(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or not set(names) <= set(_RIVALS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(_RIVALS)}, with commas between")
    return names
