"""A Prolog with Naive Bayes built in."""

import argparse

from bayeslog.boot import new_engine
from bayeslog.engine.machine import Halt
from bayeslog.engine.messages import describe
from bayeslog.engine.queries import succeeds
from bayeslog.loader.consult import Loader
from bayeslog.terms.errors import PrologError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("-g", "--goal", default="true")


def run(args: argparse.Namespace) -> int:
    engine = new_engine()
    loader = engine.part(Loader)
    try:
        for file in args.files:
            loader.consult(file)
        solved = succeeds(engine, engine.reader.parse(args.goal).term)
    except PrologError as error:
        engine.report("error", describe(engine, error.ball))
        return 2
    except Halt as halt:
        return halt.status
    finally:
        engine.streams.close_all()
    return 2 if loader.errors else 0 if solved else 1
