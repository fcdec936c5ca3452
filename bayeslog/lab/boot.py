"""Puts together an engine that knows Naive Bayes."""

from bayeslog.lab.hooks import LabHooks
from bayeslog.prolog.boot import plain_engine
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.streams.streams import Streams


def new_engine(streams: Streams | None = None) -> Engine:
    engine = plain_engine(streams, ["bayeslog.lab.naive_bayes"])
    engine.hooks = engine.part(LabHooks)
    return engine
