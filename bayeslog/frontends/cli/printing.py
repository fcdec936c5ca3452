"""The output of the commands that work on tables."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bayeslog.files import InputError
from bayeslog.lab.load import DataFile, locate
from bayeslog.reports.document import Block, Lines
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import phrases

# Work that ends within this many seconds shows no progress.
_PATIENCE = 0.5
_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def what_was_read(*datasets: DataFile | None) -> Block:
    sentences = (phrases(f"Read {data.name}:", data.notes) for data in datasets if data)
    return Lines([line for sentence in sentences for line in sentence.lines])


def say(blocks: Iterable[Block], aside: bool = False, gap: bool = False) -> None:
    """Print text: to standard error if it is an `aside`, as beside JSON; after a `gap`."""
    stream = sys.stderr if aside else sys.stdout
    print("\n" * gap + as_text(blocks), end="", file=stream, flush=True)


def print_json(value: Mapping[str, object]) -> None:
    """One JSON object, a key to a line. Deeper indenting would take several times as long."""
    items = (f"  {_encode(key)}: {_encode(item)}" for key, item in value.items())
    _print_items("{", items, "}")


def print_json_list(values: Iterable[object]) -> None:
    """One JSON list, an item to a line, without holding all the items."""
    _print_items("[", map(_encode, values), "]")


def _print_items(opening: str, items: Iterable[str], closing: str) -> None:
    sys.stdout.write(opening)
    lead = "\n"
    for item in items:
        sys.stdout.write(lead + item)
        lead = ",\n"
    print(f"\n{closing}")


def refuse_overwrite(output: Path | None, *sources: str | None) -> None:
    for source in filter(None, sources):
        if output is not None and output.exists() and output.samefile(locate(source)):
            raise InputError(f"{output} is an input of this command; write to another file")


@contextmanager
def progress_bar(work: str, wanted: bool = True) -> Iterator[Callable[[float], None] | None]:
    """A function to call with the share that is done; None unless a terminal would show it."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    started = time.monotonic()
    show: Callable[[float], None] | None = None
    with ExitStack() as stack:

        def update(share: float) -> None:
            nonlocal show
            if show is None and time.monotonic() - started > _PATIENCE:
                show = stack.enter_context(_rich_bar(work))
            if show:
                show(share)

        yield update


@contextmanager
def _rich_bar(work: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(work, total=1)
        yield lambda share: bar.update(task, completed=share)
