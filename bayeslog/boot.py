"""Puts a session's engine together."""

import bayeslog.builtins.topics  # noqa: F401 (importing declares them)
from bayeslog.engine.engine import Compiler, Engine
from bayeslog.engine.streams import Streams
from bayeslog.loader.library import BundledLibrary


def new_engine(streams: Streams | None = None) -> Engine:
    return Engine(BundledLibrary(), _compiler, streams or Streams())


def _compiler(engine: Engine) -> Compiler:
    # Imported on first use, as a query on facts alone has no need of it.
    from bayeslog.compiler.compiler import PythonCompiler

    return PythonCompiler(engine)
