import pytest

from bayeslog.data.columns import cells
from bayeslog.data.dataset import Numeric
from bayeslog.data.doubt import Doubt, as_flag
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError
from bayeslog.lab.load import load_dataset


class Loader:
    """Reads text or bytes as if a user had saved them."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, content, name="data.csv"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def __call__(self, content, name="data.csv", **options):
        return load_dataset(self.save(content, name), ReadOptions(**options))

    def columns(self, content, name="data.csv", **options):
        return self.plain(self(content, name, **options).table)

    def error(self, content, name="data.csv", **options):
        with pytest.raises(InputError) as caught:
            self(content, name, **options)
        return str(caught.value).removeprefix(str(self.folder))[1:]

    def choices(self, content, name="data.csv", **options):
        """The options that are offered when reading stops in doubt."""
        with pytest.raises(Doubt) as caught:
            self(content, name, **options)
        return list(map(as_flag, caught.value.choices))

    @staticmethod
    def plain(table):
        """Each column by name: floats if it is numeric, else text, with None where missing."""
        return {
            column.name: [
                float(cell) if cell is not None and isinstance(column, Numeric) else cell
                for cell in cells(column)
            ]
            for column in table.columns
        }


@pytest.fixture
def load(tmp_path):
    return Loader(tmp_path)
