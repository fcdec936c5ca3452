"""When a file could mean two things: asking the user, or stopping with the options that settle it.

A reader calls `settle` with the choices. Each is a value of one option, so whatever is answered at
a terminal can also be given on a command line or to load_files/2.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from bayeslog.files import InputError


class Choice(NamedTuple):
    """One way to read the file: `--class species` is `Choice("class", "species", "3 values")`."""

    option: str
    value: str | bool
    meaning: str


def as_flag(choice: Choice) -> str:
    """A choice as one types it on a command line."""
    option, value, _ = choice
    if isinstance(value, bool):
        return f"--{option}" if value else f"--no-{option}"
    return f"--{option}{'=' if value.startswith('-') else ' '}{as_argument(value)}"


Spell: TypeAlias = Callable[[Choice], str]


class Doubt(InputError):
    """`cause` names the place and what is unclear there. The likeliest choice comes first."""

    def __init__(self, cause: str, choices: Sequence[Choice]) -> None:
        super().__init__(cause, choices)
        self.cause, self.choices = cause, choices

    def __str__(self) -> str:
        return self.advice("Add", as_flag)

    def advice(self, verb: str, spell: Spell, remark: str = "") -> str:
        """The cause, and a line to copy for each choice, whose meaning follows a `remark` sign."""
        lines = (f"  {line}" for line in self.lines(spell, remark))
        return "\n".join([f"{self.cause}. {verb} one of these:", *lines])

    def lines(self, spell: Spell, remark: str = "") -> list[str]:
        width = max(len(spell(choice)) for choice in self.choices)
        return [f"{spell(choice):<{width}}   {remark}{choice.meaning}" for choice in self.choices]


class Questioner:
    """Puts each of one file's doubts to the user once. `read` gives the next line that is typed."""

    def __init__(
        self, spell: Spell, write: Callable[[str], object], read: Callable[[], str]
    ) -> None:
        self._spell, self._write, self._read = spell, write, read
        self.answers: list[Choice] = []

    def __call__(self, doubt: Doubt) -> Choice | None:
        """The choice that the user gives by number or by value, or None after an empty line."""
        if earlier := [choice for choice in doubt.choices if choice in self.answers]:
            return earlier[0]
        lines = (f"  {n}. {line}\n" for n, line in enumerate(doubt.lines(self._spell), 1))
        self._write(f"{doubt.cause}.\n{''.join(lines)}")
        named = {c.value.casefold(): c for c in doubt.choices if isinstance(c.value, str)}
        named |= {self._spell(choice).casefold(): choice for choice in doubt.choices}
        named |= {str(number): choice for number, choice in enumerate(doubt.choices, 1)}
        while True:
            self._write("Type a number, or Enter to stop: ")
            if not (answer := self._read().strip().casefold()):
                return None
            if choice := named.get(answer) or named.get(answer.removesuffix(".")):
                self.answers.append(choice)
                return choice


Ask: TypeAlias = Callable[[Doubt], Choice | None]


def settle(ask: Ask | None, cause: str, *choices: Choice) -> Choice:
    """The user's choice. Raises Doubt if there is nobody to ask, or no answer."""
    doubt = Doubt(cause, choices)
    if ask and (choice := ask(doubt)):
        return choice
    raise doubt


def as_argument(word: str) -> str:
    """A word as one types it on a command line. Double quotes work on Windows too, so they lead."""
    if re.fullmatch(r"[\w.,-]+", word):
        return word
    if re.search(r'["$`!\\]', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'
