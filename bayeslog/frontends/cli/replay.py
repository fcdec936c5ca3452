"""Run the queries of a transcript or handout, in plain text or Markdown, and print the session.

examples:
  bayeslog replay lab8                  a bundled script: lab8, playtennis, smoothing, text or tour
  bayeslog replay handout.md --check    are its answers right?
  bayeslog replay handout.md --update   write in the answers, and keep everything else
  bayeslog replay homework.txt --load solution.pl --update  write in your solution's answers
  bayeslog replay homework.txt --load student.pl --json     mark one program

The exit status is 1 if a check finds a difference, and 2 if a file cannot be used.
"""

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslog.files import InputError, bundled, encoding_of, read_text, replacing
from bayeslog.frontends.cli.console import MARKING_TIMEOUT, add_marking_options, console
from bayeslog.frontends.transcript.lines import is_error
from bayeslog.frontends.transcript.marking import NO_QUERIES, marks
from bayeslog.frontends.transcript.rewriting import rewritten
from bayeslog.frontends.transcript.runner import Outcome, Runner
from bayeslog.frontends.transcript.script import Exchange, Script, parse_script

if TYPE_CHECKING:
    from bayeslog.frontends.marking.results import Result

BUNDLED = bundled("repl_scripts")
_UNKNOWN = re.compile(r"unknown predicate [^\s;]+")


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
        help="load this program first, in a scratch folder; repeat it, or name a folder or zip",
    )
    add_marking_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.json and args.update:
        raise InputError("--json gives the result of a check, so it cannot go with --update")
    sources = [_read(name, may_be_bundled=not args.update) for name in args.scripts]
    for file in args.load:
        if not file.exists():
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
def _runner(source: _Source, args: argparse.Namespace) -> Iterator[Runner]:
    runner = Runner(source.path.absolute().parent, args.timeout or math.inf)
    if args.digits is not None:
        runner.engine.flags["answer_digits"] = args.digits
    try:
        yield runner
    finally:
        runner.engine.streams.close_all()


def _sitting(source: _Source, args: argparse.Namespace) -> "Result":
    """How the loaded program answers, in a process and a folder of its own."""
    from bayeslog.frontends.marking.assignment import Rules
    from bayeslog.frontends.marking.exports import Submission
    from bayeslog.frontends.marking.handouts import TranscriptHandout
    from bayeslog.frontends.marking.rehearsal import rehearse
    from bayeslog.frontends.marking.results import results_of

    is_marked = args.check or args.json
    rules = Rules(args.timeout or MARKING_TIMEOUT, args.given if is_marked else None, args.digits)
    sets_digits = is_marked and args.digits is None
    handout = TranscriptHandout(source.path.absolute(), source.script, sets_digits)
    assignment = rehearse(handout, rules, args.load, args.extras)
    for place in assignment.program_names:
        print(f"% {source.name} loads {place}, which is taken to be the program", file=sys.stderr)
    [result] = results_of(assignment, [Submission.of_files(args.load)])
    sys.stderr.write(result.loaded.messages or "".join(f"{e}\n" for e in result.loaded.errors))
    if any("there is no file" in error for error in result.loaded.errors):
        print("% a program gets only its own files; add others with --with", file=sys.stderr)
    return result


@contextmanager
def _answers(
    source: _Source, args: argparse.Namespace
) -> Iterator[tuple[Callable[[Exchange], Outcome], bool]]:
    """A function that answers each query in turn, and whether the program loaded whole."""
    if not source.script.entries:
        raise InputError(f"{source.name}: {NO_QUERIES}")
    if not args.load:
        with _runner(source, args) as runner:
            yield runner.run, True
        return
    result = _sitting(source, args)
    replies = iter(result.replies)

    def next_outcome(_: Exchange) -> Outcome:
        mark, messages = next(replies)
        sys.stderr.write(messages)
        return mark.outcome

    yield next_outcome, not result.loaded.errors


def _print(source: _Source, args: argparse.Namespace) -> int:
    with _answers(source, args) as (outcome_of, is_whole):

        def answer(entry: Exchange) -> list[str]:
            print(end="", flush=True)  # The query must show before its notes do.
            return outcome_of(entry).printed

        for line in rewritten(source.script, answer):
            print(line)
    return 0 if is_whole else 2


def _update(source: _Source, args: argparse.Namespace) -> int:
    with _answers(source, args) as (outcome_of, is_whole):
        if not is_whole:
            raise InputError(f"{source.name} is left as it was, as a program did not load whole")

        def answer(entry: Exchange) -> list[str]:
            outcome = outcome_of(entry)
            if obstacle := _obstacle_to_update(entry, outcome):
                place = f"{source.name}:{entry.start + 1}"
                raise InputError(f"{place}: {obstacle}, so the file is left as it was")
            return outcome.printed

        lines = list(rewritten(source.script, answer))
    if lines == source.script.lines:
        print(f"{source.name}: no change")
        return 0
    data = source.path.read_bytes()
    line_end, encoding = "\r\n" if b"\r" in data else "\n", encoding_of(data, source.name)
    text = "".join(line + line_end for line in lines)
    # An answer may have a letter that the file's own encoding lacks.
    fits = text.encode(encoding, "ignore").decode(encoding) == text
    with replacing(source.path, encoding if fits else "utf-8") as file:
        file.write(text)
    print(f"{source.name}: updated")
    return 0


def _obstacle_to_update(entry: Exchange, outcome: Outcome) -> str | None:
    if outcome.stop not in (None, "error", "abort", "halt"):
        return "the query did not finish"
    # Forgetting --load must not turn a handout's answers into errors.
    written = [text.strip() for _, text in entry.written.lines[: entry.written.certain]]
    unknown = outcome.stop and _UNKNOWN.search("\n".join(outcome.printed))
    if unknown and any(written) and not any(map(is_error, written)):
        return f"{unknown[0]} would replace this query's answer (--load gives it a program)"
    return None


def _check(source: _Source, args: argparse.Namespace) -> dict[str, Any]:
    if args.load:
        result = _sitting(source, args)
        sys.stderr.writelines(reply.messages for reply in result.replies)
        found, report = [] if result.loaded.is_lost else result.marks, result.as_json()
        is_weighted = any(each.points not in (0, 1) for each in result.questions)
    else:
        with _runner(source, args) as runner:
            found = list(marks(source.script, runner))
        right, is_weighted = sum(mark.is_right for mark in found), False
        report = {
            "passed": bool(found) and right == len(found),
            "right": right,
            "total": len(found),
            "load_errors": [],
            "defined": [],
            "queries": [mark.as_json() for mark in found],
        }
    if not args.json:
        for mark in (mark for mark in found if not mark.is_right):
            print(mark.describe(source.name), end="\n\n")
        score = (
            f"{report['right']} of {report['total']} {'points' if is_weighted else 'answers match'}"
        )
        warning = "; the program did not load whole" * bool(report["load_errors"])
        print(f"{source.name}: {score if source.script.entries else NO_QUERIES}{warning}")
    return {"script": source.name, "loaded": [str(file) for file in args.load], **report}
