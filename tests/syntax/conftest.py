import pytest

from bayeslog.syntax.operators import Operators
from bayeslog.syntax.reader import Reader


@pytest.fixture
def operators():
    return Operators()


@pytest.fixture
def reader(operators):
    return Reader(operators, {})
