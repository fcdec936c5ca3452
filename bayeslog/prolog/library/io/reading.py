"""Reading terms from streams, and turning text into terms and back."""

from collections.abc import Callable, Iterable
from contextlib import closing

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_text
from bayeslog.prolog.library.files.stream_properties import position_term
from bayeslog.prolog.library.io.character_io import END_OF_FILE
from bayeslog.prolog.library.io.writing import text_with_options
from bayeslog.prolog.library.opening import open_input
from bayeslog.prolog.library.options import Options, standard_options
from bayeslog.prolog.library.stream_arguments import FileName, TextInput, stream_builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.messages import describe
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.syntax.reader import BadSyntax, Parsed, Reader, clause_end
from bayeslog.prolog.syntax.tokens import lexeme_at
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import Thrown, error
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import NIL, PrologString, Term, Var, make_list

_READ_OPTIONS = (
    *("variables", "variable_names", "singletons", "syntax_errors", "double_quotes"),
    "term_position",
)
_END = Parsed(END_OF_FILE, {}, [], 0, 0)


class _BadSyntax(Thrown):
    """A syntax error that says where it is."""


def _next_clause(stream: InputStream, reader: Reader) -> Parsed | None:
    try:
        return stream.read_clause(reader)
    except BadSyntax as fault:
        raise _located(fault, stream.file_name or "input") from None


def _parse(text: str, reader: Reader) -> Parsed:
    """The first term in a text, which needs no full stop."""
    if lexeme_at(text, 0).kind == "end_of_text":
        return _END
    try:
        return reader.parse(text[: clause_end(text)] if "." in text else text)
    except BadSyntax as fault:
        raise _located(fault, "text") from None


def _located(fault: BadSyntax, source: str) -> Thrown:
    place = f"at {source}:{fault.line}:{fault.column}"
    return _BadSyntax(error(("syntax_error", fault.cause), place).ball)


def _on_syntax_error(options: Options) -> str:
    return options.atom("syntax_errors", "error", ("error", "fail", "quiet", "dec10"))


def _report(m: Machine, fault: Thrown, on_error: str) -> None:
    if on_error == "error":
        raise fault
    if on_error != "quiet":
        m.engine.warn(describe(m.engine, fault.ball))


def _reader(m: Machine, options: Options) -> Reader:
    options.refuse("comments", "subterm_positions")
    if "double_quotes" not in options:
        return m.engine.reader
    meaning = options.atom("double_quotes", "", ("string", "codes", "chars", "atom"))
    return Reader(m.engine.operators, m.engine.flags | {"double_quotes": meaning})


def _accept(m: Machine, parsed: Parsed, term: Term, options: Options) -> bool:
    """Unify a term that was read, and answer what the options ask about its variables."""
    answers: dict[str, Callable[[], Iterable[Term]]] = {
        "variables": lambda: variables(parsed.term),
        "variable_names": lambda: _pairs(parsed, parsed.variables),
        "singletons": lambda: _pairs(parsed, parsed.singletons),
    }
    asked = [name for name in answers if name in options]
    found = [make_list(answers[name]()) for name in asked]
    return m.unify(term, parsed.term) and all(map(m.unify, map(options.get, asked), found))


def _pairs(parsed: Parsed, names: Iterable[str]) -> list[Term]:
    return [("=", name, parsed.variables[name]) for name in names]


@stream_builtin("read(+Stream, ?Term) is semidet", iso=True)
def read(m: Machine, stream: TextInput, term: Term) -> bool:
    """Reads the next term, which ends with a full stop. At the end it gives `end_of_file`.

    ?- open_string("age(sam, 20).", _S), read(_S, A), read(_S, B).
    A = age(sam, 20)
    B = end_of_file
    """
    return m.unify(term, (_next_clause(stream, m.engine.reader) or _END).term)


@stream_builtin("read_term(+Stream, ?Term, +Options) is semidet", iso=True)
def read_term(m: Machine, stream: TextInput, term: Term, option_list: Term) -> bool:
    """Like read/1. The options variables(Vars), variable_names(Pairs), singletons(Pairs) and
    term_position(P) tell more about Term. syntax_errors(Action) is `error`, `fail`, `quiet`, or
    `dec10` to go on to the next term.

    ?- open_string("f(X, Y).", _S), read_term(_S, f(1, 2), [variable_names(Names)]).
    Names = ['X'=1, 'Y'=2]
    """
    options = standard_options(m, option_list, "read_option", _READ_OPTIONS)
    on_error = _on_syntax_error(options)
    while True:
        wanted = start = options.get("term_position", NIL)
        if "term_position" in options:
            stream.skip_layout()
            start = position_term(stream)
        try:
            parsed = _next_clause(stream, _reader(m, options)) or _END
        except _BadSyntax as fault:
            _report(m, fault, on_error)
            if on_error != "dec10":
                return False
        else:
            return m.unify(wanted, start) and _accept(m, parsed, term, options)


@builtin("read_file_to_terms(+File, -Terms, +Options) is det")
def read_file_to_terms(m: Machine, name: FileName, terms: Term, option_list: Term) -> bool:
    """Reads all the terms in File, and runs none. The options are those of open/4.

    ?- tell('a.pl'), write('a. b(1).'), told, read_file_to_terms('a.pl', Ts, []).
    Ts = [a, b(1)]
    """
    options, found = Options(option_list, "stream_option"), []
    reader = _reader(m, options)
    with closing(open_input(m, name, options)) as stream:
        while parsed := _next_clause(stream, reader):
            found.append(parsed.term)
            m.engine.limits.check()
    return m.unify(terms, make_list(found, options.get("tail", NIL)))


@builtin("term_to_atom(?Term, ?Atom) is semidet")
def term_to_atom(m: Machine, term: Term, atom: Term) -> bool:
    """Reads Term from Atom, or writes Term with quotes if Atom is unbound.

    ?- term_to_atom(T, 'emp = yes'), term_to_atom(1 + 2, A).
    T = (emp=yes)
    A = '1+2'
    """
    if type(atom) is Var:
        return m.unify(atom, format_term(term, m.engine.operators, quoted=True))
    return m.unify(term, _parse(_source_text(atom), m.engine.reader).term)


@builtin("term_string(?Term, ?String) is semidet")
@builtin("term_string(?Term, ?String, +Options) is semidet")
def term_string(m: Machine, term: Term, string: Term, option_list: Term = NIL) -> bool:
    """Like term_to_atom/2, for a string. The options are those of read_term/2 or write_term/2.

    ?- term_string(T, "point(1, 2)"), term_string('A' - 1, S).
    T = point(1, 2)
    S = "'A'-1"
    """
    if type(string) is Var:
        options = Options(option_list, "write_option")
        return m.unify(string, PrologString(text_with_options(m, term, options, quoted=True)))
    return read_term_from_atom(m, string, term, option_list)


@builtin("read_term_from_atom(+Atom, ?Term, +Options) is semidet")
def read_term_from_atom(m: Machine, text: Term, term: Term, option_list: Term) -> bool:
    """Reads Term from Atom, with the options of read_term/2.

    ?- read_term_from_atom('1 + 2', T, []).
    T = 1+2
    """
    options = Options(option_list, "read_option")
    try:
        return _accept(m, _parse(_source_text(text), _reader(m, options)), term, options)
    except _BadSyntax as fault:
        _report(m, fault, _on_syntax_error(options))
        return False


@builtin("atom_to_term(+Atom, ?Term, ?Bindings) is semidet")
def atom_to_term(m: Machine, text: Term, term: Term, bindings: Term) -> bool:
    """Reads Term from Atom. Bindings pairs the name of each variable with that variable.

    ?- atom_to_term('age(Who, 20)', age(sam, _), Bindings).
    Bindings = ['Who'=sam]
    """
    return read_term_from_atom(m, text, term, make_list([("variable_names", bindings)]))


def _source_text(term: Term) -> str:
    """Here the atom `[]` spells the empty list, and is no empty text."""
    return term if type(term) is str else to_text(term)
