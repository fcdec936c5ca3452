"""What report, evaluate and predict share: their data, their estimator and their output options."""

import argparse
from typing import Literal

from bayeslog.files import InputError
from bayeslog.frontends.cli.data_options import add_data_options
from bayeslog.models.estimators import ESTIMATORS, Estimator, estimator_named


def add_model_options(parser: argparse.ArgumentParser, default: str) -> None:
    """Add DATA, --json, and the options of the estimator and of the reader."""
    parser.add_argument(
        "data",
        metavar="DATA",
        help="example/3 facts, delimited text, ARFF, a workbook, or a bundled name (playtennis)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON value and no text")
    parser.set_defaults(default_estimator=default)
    add = parser.add_argument_group("the estimator").add_argument
    add("--estimator", choices=ESTIMATORS, type=str.lower, help=f"default: {default}")
    add(
        "--alpha",
        type=_alpha,
        metavar="A|auto",
        help="laplace, adding A to every count; auto picks A by leave-one-out in the training rows",
    )
    add("--m", type=float, metavar="M", help="laplace, with the m-estimate of weight M")
    add_data_options(parser)


def add_seed_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--seed", type=_seed, default=0, metavar="N", help=f"{purpose} (default: 0)"
    )


def chosen_estimator(args: argparse.Namespace) -> Estimator:
    smoothed = args.alpha is not None or args.m is not None
    name = args.estimator or ("laplace" if smoothed else args.default_estimator)
    try:
        return estimator_named(name, args.alpha, args.m)
    except ValueError as error:
        raise InputError(str(error)) from error


def _alpha(text: str) -> float | Literal["auto"]:
    try:
        return "auto" if text == "auto" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give a number such as 0.5, or auto") from None


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number from 0 up")
    return int(text)
