"""Renders a script again with the answers that its queries gave. All else stays as written."""

from collections.abc import Callable, Iterator

from bayeslog.frontends.transcript.checker import Tokens, alignment, check, tokens
from bayeslog.frontends.transcript.lines import BINDING, Line, content, is_data
from bayeslog.frontends.transcript.script import Exchange, Script


def rewritten(script: Script, answer: Callable[[Exchange], list[str]]) -> Iterator[str]:
    """The new lines. Each query comes before its answer is asked for."""
    done = 0
    for entry in script.entries:
        yield from script.lines[done : entry.end]
        printed = answer(entry)
        expected = check(entry.written, printed).expected
        stale = entry.written.lines[: _replaced_count(entry, expected, printed)]
        start, done = (stale[0].place, stale[-1].place + 1) if stale else (entry.end, entry.end)
        yield from script.lines[entry.end : start]
        for line in _with_remarks(printed, stale, dict(expected)):
            yield entry.margin + line if line else entry.margin.rstrip()
        if _would_join_the_answer(entry.written.lines[len(stale) :], done):
            yield entry.margin.rstrip()
    yield from script.lines[done:]


def _replaced_count(entry: Exchange, expected: list[Line], printed: list[str]) -> int:
    """A line that may be prose goes only if the query prints it, or a later one, all the same."""
    written, count = entry.written, entry.written.certain
    doubtful = [line for line in expected if line.place >= written.lines[0].place + count]
    new = set(map(tokens, printed)) if doubtful else set()
    places = [line.place for line in doubtful if tokens(line.text) in new]
    return places[-1] - written.lines[0].place + 1 if places else count


def _would_join_the_answer(following: list[Line], place: int) -> bool:
    """Whether what is kept from this place on must be set apart by a blank line."""
    if not following or following[0].place != place:
        return False
    texts = (content(text) for _, text in following if content(text) or not text.strip())
    first = next(texts, "")
    return is_data(first) or BINDING.match(first) is not None


def _with_remarks(printed: list[str], stale: list[Line], answer: dict[int, str]) -> Iterator[str]:
    """Each remark stays beside, or below, the line that takes the place of its own."""
    old: list[str] = []
    beside: dict[int, str] = {}
    below: dict[int, list[str]] = {}
    for place, text in stale:
        if place in answer:
            if remark := text[len(answer[place]) :].rstrip():
                beside[len(old)] = remark
            old.append(answer[place])
        elif text.strip():
            below.setdefault(len(old) - 1, []).append(text)
    successors = _successors(old, printed) if beside or below else {}
    yield from below.pop(-1, ())
    for index, line in enumerate(printed):
        origin = successors.get(index, -1)
        yield line + beside.pop(origin, "")
        yield from below.pop(origin, ())
    for origin in sorted({*beside, *below}):
        yield from [beside[origin].strip()] if origin in beside else []
        yield from below.get(origin, ())


def _successors(old: list[str], new: list[str]) -> dict[int, int]:
    """For each new line that takes the place of an old one, that one's index."""
    stretches = alignment(list(map(_identity, old)), list(map(_identity, new)))
    return {
        after: before
        for _, olds, news in stretches
        for before, after in zip(olds, news, strict=False)
    }


def _identity(line: str) -> Tokens:
    return (binding[1], "=") if (binding := BINDING.match(line)) else tokens(line)
