"""Puts a session's engine together."""

import bayeslog.prolog.library.topics  # noqa: F401 (importing declares them)
from bayeslog.prolog.loader.library import BundledLibrary
from bayeslog.prolog.machine.engine import Compiler, Engine
from bayeslog.prolog.streams.streams import Streams


def new_engine(streams: Streams | None = None) -> Engine:
    return Engine(BundledLibrary(), _compiler, streams or Streams())


def _compiler(engine: Engine) -> Compiler:
    # Imported on first use, as a query on facts alone has no need of it.
    from bayeslog.prolog.compiler.compiler import PythonCompiler

    return PythonCompiler(engine)
