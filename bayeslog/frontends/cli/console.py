"""The standard streams and the form of answers, for the commands that run Prolog."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bayeslog.prolog.streams.stream import StreamError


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
