import pytest

from bayeslog import Prolog
from bayeslog.session.events import Failed
from bayeslog.session.rendering import print_events
from bayeslog.session.toplevel import Toplevel


@pytest.fixture
def p():
    return Prolog()


@pytest.fixture
def loans(p, capsys):
    p.consult("loandata")
    capsys.readouterr()
    return p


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
