"""Dates, as time stamps, as `date/9` terms and as text.

A stamp counts seconds from the start of 1970. An offset counts seconds west of Greenwich.
"""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Numeric, Text, to_integer, to_number
from bayeslog.prolog.library.io.formatting import format_to
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import (
    domain_error,
    expected,
    instantiation_error,
    representation_error,
)
from bayeslog.prolog.terms.types import (
    Compound,
    Number,
    PrologString,
    Term,
    Var,
    deref,
    fresh,
    is_compound,
    make_list,
)

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_UNKNOWN: Final = "-"
_DIRECTIVE: Final = re.compile(r"%(?:([0-9]?)f|:z|[EO]?.)", re.DOTALL)
_ORDINAL_DATE: Final = re.compile(r"([0-9]{4})-?([0-9]{3})")


@contextmanager
def _within_calendar() -> Iterator[None]:
    try:
        yield
    except (OverflowError, OSError, ValueError):
        raise representation_error("date", "a date must lie in the years 1 to 9999") from None


def _zone(offset: int) -> timezone:
    return timezone(timedelta(seconds=-offset))


def _zone_fields(moment: datetime) -> tuple[int, str, str]:
    """The offset, the name and the daylight saving of the local time zone at this moment."""
    local = time.localtime(moment.timestamp())
    return -local.tm_gmtoff, local.tm_zone, "true" if local.tm_isdst > 0 else "false"


def _wall_clock(term: Term) -> tuple[datetime, Compound]:
    """The time that a date/3 or date/9 shows, and its three fields about the zone."""
    if is_compound(term, "date", 3):
        term = (*term, 0, 0, 0, fresh(), fresh(), fresh())
    if not is_compound(term, "date", 9):
        raise expected("time", term)
    year, month, day, hour, minute = (to_integer(deref(field)) for field in term[1:6])
    # Fields past their range carry over, so that programs can add days or months.
    years, month = divmod(month - 1, 12)
    later = timedelta(day - 1, to_number(deref(term[6])), hours=hour, minutes=minute)
    return datetime(year + years, month + 1, 1) + later, tuple(map(deref, term[7:]))


def _moment(term: Term) -> datetime:
    """A stamp in the local time zone, or a date in its own."""
    if type(term) is int or type(term) is float:
        return (_EPOCH + timedelta(seconds=term)).astimezone()
    clock, (offset, name, _) = _wall_clock(term)
    if type(offset) is not Var:
        return clock.replace(tzinfo=_zone(to_integer(offset)))
    return clock.replace(tzinfo=UTC) if name == "UTC" else clock.astimezone()


@builtin("stamp_date_time(+Stamp, -Date, +TimeZone) is det")
def stamp_date_time(m: Machine, stamp: Numeric, result: Term, zone: Term) -> bool:
    """Date is `date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, DaylightSaving)` for a
    Stamp from get_time/1. TimeZone is `local`, `'UTC'`, or an Offset in seconds west of Greenwich.

    ?- stamp_date_time(86401.5, Date, 'UTC').
    Date = date(1970, 1, 2, 0, 0, 1.5, 0, 'UTC', -)
    """
    if type(zone) is Var:
        raise instantiation_error()
    if type(zone) is not int and zone not in ("local", "UTC"):
        raise domain_error("timezone", zone)
    with _within_calendar():
        whole = math.floor(stamp)
        moment = _EPOCH + timedelta(seconds=whole)
        if zone == "local":
            fields = _zone_fields(moment)
        else:
            fields = (0, zone, _UNKNOWN) if zone == "UTC" else (zone, _UNKNOWN, _UNKNOWN)
        clock = moment - timedelta(seconds=fields[0])
    second = float(clock.second + (stamp - whole))
    return m.unify(result, ("date", *clock.timetuple()[:5], second, *fields))


@builtin("date_time_stamp(+Date, -Stamp) is det")
def date_time_stamp(m: Machine, term: Term, stamp: Term) -> bool:
    """Stamp is the time of a date/9 or `date(Year, Month, Day)`. Fields out of range carry over. An
    unbound offset means local time.

    ?- date_time_stamp(date(1970, 1, 32, 0, 0, 0, 0, -, -), _Stamp), Days is _Stamp / 86400.
    Days = 31.0
    """
    if type(term) is not tuple:
        raise expected("time", term)
    with _within_calendar():
        moment = _moment(term)
        if len(term) > 7 and type(deref(term[7])) is Var:
            fields = (0, "UTC", "false") if deref(term[8]) == "UTC" else _zone_fields(moment)
            for field, value in zip(term[7:], fields, strict=True):
                m.unify(field, value)  # A field that was given stays as it is.
        return m.unify(stamp, moment.timestamp())


@builtin("format_time(+Output, +Format, +Time) is det")
@builtin("format_time(+Output, +Format, +Time, +Locale) is det")
def format_time(m: Machine, output: Term, layout: Text, when: Term, locale: Term = None) -> bool:
    """Writes a stamp, in the local time zone, or a date to an Output of format/3. Format has the
    codes of C's strftime, such as `%Y-%m-%d %H:%M`, and `%3f` gives milliseconds.

    ?- format_time(atom(Text), '%d %B %Y', date(2001, 9, 9)).
    Text = '09 September 2001'
    """
    with _within_calendar():
        moment = _moment(when)
        text = _DIRECTIVE.sub(lambda directive: _field_text(moment, directive), layout)
    return format_to(m, output, "~a", make_list([PrologString(text)]))


def _field_text(moment: datetime, directive: re.Match[str]) -> str:
    if (digits := directive[1]) is not None:
        return f"{moment.microsecond:06}000"[: int(digits or 6)]
    match directive[0]:
        case "%s":
            return str(math.floor(moment.timestamp()))
        case "%:z":
            return f"{moment:%z}"[:3] + ":" + f"{moment:%z}"[3:5]
        case "%+":
            return moment.ctime()
    return moment.strftime(directive[0])


@builtin("parse_time(+Text, ?Format, -Stamp) is semidet")
def parse_time(m: Machine, text: Text, notation: Term, stamp: Term) -> bool:
    """Reads a time in the Format `iso_8601` or `rfc_1123`. Without a zone, it is local time.

    ?- parse_time('1970-01-01T00:01:30Z', Format, Stamp).
    Format = iso_8601
    Stamp = 90.0
    """
    for name, parse in (("iso_8601", _iso_8601), ("rfc_1123", _rfc_1123)):
        try:
            found: Number = parse(text).timestamp()
        except (ValueError, OverflowError):
            continue
        return m.unify(notation, name) and m.unify(stamp, found)
    return False


def _iso_8601(text: str) -> datetime:
    if ordinal := _ORDINAL_DATE.fullmatch(text):
        return datetime(int(ordinal[1]), 1, 1) + timedelta(int(ordinal[2]) - 1)
    return datetime.fromisoformat(text)


def _rfc_1123(text: str) -> datetime:
    from email.utils import parsedate_to_datetime

    return parsedate_to_datetime(text)


def _day(term: Term) -> date:
    with _within_calendar():
        return _wall_clock(term)[0].date()


@builtin("day_of_the_week(+Date, -Day) is det", pure=True)
def day_of_the_week(m: Machine, term: Term, day: Term) -> bool:
    """Day is 1 if `date(Year, Month, Day)` is a Monday, and so on to 7 for a Sunday.

    ?- day_of_the_week(date(2024, 2, 29), Day).
    Day = 4
    """
    return m.unify(day, _day(term).isoweekday())


@builtin("day_of_the_year(+Date, -Day) is det", pure=True)
def day_of_the_year(m: Machine, term: Term, day: Term) -> bool:
    """Day counts from 1 on the first of January.

    ?- day_of_the_year(date(2024, 3, 1), Day).
    Day = 61
    """
    return m.unify(day, _day(term).timetuple().tm_yday)
