"""Asks the user what the tracer should do at a port."""

from typing import Final

from bayeslog.frontends.repl.terminal import Terminal
from bayeslog.prolog.debugger.tracer import Command, Tracer

_COMMANDS: Final[dict[str, tuple[Command, str]]] = {
    "c": ("creep", "go to the next port (also Enter or space)"),
    "s": ("skip", "run this goal without showing what it calls"),
    "l": ("leap", "run to the next spy point, or to the answer"),
    "r": ("retry", "start this goal again"),
    "f": ("fail", "make this goal fail"),
    "n": ("nodebug", "switch the tracer off and go on"),
    "a": ("abort", "give up the query"),
}
_MENU: Final = [
    *(f"{key}  {command:8} {meaning}" for key, (command, meaning) in _COMMANDS.items()),
    "g  goals    show the goals that led here",
]
_HINT: Final = "Enter: creep, s: skip, l: leap, a: abort, h: help"
_GOALS_SHOWN: Final = 20


def ask_at_port(terminal: Terminal, tracer: Tracer) -> Command:
    line = terminal.screen.open_line
    while True:
        try:
            key = terminal.read_key("".join(_COMMANDS) + "g \n", _HINT)
        except EOFError:
            key = "a"
        if key in ("\n", " ", *_COMMANDS):
            command = _COMMANDS[key.strip() or "c"][0]
            terminal.show(f" ? {command}", "quiet")
            return command
        terminal.start_line()
        for text in tracer.goals(_GOALS_SHOWN) if key == "g" else _MENU:
            terminal.show(f"      {text}\n", "quiet")
        terminal.show(line)
