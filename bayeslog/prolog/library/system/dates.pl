% Dates: the predicates that build on those in dates.py.

%! date(-Today) is det.
%  Today is `date(Year, Month, Day)`, in the local time zone.
%
%  ?- date(date(_Year, _, _)), _Year > 2000.
%  Yes
date(date(Year, Month, Day)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), local).

%! date_time_value(?Key, +Date, ?Value) is nondet.
%  True if a Date from stamp_date_time/3 has this year, month, day, hour, minute, second,
%  utc_offset, time_zone, daylight_saving, date or time.
%
%  ?- stamp_date_time(90, _Date, 'UTC'), date_time_value(time, _Date, Time).
%  Time = time(0, 1, 30.0)
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Saving), Saving) :- Saving \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%! parse_time(+Text, -Stamp) is semidet.
%  As parse_time/3, in either format.
%
%  ?- parse_time('Thu, 01 Jan 1970 00:01:00 GMT', Stamp).
%  Stamp = 60.0
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).

%! convert_time(+Stamp, -String) is det.
%! convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Millisecond) is det.
%  The old way to get the local time of a Stamp, as text or in parts.
%
%  ?- convert_time(1000000000, Year, _, _, _, _, _, _).
%  Year = 2001
convert_time(Stamp, String) :- format_time(string(String), '%+', Stamp).
convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Millisecond) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is floor(Seconds),
    Millisecond is min(999, round(1000 * (Seconds - Second))).
