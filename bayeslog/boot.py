"""Puts a session's engine together."""

import bayeslog.builtins.topics  # noqa: F401 (importing declares them)
from bayeslog.compiler.compiler import PythonCompiler
from bayeslog.engine.engine import Engine
from bayeslog.engine.streams import Streams
from bayeslog.loader.library import BundledLibrary


def new_engine(streams: Streams | None = None) -> Engine:
    return Engine(BundledLibrary(), PythonCompiler, streams or Streams())
