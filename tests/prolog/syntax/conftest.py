import pytest

from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader


@pytest.fixture
def operators():
    return Operators()


@pytest.fixture
def reader(operators):
    return Reader(operators, {})
