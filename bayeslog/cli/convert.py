"""Convert data between example/3 facts, CSV and ARFF."""

import argparse
import os
from pathlib import Path

from bayeslog.cli.data_options import add_data_options, read_options
from bayeslog.files import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a data file, or a bundled name")
    parser.add_argument("out", metavar="OUT", type=Path, help="a .pl, .csv or .arff file to write")
    parser.add_argument("-f", "--force", action="store_true", help="replace OUT if it exists")
    parser.add_argument("--json", action="store_true", help="say what was done as one JSON value")
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    from bayeslog.datasets.load import load_dataset, locate
    from bayeslog.datasets.save import output_paths, save_dataset

    dataset = load_dataset(args.data, read_options(args))
    paths = output_paths(dataset, args.out)
    for path in filter(os.path.exists, paths):
        if path.samefile(locate(args.data)):
            raise InputError(f"{path}: this is the file being read; choose another name")
        if not args.force:
            raise InputError(f"{path}: this file exists; add --force to replace it")
    done = save_dataset(dataset, args.out)
    if args.json:
        import json

        files = list(map(str, paths))
        summary = {"rows": len(dataset.table), "read": dataset.notes, "files": files, "notes": done}
        print(json.dumps(summary))
    else:
        print(f"Read {dataset.name}: {'; '.join(dataset.notes)}.", *done, sep="\n")
    return 0
