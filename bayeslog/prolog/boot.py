"""Puts an engine together."""

from collections.abc import Sequence

from bayeslog.prolog.library import TOPICS
from bayeslog.prolog.loader.library import library_of
from bayeslog.prolog.machine.engine import Compiler, Engine
from bayeslog.prolog.machine.resolution import link
from bayeslog.prolog.streams.streams import Streams


def plain_engine(streams: Streams | None = None, more_topics: Sequence[str] = ()) -> Engine:
    """`more_topics` names packages that are laid out like those in `prolog.library`."""
    return Engine(library_of((*more_topics, *TOPICS)), link, _compiler, streams or Streams())


def _compiler(engine: Engine) -> Compiler:
    # Imported on first use, as a query on facts alone has no need of it.
    from bayeslog.prolog.compiler.compiler import PythonCompiler

    return PythonCompiler(engine)
