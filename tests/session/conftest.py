import pytest

from bayeslog import Prolog


@pytest.fixture
def p():
    return Prolog()


@pytest.fixture
def loans(p, capsys):
    p.consult("loandata")
    capsys.readouterr()
    return p
