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

    @property
    def flag(self) -> str:
        """The choice as one types it on a command line."""
        if isinstance(self.value, bool):
            return f"--{self.option}" if self.value else f"--no-{self.option}"
        joint = "=" if self.value.startswith("-") else " "
        return f"--{self.option}{joint}{as_argument(self.value)}"


Spell: TypeAlias = Callable[[Choice], str]


class Doubt(InputError):
    """`cause` names the place and what is unclear there. The likeliest choice comes first."""

    def __init__(self, cause: str, choices: Sequence[Choice]) -> None:
        super().__init__(cause, choices)
        self.cause, self.choices = cause, choices

    def __str__(self) -> str:
        return self.advice("Add", lambda choice: choice.flag)

    def advice(self, verb: str, spell: Spell) -> str:
        """The cause, and a line to copy for each choice."""
        lines = (f"  {line}" for line in self._lines(spell))
        return "\n".join([f"{self.cause}. {verb} one of these:", *lines])

    def put_to_user(
        self, spell: Spell, write: Callable[[str], object], read: Callable[[], str]
    ) -> Choice | None:
        """The choice that the user gives by number or by value, or None after an empty line."""
        numbered = dict(enumerate(self.choices, 1))
        lines = (f"  {n}. {line}\n" for n, line in zip(numbered, self._lines(spell), strict=True))
        write(f"{self.cause}.\n{''.join(lines)}")
        answers = {str(c.value).casefold(): c for c in self.choices if isinstance(c.value, str)}
        answers |= {spell(choice).casefold(): choice for choice in self.choices}
        answers |= {str(number): choice for number, choice in numbered.items()}
        while True:
            write("Type a number, or Enter to stop: ")
            answer = read().strip().casefold()
            if choice := answers.get(answer) or answers.get(answer.removesuffix(".")):
                return choice
            if not answer:
                return None

    def _lines(self, spell: Spell) -> list[str]:
        width = max(len(spell(choice)) for choice in self.choices)
        return [f"{spell(choice):<{width}}   {choice.meaning}" for choice in self.choices]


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
