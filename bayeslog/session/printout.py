"""Something to show, which prints as text and appears as HTML in a notebook."""

from collections.abc import Callable


class Printout:
    def __init__(self, text: Callable[[], str], html: Callable[[], str]) -> None:
        self._text = text
        self._html = html

    def __repr__(self) -> str:
        return self._text().rstrip("\n")

    def _repr_html_(self) -> str:
        return self._html()
