"""Reading a data file, with the options that every command has for it."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from bayeslog.data.columns import frequencies
from bayeslog.data.doubt import Ask, Questioner, as_flag
from bayeslog.data.options import (
    DECIMAL_NAMES,
    SEPARATOR_NAMES,
    Progress,
    ReadOptions,
    is_separator,
)
from bayeslog.files import InputError
from bayeslog.frontends.cli.printing import progress_bar
from bayeslog.lab.load import DataFile, load_dataset, load_like
from bayeslog.models.priors import check_priors, to_priors
from bayeslog.models.validation import training_rows


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that the readers here obey."""
    group = parser.add_argument_group(
        "reading the data",
        "These override the guesses. COLUMNS are names, numbers from 1, ranges such as 2-5, or "
        "all, with commas between them.",
    )
    add = group.add_argument

    def add_list(option: str, metavar: str, meaning: str) -> None:
        add(option, metavar=metavar, type=_words, action="extend", help=meaning)

    add("--class", dest="class_column", metavar="NAME|N", help="the class column")
    add_list("--ignore", "COLUMNS", "leave these columns out")
    add_list("--nominal", "COLUMNS", "take these columns as categories")
    add_list("--numeric", "COLUMNS", "take these columns as measurements")
    add_list("--text", "COLUMNS", "learn these columns by their words")
    add("--weight", metavar="NAME|N", help="the column with each row's count or probability")
    add_list("--names", "NAMES", "name every column, in order")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add(
        "--separator",
        type=_separator,
        metavar="MARK",
        help="comma, semicolon, tab, bar, space, aligned (two or more blanks) or any character",
    )
    add("--decimal", choices=DECIMAL_NAMES, metavar="{point,comma}", help="the decimal mark")
    add("--case", choices=("keep", "fold"), help="whether Aa and aa are two values or one")
    add_list("--missing", "WORDS", "what means no value, besides ? and an empty cell")
    add("--sheet", metavar="NAME|N", help="the sheet of a workbook")
    add("--encoding", type=_encoding, metavar="NAME", help="such as utf-8, cp1251 or gbk")
    add(
        "--transpose",
        action=argparse.BooleanOptionalAction,
        help="whether each line is an attribute, rather than an example",
    )


def read_data(args: argparse.Namespace) -> DataFile:
    """The rows to learn from, with one for each case of a frequency table."""
    data = read_as_written(args)
    if args.words and not {"text", "bag"} & {each.kind for each in data.table.schema.attributes}:
        raise InputError(f"{args.data}: --words is for a column of text; name one with --text")
    if args.priors:
        classes = training_rows(data.table)[0].target
        counts = zip(classes.values, frequencies(classes), strict=True)
        check_priors(to_priors(args.priors), [label for label, rows in counts if rows])
    return data.expanded()


def read_as_written(args: argparse.Namespace) -> DataFile:
    with _reading(args) as options:
        return load_dataset(args.data, options)


def read_test(source: str, dataset: DataFile, args: argparse.Namespace) -> DataFile:
    """Rows to test `dataset` on, with one for each case of a frequency table."""
    with _reading(args) as options:
        return load_like(source, dataset, options).expanded()


def read_new(source: str, dataset: DataFile, args: argparse.Namespace) -> DataFile:
    """Rows to predict from `dataset`. They need no weights."""
    unweighted = replace(dataset, reading=replace(dataset.reading, weight=None))
    with _reading(args) as options:
        return load_like(source, unweighted, options)


@contextmanager
def _reading(args: argparse.Namespace) -> Iterator[ReadOptions]:
    """The options for one file. At a terminal, they show progress and put questions."""
    with ExitStack() as bar:

        def write(text: str) -> None:
            bar.close()
            print(text, end="", file=sys.stderr, flush=True)

        is_attended = sys.stdin.isatty() and sys.stderr.isatty()
        ask = Questioner(as_flag, write, sys.stdin.readline) if is_attended else None
        yield _read_options(args, bar.enter_context(progress_bar("Reading")), ask)


def _read_options(
    args: argparse.Namespace, progress: Progress | None, ask: Ask | None
) -> ReadOptions:
    return ReadOptions(
        class_column=args.class_column,
        ignore=tuple(args.ignore or ()),
        nominal=tuple(args.nominal or ()),
        numeric=tuple(args.numeric or ()),
        text=tuple(args.text or ()),
        weight=args.weight,
        names=tuple(args.names or ()),
        header=args.header,
        separator=args.separator,
        decimal=DECIMAL_NAMES.get(args.decimal),
        case=args.case,
        missing=None if args.missing is None else tuple(args.missing),
        sheet=args.sheet,
        encoding=args.encoding,
        transpose=args.transpose,
        progress=progress,
        ask=ask,
    )


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"there is no encoding {name}") from None
    return name


def _separator(text: str) -> str:
    if text in SEPARATOR_NAMES:
        return SEPARATOR_NAMES[text]
    if not is_separator(text):
        raise argparse.ArgumentTypeError("give one character other than a quote, or a name")
    return text
