"""Reading and writing comma-separated files as lists of rows."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

from bayeslog.files import replacing
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, character_of_code, to_atomic_text, to_compound
from bayeslog.prolog.library.io.lines import file_text
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.stream_arguments import FileName, TextInput, TextOutput, file_errors
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.syntax.numbers import parse_number
from bayeslog.prolog.terms.errors import Thrown, domain_error, error, type_error
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, deref, fresh, is_compound, make_list

_CASES: dict[str, Callable[[str], str]] = {"preserve": str, "up": str.upper, "down": str.lower}


class _CsvFields(dict[str, Term]):
    """The term for each field's text. Most texts come many times, and are converted once."""

    def __init__(self, options: Options) -> None:
        self._converts = options.flag("convert", True)
        self._strips = options.flag("strip")
        self._change_case = _CASES[options.atom("case", "preserve", _CASES)]

    def __missing__(self, field: str) -> Term:
        text = field.strip(" \t") if self._strips else field
        number = parse_number(text) if self._converts and not text[:1].isspace() else None
        term = self[field] = self._change_case(text) if number is None else number
        return term


def _separator(options: Options, name: str = "") -> str:
    separator = options.get("separator", "\t" if name.lower().endswith(".tsv") else ",")
    if type(separator) is int:
        separator = character_of_code(separator)
    if type(separator) is not str or len(separator) != 1 or separator in '"\r\n':
        raise options.error("separator")
    return separator


def _rows(m: Machine, text: str, name: str, options: Options) -> Iterator[tuple[int, Term]]:
    """Each row with its line number. Blank lines are no rows."""
    import csv

    lines = io.StringIO(text).readlines()
    skipped = _header_length(lines, options)
    separator = _separator(options, name)
    records = csv.reader(
        lines[skipped:],
        delimiter=separator,
        quoting=csv.QUOTE_NONE if options.flag("ignore_quotes") else csv.QUOTE_MINIMAL,
        skipinitialspace=options.flag("strip") and separator != " ",
        strict=True,
    )
    functor, term_of = options.atom("functor", "row"), _CsvFields(options).__getitem__
    arity = 0 if type(options.get("arity")) is Var else options.natural("arity", 0)
    must_match = options.flag("match_arity", True)
    line = skipped + 1
    try:
        for fields in records:
            if len(fields) > 1 or (fields and lines[line - 1].strip()):
                if not arity and "separator" not in options:
                    _suggest_separator(m, name, fields)
                arity = arity or len(fields)
                if must_match and len(fields) != arity:
                    raise _ragged(f"{name}:{line}", len(fields), arity)
                yield line, (functor, *map(term_of, fields))
                m.engine.limits.check()
            line = skipped + records.line_num + 1
    except csv.Error as cause:
        advice = f"at {name}:{line}; check the quotes in this row"
        raise error(("syntax_error", str(cause)), advice) from None


def _header_length(lines: list[str], options: Options) -> int:
    """With skip_header(Prefix), how many lines at the start are comments or blank."""
    if "skip_header" not in options:
        return 0
    prefix = to_atomic_text(options.get("skip_header"))
    is_data = (bool(line.strip()) and not line.startswith(prefix) for line in lines)
    return next((index for index, found in enumerate(is_data) if found), len(lines))


def _suggest_separator(m: Machine, name: str, first_row: list[str]) -> None:
    for character, spelling in ((";", "0';"), ("\t", "0'\\t")):
        if len(first_row) == 1 and character in first_row[0]:
            m.engine.warn(f"{name} is read as one column; try the option separator({spelling})")


def _ragged(place: str, found: int, arity: int) -> Thrown:
    advice = f"{place} has {found} fields, not {arity}; match_arity(false) allows that"
    return domain_error(("row_arity", arity), found, advice)


@builtin("csv_read_file(+File, -Rows) is det")
@builtin("csv_read_file(+File, -Rows, +Options) is det")
def csv_read_file(m: Machine, name: FileName, result: Term, option_list: Term = NIL) -> bool:
    """Reads File as a list of `row(Field, ...)`. The options are functor(Name), arity(N),
    separator(Code), convert(false), strip(true), case(down), match_arity(false),
    ignore_quotes(true) and skip_header(CommentPrefix).

    ?- tell('a.csv'), format("sunny,30~nwet,12.5~n"), told, csv_read_file('a.csv', Rows).
    Rows = [row(sunny, 30), row(wet, 12.5)]
    """
    options = Options(option_list, "csv_option")
    return _read_rows(m, file_text(m, name, options), name, result, options)


@builtin("csv_read_stream(+Stream, -Rows, +Options) is det")
def csv_read_stream(m: Machine, stream: TextInput, result: Term, option_list: Term) -> bool:
    """Like csv_read_file/3, for all that is left in an open stream.

    ?- open_string("sunny,30", _S), csv_read_stream(_S, Rows, []).
    Rows = [row(sunny, 30)]
    """
    options = Options(option_list, "csv_option")
    return _read_rows(m, stream.read(), stream.file_name or "input", result, options)


def _read_rows(m: Machine, text: str, name: str, result: Term, options: Options) -> bool:
    rows = [row for _, row in _rows(m, text, name, options)]
    if rows and type(options.get("arity")) is Var:
        m.unify(options.get("arity"), len(rows[0]) - 1)
    return m.unify(result, make_list(rows))


@builtin("csv_read_file_row(+File, -Row, +Options) is nondet")
def csv_read_file_row(
    m: Machine, name: FileName, row: Term, option_list: Term, *, then: Step
) -> Step | None:
    """True for each Row of File in turn. The options are those of csv_read_file/3, and line(N).

    ?- tell('a.csv'), format("a,1~nb,2~n"), told, csv_read_file_row('a.csv', row(b, X), []).
    X = 2
    """
    options = Options(option_list, "csv_option")
    wanted = ("-", options.get("line", fresh()), row)
    rows = iter(list(_rows(m, file_text(m, name, options), name, options)))
    return try_each(m, rows, lambda found: m.unify(wanted, ("-", *found)), then)


def _text_of_rows(rows: list[Term], separator: str) -> str:
    import csv

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    for row in rows:
        if is_compound(row, CONS, 2):
            raise type_error("row", row, "write each row as row(Field, ...)")
        writer.writerow(to_atomic_text(deref(field)) for field in to_compound(row)[1:])
    return text.getvalue()


@builtin("csv_write_file(+File, +Rows) is det")
@builtin("csv_write_file(+File, +Rows, +Options) is det")
def csv_write_file(m: Machine, name: FileName, rows: Items, option_list: Term = NIL) -> None:
    """Writes a list of `row(Field, ...)` to File. The option separator(Code) replaces the comma.

    ?- csv_write_file('a.csv', [row('Smith, J', 20)]), csv_read_file('a.csv', Rows).
    Rows = [row('Smith, J', 20)]
    """
    text = _text_of_rows(rows, _separator(Options(option_list, "csv_option"), name))
    with file_errors("write", "source_sink", name), replacing(Path(name)) as file:
        file.write(text)


@builtin("csv_write_stream(+Stream, +Rows, +Options) is det")
def csv_write_stream(m: Machine, stream: TextOutput, rows: Items, option_list: Term) -> None:
    """Like csv_write_file/3, to an open stream.

    ?- open('a.csv', write, _S), csv_write_stream(_S, [row(a, 1)], []), close(_S),
       csv_read_file('a.csv', Rows).
    Rows = [row(a, 1)]
    """
    stream.write(_text_of_rows(rows, _separator(Options(option_list, "csv_option"))))
