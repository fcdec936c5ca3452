"""How events read as text, at the prompt and in transcripts.

?- member(X, [a, b]).
X = a ;
X = b
Yes
"""

from collections.abc import Callable
from contextlib import closing

from bayeslog.prolog.machine.engine import PREFIXES
from bayeslog.session.events import Event, Events, Failed, NoMore, Solution

MORE = " ;"
ERROR_PREFIX = PREFIXES["error"]


def opening(event: Event) -> str:
    """The text of an event, up to the point at which the user may ask for more."""
    if isinstance(event, Solution):
        return "\n".join(event.lines) or "Yes"
    return ERROR_PREFIX + event.message if isinstance(event, Failed) else "No"


def ending(event: Event, wants_more: bool = False) -> str:
    """The rest of the text of an event."""
    if wants_more:
        return f"{MORE}\n"
    return "\nYes\n" if isinstance(event, Solution) and event.lines else "\n"


def print_events(
    events: Events,
    write: Callable[[str], object],
    wants_more: Callable[[], bool] = lambda: False,
) -> Event:
    """Write a query's answers for as long as more are wanted, and end the query.

    Returns the last event. A Failed one is not written: the caller knows where errors go.
    """
    event: Event = NoMore()
    with closing(events):
        for event in events:
            if isinstance(event, Failed):
                break
            write(opening(event))
            goes_on = isinstance(event, Solution) and event.has_more and wants_more()
            write(ending(event, goes_on))
            if not goes_on:
                break
    return event
