"""Checks a transcript that a test holds as text."""

from bayeslog.frontends.transcript.marking import NO_QUERIES, marks
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import parse_script


def check_transcript(
    text: str, runner: Runner | None = None, name: str = "transcript"
) -> list[str]:
    """What is wrong with a transcript, one message per query. Empty if it is right.

    It runs in a fresh session, unless `Runner(folder, timeout, engine)` gives another.
    """
    script = parse_script(text)
    if not script.entries:
        return [NO_QUERIES]
    return [mark.describe(name) for mark in marks(script, runner or Runner()) if not mark.is_right]
