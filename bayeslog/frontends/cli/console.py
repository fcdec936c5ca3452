"""The standard streams and the shared options of the commands that run Prolog."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bayeslog.prolog.streams.stream import StreamError

MARKING_TIMEOUT = 10


@contextmanager
def console() -> Iterator[None]:
    """Pipes and files carry UTF-8 whatever the locale, and no character is an error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    try:
        yield
    except StreamError as failure:
        raise OSError(None, failure.reason.rpartition(": ")[2]) from failure


def add_digits_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--digits",
        type=int,
        choices=range(18),
        metavar="N",
        help="significant digits of floats in answers (default 6; 0 shows them in full)",
    )


def add_marking_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--given",
        action="extend",
        default=[],
        type=_indicators,
        metavar="NAME/ARITY,...",
        help="built-in predicates that a marked program need not define itself",
    )
    parser.add_argument(
        "--with",
        dest="extras",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="give a marked program a copy of this file or folder too",
    )
    add_digits_option(parser)
    parser.add_argument(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help=f"stop each query or load after this long (for a marked program: {MARKING_TIMEOUT})",
    )


def _indicators(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if wrong := next((name for name in names if not name.rpartition("/")[2].isdigit()), None):
        raise argparse.ArgumentTypeError(f"expected a name and arity, such as bayes/2, not {wrong}")
    return names


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) > 0:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text}")
