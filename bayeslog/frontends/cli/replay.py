"""Run the queries of a transcript or handout, in plain text or Markdown, and print the session.

examples:
  bayeslog replay lab8                  a bundled script: lab8, playtennis, smoothing or tour
  bayeslog replay handout.md --check    are its answers right?
  bayeslog replay handout.md --update   write in the answers, and keep everything else
  bayeslog replay homework.txt --load student.pl --json     mark a program

The exit status is 1 if a check finds a difference, and 2 if a file cannot be used.
"""

import argparse
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bayeslog.files import InputError, bundled, read_text, replacing
from bayeslog.frontends.cli.console import add_digits_option, console
from bayeslog.frontends.transcript.authorship import Program
from bayeslog.frontends.transcript.marking import NO_QUERIES, marks
from bayeslog.frontends.transcript.rewriting import rewritten
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import Entry, Script, parse_script

BUNDLED = bundled("repl_scripts")

_MARKING_TIMEOUT = 10


class _Source(NamedTuple):
    name: str
    path: Path
    script: Script


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scripts", nargs="+", metavar="SCRIPT", help="each runs in a fresh session")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="show where the answers differ")
    mode.add_argument("--update", action="store_true", help="rewrite the answers in the file")
    parser.add_argument("--json", action="store_true", help="check, and print the result as JSON")
    parser.add_argument(
        "--load",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="load this program first; repeat it for a program of several files",
    )
    parser.add_argument(
        "--given",
        action="extend",
        default=[],
        type=lambda text: text.replace(",", " ").split(),
        metavar="NAME/ARITY,...",
        help="built-in predicates that the loaded program need not define itself",
    )
    add_digits_option(parser)
    parser.add_argument(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help=f"stop each query or load after this long (default with --load: {_MARKING_TIMEOUT})",
    )


def run(args: argparse.Namespace) -> int:
    if args.json and args.update:
        raise InputError("--json gives the result of a check, so it cannot go with --update")
    sources = [_read(name, may_be_bundled=not args.update) for name in args.scripts]
    for file in args.load:
        if not file.is_file():
            raise InputError(f"--load: there is no file {file}")
    with console():
        if not (args.check or args.json):
            return max(
                _update(each, args) if args.update else _print(each, args) for each in sources
            )
        results = [_check(source, args) for source in sources]
        passed = all(result["passed"] for result in results)
        if args.json:
            print(json.dumps({"passed": passed, "scripts": results}, indent=2))
    return 0 if passed else 1


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) > 0:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text}")


def _read(name: str, may_be_bundled: bool) -> _Source:
    path = Path(name)
    if path.is_dir() or not path.exists():
        scripts = {each.stem: each for each in sorted(BUNDLED.glob("*.txt"))}
        if not may_be_bundled or name.removesuffix(".txt") not in scripts:
            hint = f"; the bundled ones are {', '.join(scripts)}" * may_be_bundled
            raise InputError(f"there is no script {name}{hint}")
        path = scripts[path.stem]
    return _Source(name, path, parse_script(read_text(path)))


@contextmanager
def _session(source: _Source, args: argparse.Namespace) -> Iterator[tuple[Runner, list[str]]]:
    """A fresh session with the programs loaded, and the errors of loading them."""
    timeout = args.timeout or (_MARKING_TIMEOUT if args.load else math.inf)
    runner = Runner(source.path.absolute().parent, timeout)
    if args.digits is not None:
        runner.engine.flags["answer_digits"] = args.digits
    try:
        yield runner, [error for file in args.load for error in runner.load(file)]
    finally:
        runner.engine.streams.close_all()


def _require_queries(source: _Source) -> None:
    if not source.script.entries:
        raise InputError(f"{source.name}: {NO_QUERIES}")


def _print(source: _Source, args: argparse.Namespace) -> int:
    _require_queries(source)
    with _session(source, args) as (runner, load_errors):

        def answer(entry: Entry) -> list[str]:
            print(end="", flush=True)  # The query must show before its notes do.
            return runner.run(entry).printed

        for line in rewritten(source.script, answer):
            print(line)
    return 2 if load_errors else 0


def _update(source: _Source, args: argparse.Namespace) -> int:
    _require_queries(source)
    with _session(source, args) as (runner, load_errors):
        if load_errors:
            raise InputError(f"{source.name} is left as it was, as a program did not load whole")

        def answer(entry: Entry) -> list[str]:
            printed, stop = runner.run(entry)
            if stop in ("timeout", "output"):
                place = f"{source.name}:{entry.start + 1}"
                raise InputError(
                    f"{place}: the query did not finish, so the file is left as it was"
                )
            return printed

        lines = list(rewritten(source.script, answer))
    if lines == source.script.lines:
        print(f"{source.name}: no change")
        return 0
    line_end = "\r\n" if b"\r" in source.path.read_bytes() else "\n"
    with replacing(source.path) as file:
        file.writelines(line + line_end for line in lines)
    print(f"{source.name}: updated")
    return 0


def _check(source: _Source, args: argparse.Namespace) -> dict[str, Any]:
    with _session(source, args) as (runner, load_errors):
        program = Program(runner.engine, args.given)
        results = list(marks(source.script, runner, program if args.load else None))
    wrong = [mark for mark in results if not mark.is_right]
    right = len(results) - len(wrong)
    if not args.json:
        for mark in wrong:
            print(mark.describe(source.name), end="\n\n")
        summary = f"{right} of {len(results)} answers match" if results else NO_QUERIES
        print(f"{source.name}: {summary}" + "; the program did not load whole" * bool(load_errors))
    return {
        "script": source.name,
        "passed": bool(results) and not wrong and not load_errors,
        "right": right,
        "total": len(results),
        "loaded": [str(file) for file in args.load],
        "load_errors": load_errors,
        "defined": sorted(f"{name}/{arity}" for name, arity in program.sources),
        "queries": [mark.as_json() for mark in results],
    }
