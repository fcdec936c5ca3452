import pytest


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """The working folder, with nothing in it."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
