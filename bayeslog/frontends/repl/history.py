"""The queries of earlier sessions."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from platformdirs import user_state_path
from prompt_toolkit.history import FileHistory

_MOST_REMEMBERED = 5000


class QueryHistory(FileHistory):
    """Where its file cannot be read or written, it lasts for the session."""

    def __init__(self) -> None:
        self._path = user_state_path("bayeslog", appauthor=False) / "history"
        super().__init__(str(self._path))

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            yield from islice(super().load_history_strings(), _MOST_REMEMBERED)

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            super().store_string(string)
