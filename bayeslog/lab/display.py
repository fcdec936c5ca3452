"""Where explanations and reports go."""

from collections.abc import Callable

from bayeslog.prolog.machine.engine import Engine


class Display:
    """Writes their text to the current output. A notebook replaces `show`, to use their HTML."""

    def __init__(self, engine: Engine) -> None:
        self.show: Callable[[str, Callable[[], str]], None]
        self.show = lambda text, _: engine.streams.write(text)
