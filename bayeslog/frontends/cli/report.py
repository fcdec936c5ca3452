"""Print everything about Naive Bayes on a table: priors, conditionals, every row's probabilities,
how well it predicts, leave-one-out, zero counts and a learning curve.

  bayeslog report playtennis --instance rain,cool,high,weak
  bayeslog report days.csv --estimator laplace --html days.html
"""

import argparse
from pathlib import Path

from bayeslog.data.text import Text
from bayeslog.frontends.cli.console import console
from bayeslog.frontends.cli.data_options import read_data
from bayeslog.frontends.cli.model_options import (
    add_model_options,
    add_seed_option,
    chosen_estimator,
)
from bayeslog.frontends.cli.outputs import check_page, write_page
from bayeslog.frontends.cli.printing import print_json, progress_bar, say, what_was_read
from bayeslog.frontends.cli.typed_row import typed_row
from bayeslog.reports.document import Paragraph
from bayeslog.reports.findings import study
from bayeslog.reports.json_values import MOST_ITEMS, report_json
from bayeslog.reports.report import page_blocks, report_blocks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--instance",
        action="append",
        default=[],
        metavar="VALUES",
        help="work out one row, given as rain,cool,high,weak or outlook=rain,wind=weak",
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page with charts")
    parser.add_argument("-f", "--force", action="store_true", help="let --html replace any file")
    parser.add_argument("--all", action="store_true", help="cut nothing short for a big table")
    add_seed_option(parser, "for the learning curve's draws")
    add_model_options(parser, default="plain")


@console()
def run(args: argparse.Namespace) -> int:
    estimator = chosen_estimator(args)
    check_page(args)
    dataset = read_data(args)
    if any(isinstance(column, Text) for column in dataset.table.attributes):
        # Unsmoothed, nearly every new text would rule out every class.
        estimator = chosen_estimator(args, "laplace")
    instances = [typed_row(dataset.table, [text]).row(0) for text in args.instance]
    source = what_was_read(dataset)
    say([source], aside=args.json)
    with progress_bar("Testing") as progress:
        findings = study(
            dataset.table, estimator, dataset.row_labels, instances, args.seed, progress
        )
    if args.html:
        write_page(args.html, estimator, dataset, page_blocks(findings, args.all, source))
    if args.json:
        print_json(
            {**report_json(findings, None if args.all else MOST_ITEMS), "read": dataset.notes}
        )
    else:
        say(report_blocks(findings, args.all), gap=bool(instances))
    if args.html:
        say([Paragraph(f"Wrote {args.html}")], aside=True)
    return 0
