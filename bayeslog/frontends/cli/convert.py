"""Convert data between example/3 facts, CSV and ARFF."""

import argparse
from pathlib import Path

from bayeslog.frontends.cli.console import console
from bayeslog.frontends.cli.data_options import add_data_options, read_as_written
from bayeslog.frontends.cli.printing import (
    print_json,
    progress_bar,
    refuse_overwrite,
    say,
    what_was_read,
)
from bayeslog.lab.save import output_paths, save_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a data file, or a bundled name")
    parser.add_argument("out", metavar="OUT", type=Path, help="a .pl, .csv or .arff file to write")
    parser.add_argument("-f", "--force", action="store_true", help="replace OUT whatever it holds")
    parser.add_argument("--json", action="store_true", help="say what was done as one JSON value")
    add_data_options(parser)


@console()
def run(args: argparse.Namespace) -> int:
    dataset = read_as_written(args)
    paths = output_paths(dataset, args.out)
    for path in paths:
        refuse_overwrite(path, args.data)
    say([what_was_read(dataset)], aside=args.json)
    with progress_bar("Writing") as progress:
        done = save_dataset(dataset, args.out, progress, None if args.force else "add --force")
    if args.json:
        print_json({"rows": len(dataset.table), "files": list(map(str, paths)), "notes": done})
    else:
        print(*done, sep="\n")
    return 0
