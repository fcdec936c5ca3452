"""Files that other people saved, which are kept outside the project."""

from pathlib import Path

import pytest

from bayeslog.data.columns import cells, frequencies
from bayeslog.lab.load import load_dataset

DATA = Path(__file__).parents[3] / "shared" / "data"

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the outside data is not here")


@pytest.mark.parametrize("path", sorted(DATA.glob("tennis/*")), ids=lambda path: path.name)
def test_playtennis_as_seven_people_saved_it(path):
    table = load_dataset(str(path)).table
    assert [len(column.values) <= 3 for column in table.attributes] == [True] * 4
    assert sorted(frequencies(table.target)) == [5, 9]


def test_votes_have_their_class_first_and_many_gaps():
    table = load_dataset(str(DATA / "uci" / "house-votes-84.data")).table
    assert sorted(frequencies(table.target)) == [168, 267]
    assert sum(cells(column).count(None) for column in table.attributes) == 392
