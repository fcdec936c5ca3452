"""Lets a handout give a float in full, as SWI-Prolog prints it, where the prompt would round it."""

import re
from collections.abc import Collection
from typing import Final

from bayeslog.frontends.transcript.answers import Written
from bayeslog.frontends.transcript.lines import BINDING, CLOSINGS, content
from bayeslog.prolog.syntax.numbers import format_number

# Further digits depend on the order in which a right program multiplies.
_MOST_DIGITS: Final = 12
_QUOTED_OR_FLOAT: Final = re.compile(
    r"""'[^']*'|"[^"]*"|%.*|(?<![\w.])(\d+\.\d+)(e[-+]?\d+)?(?!\w)"""
)


def as_precise_as_written(
    written: Written, variables: Collection[str], digits: int
) -> tuple[Written, int]:
    """The answer as the prompt would show it, and to how many digits: `digits`, or more."""
    places = _binding_lines(written, variables)
    found = (each for at in places for each in _QUOTED_OR_FLOAT.finditer(written.lines[at].text))
    lengths = [len(each[1].replace(".", "").strip("0")) for each in found if each[1]]
    digits = max(digits, min(max(lengths, default=0), _MOST_DIGITS))

    def rounded(match: re.Match[str]) -> str:
        is_in_full = match[1] and format_number(float(match[0])) == match[0]
        return format_number(float(match[0]), digits) if is_in_full else match[0]

    lines = list(written.lines)
    for at in places:
        lines[at] = lines[at]._replace(text=_QUOTED_OR_FLOAT.sub(rounded, lines[at].text))
    return written._replace(lines=lines), digits


def _binding_lines(written: Written, variables: Collection[str]) -> list[int]:
    """With the lines that they are wrapped over. Output comes before a solution's bindings."""
    places, is_binding = [], False
    for place, line in enumerate(written.lines[: written.required]):
        text = content(line.text)
        binding = BINDING.match(text)
        is_binding = is_binding or bool(binding and binding[1] in variables)
        places += [place] * is_binding
        is_binding = is_binding and not text.endswith(";") and text not in CLOSINGS
    return places
