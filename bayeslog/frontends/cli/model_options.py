"""What report, evaluate and predict share: their data, their estimator and their output options."""

import argparse

from bayeslog.files import InputError
from bayeslog.frontends.cli.data_options import add_data_options
from bayeslog.models.estimators import ESTIMATORS, OPTIONS, Estimator, estimator_from


def add_model_options(parser: argparse.ArgumentParser, default: str) -> None:
    """Add DATA, --json, and the options of the estimator and of the reader."""
    parser.add_argument(
        "data",
        metavar="DATA",
        help="example/3 facts, delimited text, ARFF, a workbook, a folder of texts for each class,"
        " or a bundled name (playtennis)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON value and no text")
    parser.set_defaults(default_estimator=default)
    group = parser.add_argument_group("the estimator", f"The default is {default}.")
    for name, option in OPTIONS.items():
        group.add_argument(f"--{name}", metavar=option.metavar, help=option.help)
    add_data_options(parser)


def add_seed_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--seed", type=_seed, default=0, metavar="N", help=f"{purpose} (default: 0)"
    )


def chosen_estimator(args: argparse.Namespace, default: str | None = None) -> Estimator:
    try:
        return estimator_from(vars(args), ESTIMATORS[default or args.default_estimator])
    except ValueError as error:
        raise InputError(str(error)) from error


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number from 0 up")
    return int(text)
