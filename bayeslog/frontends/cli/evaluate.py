"""Measure how well Naive Bayes predicts a table: by leave-one-out, unless told otherwise.

bayeslog evaluate playtennis --compare
bayeslog evaluate days.csv --folds 10
bayeslog evaluate train.csv --test test.csv
"""

import argparse

from bayeslog.files import InputError
from bayeslog.frontends.cli.console import console
from bayeslog.frontends.cli.data_options import read_data, read_more
from bayeslog.frontends.cli.model_options import (
    add_model_options,
    add_seed_option,
    chosen_estimator,
)
from bayeslog.frontends.cli.printing import print_json, progress_bar, say, what_was_read
from bayeslog.lab.load import DataFile
from bayeslog.models.estimators import ESTIMATORS, Estimator
from bayeslog.models.metrics import Evaluation
from bayeslog.models.validation import (
    Progress,
    cross_validate,
    fit,
    leave_one_out,
    on_test,
    on_training,
    stage,
)
from bayeslog.reports.document import Block, Lines
from bayeslog.reports.evaluation import (
    MOST_LISTED,
    comparison_blocks,
    estimator_blocks,
    evaluation_blocks,
)
from bayeslog.reports.json_values import MOST_ITEMS, evaluation_json
from bayeslog.reports.predictions import unseen_notes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, metavar="K", help="stratified K-fold cross-validation")
    add(
        "--test",
        nargs="?",
        const=True,
        metavar="FILE",
        help="test on the rows of FILE, or without one on the test/3 facts of DATA",
    )
    add("--training", action="store_true", help="test on the very rows that were learnt from")
    add_seed_option(parser, "for dealing the folds")
    parser.add_argument("--compare", action="store_true", help="set all estimators side by side")
    parser.add_argument("--all", action="store_true", help="list every missed row and every class")
    add_model_options(parser, default="laplace")


@console()
def run(args: argparse.Namespace) -> int:
    chosen = chosen_estimator(args)
    dataset = read_data(args)
    test = _test_rows(dataset, args)
    estimators = ({**ESTIMATORS} if args.compare else {}) | {chosen.name: chosen}
    say([what_was_read(dataset, None if args.test is True else test)], aside=args.json)
    with progress_bar("Testing") as progress:
        results = {
            name: _evaluate(dataset, test, estimator, args, stage(progress, index, len(estimators)))
            for index, (name, estimator) in enumerate(estimators.items())
        }
    result, labels = results[chosen.name], (test or dataset).row_labels
    blocks: list[Block] = [] if args.compare else estimator_blocks(result.estimator, dataset.table)
    if test:
        blocks.append(Lines(unseen_notes(fit(dataset.table, chosen), test.table)))
    if args.json:
        say(blocks, aside=True)
        most = None if args.all else MOST_ITEMS
        value = {**evaluation_json(result, labels, most), "read": dataset.notes}
        if args.compare:
            value["comparison"] = [evaluation_json(r, labels, most) for r in results.values()]
        print_json(value)
    elif args.compare:
        say([*blocks, *comparison_blocks([*results.values()], labels, _most(args))], gap=True)
    else:
        say([*blocks, *evaluation_blocks(result, labels, _most(args))])
    return 0


def _most(args: argparse.Namespace) -> int | None:
    return None if args.all else MOST_LISTED


def _test_rows(dataset: DataFile, args: argparse.Namespace) -> DataFile | None:
    if args.test is None:
        return None
    if args.test is not True:
        return read_more(args.test, dataset, args)
    if dataset.test_reading is None:
        raise InputError(f"{args.data} has no test/3 facts; name a file of rows after --test")
    return DataFile(dataset.name, dataset.test_reading)


def _evaluate(
    dataset: DataFile,
    test: DataFile | None,
    estimator: Estimator,
    args: argparse.Namespace,
    progress: Progress,
) -> Evaluation:
    if test:
        return on_test(dataset.table, test.table, estimator, progress)
    if args.training:
        return on_training(dataset.table, estimator, progress)
    if args.folds is not None:
        return cross_validate(dataset.table, estimator, args.folds, args.seed, progress)
    return leave_one_out(dataset.table, estimator, progress)
