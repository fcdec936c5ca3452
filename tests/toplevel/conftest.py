import pytest

from bayeslog.toplevel.events import Failed
from bayeslog.toplevel.rendering import print_events
from bayeslog.toplevel.toplevel import Toplevel


@pytest.fixture
def toplevel(prolog):
    return Toplevel(prolog.engine)


@pytest.fixture
def ask(prolog, toplevel):
    """What the prompt prints for a query. An error joins `prolog.messages`."""

    def printed(query, more=False):
        start = len(prolog.written)
        write = prolog.engine.streams.user_output.write
        last = print_events(toplevel.ask(query), write, lambda: more)
        if isinstance(last, Failed):
            prolog.engine.report("error", last.message)
        return prolog.written[start:]

    return printed
