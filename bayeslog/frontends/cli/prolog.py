"""A Prolog with Naive Bayes built in. Loads the files, then takes queries.

examples:
  bayeslog loandata                     the prompt, with the lab's loan data loaded
  bayeslog family.pl -g main            run one goal
  bayeslog script.pl -g main -- a b     give the list [a, b] to your main/1
  bayeslog a.pl a.plt -g run_tests      run unit tests
  bayeslog loandata < queries.txt       print the first answer to each query

other commands (each has its own --help):
  bayeslog replay SCRIPT...             run, check or update a transcript, such as lab8
  bayeslog mark HANDOUT FOLDER          mark a whole class
  bayeslog report DATA                  show the model of a table
  bayeslog evaluate DATA                measure its error
  bayeslog predict DATA NEW             classify new rows
  bayeslog convert DATA OUT             save a table in another format
"""

import argparse
import gc
import sys
from contextlib import suppress
from pathlib import Path

from bayeslog.files import InputError
from bayeslog.frontends.cli import COMMANDS
from bayeslog.frontends.cli.console import add_digits_option, console
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.paths import find_source
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import make_list
from bayeslog.session.events import Failed
from bayeslog.session.rendering import print_events
from bayeslog.session.toplevel import Toplevel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a program, data set or table")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "-g",
        "--goal",
        action="append",
        default=[],
        help="run GOAL once and exit: 0 if it succeeds, 1 if it fails, 2 after an error",
    )
    mode.add_argument(
        "--record", type=Path, metavar="FILE", help="save the session as a script that replays"
    )
    parser.add_argument("--force", action="store_true", help="let --record replace any file")
    add_digits_option(parser)
    parser.set_defaults(argv=[])
    parser.add_argument("--version", action="store_true", help="print the version and exit")


def run(args: argparse.Namespace) -> int:
    if args.version:
        from importlib.metadata import version

        print(f"bayeslog {version('bayeslog')}")
        return 0
    engine = new_engine()
    if args.files:
        _refuse_mistyped_command(args.files[0], engine)
    engine.flags["argv"] = make_list(args.argv)
    with console():
        try:
            if args.record:
                from bayeslog.frontends.transcript.recorder import recording

                with recording(engine, args.record, args.force) as recorder:
                    status = _run_session(recorder, args)
            else:
                status = _run_session(Toplevel(engine), args)
        except Halt as halt:
            status = halt.status
        finally:
            _run_halt_goals(engine)
            engine.streams.close_all()
    # Frozen objects are left to the operating system, which frees a big program at once.
    gc.freeze()
    loader = engine.part(Loader)
    return 2 if loader.errors and status < 2 and (args.goal or loader.main_goal) else status


def _run_halt_goals(engine: Engine) -> None:
    for goal in engine.part(Loader).halt_goals.copy():
        with suppress(Halt):
            _status(engine, Toplevel(engine).run_term(goal))


def _run_session(toplevel: Toplevel, args: argparse.Namespace) -> int:
    if args.digits is not None:
        toplevel.run(f"set_prolog_flag(answer_digits, {args.digits}).")
    with collector_paused():
        status = _load_and_run(toplevel, args)
        gc.freeze()  # Or the collector's first act would be to look through all that was loaded.
    if status is not None:
        return status
    if not sys.stdin.isatty():
        return _answer_piped_queries(toplevel)
    from bayeslog.frontends.repl.prompt import run_prompt

    return run_prompt(toplevel)


def _load_and_run(toplevel: Toplevel, args: argparse.Namespace) -> int | None:
    """The exit status, or None if queries are to follow."""
    engine = toplevel.engine
    for file in args.files:
        if status := _status(engine, toplevel.load(file)):
            return status
    for goal in args.goal:
        if status := _status(engine, toplevel.run(goal)):
            return status
    if (main_goal := engine.part(Loader).main_goal) is not None:
        return _status(engine, toplevel.run_term(main_goal))
    return 0 if args.goal else None


def _answer_piped_queries(toplevel: Toplevel) -> int:
    streams = toplevel.engine.streams
    while (query := streams.user_input.read_clause_text()) is not None:
        last = print_events(toplevel.ask(query), streams.user_output.write)
        if isinstance(last, Failed):
            _status(toplevel.engine, last)
    return 0


def _status(engine: Engine, outcome: bool | Failed) -> int:
    """The exit status for a goal's outcome, once any error is reported."""
    if not outcome:
        engine.warn("the goal failed")
    if not isinstance(outcome, Failed):
        return 0 if outcome else 1
    if outcome.cause == "interrupt":
        raise KeyboardInterrupt
    engine.report("error", outcome.message)
    return 2


def _refuse_mistyped_command(word: str, engine: Engine) -> None:
    try:
        find_source(word, [], engine)
    except Thrown:
        from difflib import get_close_matches

        close = get_close_matches(word.lower(), COMMANDS, n=1) if word.isalpha() else []
        if word in ("help", "version"):
            close = [f"--{word}"]
        if close:
            raise InputError(
                f"{word} is neither a command nor a file; did you mean `bayeslog {close[0]}`?"
            ) from None
