"""Compares answers when a program is being marked, which must earn every line."""

from collections.abc import Collection, Iterator, Sequence

from bayeslog.frontends.transcript.answers import Written, whole_answer
from bayeslog.frontends.transcript.checker import Comparison, Tokens, statements_in, tokens
from bayeslog.frontends.transcript.lines import (
    BINDING,
    CLOSINGS,
    WAITING_GOAL,
    Line,
    content,
    drawing_in,
    is_error,
    points_in,
    readings,
)

_YES, _NO = ("Yes",), ("No",)


def check_strictly(
    written: Written, variables: Collection[str], printed: list[str], answers: Sequence[str]
) -> Comparison:
    """All output counts, and none of it can pass for a binding or a closing word.

    `answers` are those of the printed lines that the prompt wrote.
    """
    expected = list(_without_remarks(whole_answer(written, variables), variables, answers))
    wanted, got = statements_in(line.text for line in expected), statements_in(printed)
    if drawing_in(line.text for line in expected) != drawing_in(printed):
        return Comparison(False, expected)
    claimed, given = _results(wanted, variables), _results(statements_in(answers), variables)
    if wanted == got[:-1] and got[-1:] in ([_YES], [_NO]) and wanted[-1:] not in ([_YES], [_NO]):
        # Failing prints nothing either, so an empty answer has to mean Yes.
        return Comparison(claimed == given[:-1] and bool(wanted or got == [_YES]), expected)
    return Comparison(bool(answers) and wanted == got and claimed == given, expected)


def _without_remarks(
    lines: list[Line], variables: Collection[str], answers: Sequence[str]
) -> Iterator[Line]:
    """A `%` starts a remark only on or among the lines that the prompt writes."""
    given = set(map(tokens, answers))
    kept: list[tuple[Line, bool]] = []
    is_output = True
    for place, whole in lines:
        bare = content(whole)
        if bare in CLOSINGS or is_error(bare) or _is_result(bare, variables):
            is_output = False
        if not is_output:
            whole = next((each for each in readings(whole) if tokens(each) in given), bare)
        if whole.strip() and (bare or points_in([whole]) is None):
            kept.append((Line(place, whole.rstrip()), is_output))
        is_output = is_output or bare.endswith(";")
    # Where the answer is bindings or No, with no other output, a `%` line is a remark as well.
    results = [line.text.strip() for line, is_output in kept if not is_output]
    is_quiet = not any(content(line.text) for line, is_output in kept if is_output)
    drops_remarks = is_quiet and any(CLOSINGS.get(text) != "Yes" for text in results)
    return (line for line, is_output in kept if not (is_output and drops_remarks))


def _is_result(text: str, variables: Collection[str]) -> bool:
    binding = BINDING.match(text)
    return bool((binding and binding[1] in variables) or WAITING_GOAL.match(text))


def _is_constraint(statement: Tokens) -> bool:
    return any(WAITING_GOAL.match(gap.join(statement)) for gap in ("", " "))


def _results(statements: list[Tokens], variables: Collection[str]) -> list[object]:
    """What a reader takes for the prompt's part: each solution's bindings, and the ending."""
    results: list[object] = []
    bindings: dict[object, Tokens] = {}
    previous: Tokens = ()
    for statement in statements:
        if statement == (";",) and (previous == _YES or previous in bindings.values()):
            results += [bindings, ";"]
            bindings = {}
        elif statement[1:2] == ("=",) and statement[0] in variables:
            bindings[statement[0]] = statement
        elif _is_constraint(statement) and any(each in variables for each in statement):
            bindings[statement] = statement
        previous = statement
    if previous == _NO or previous[:2] == ("Error", ":"):
        return [*results, {}, previous]
    return [*results, bindings, *([_YES] if previous == _YES else [])]
