"""Writing terms."""

from collections import Counter
from contextlib import ExitStack
from itertools import count

from bayeslog.prolog.database.bodies import as_body
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_items
from bayeslog.prolog.library.options import Options, standard_options
from bayeslog.prolog.library.stream_arguments import (
    CURRENT,
    TextOutput,
    stream_builtin,
    to_text_output,
)
from bayeslog.prolog.library.text.sinks import fill_sink, is_sink
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.syntax.operators import MAX_PRIORITY
from bayeslog.prolog.syntax.portray import pretty_term
from bayeslog.prolog.syntax.tokens import lexeme_at
from bayeslog.prolog.syntax.writer import Writer, format_term, numbered_name
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.traverse import resolve, variables
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, deref, fresh, is_compound

_RIGHT_MARGIN = 72
_WRITE_OPTIONS = (
    *("quoted", "ignore_ops", "numbervars", "variable_names", "max_depth", "priority"),
    *("spacing", "portray", "fullstop", "nl", "dotlists", "no_lists"),
)


def plain_text(m: Machine, term: Term) -> str:
    return term if type(term) is str else format_term(term, m.engine.operators, numbervars=True)


def quoted_text(m: Machine, term: Term) -> str:
    return format_term(term, m.engine.operators, quoted=True, numbervars=True)


def printed_text(m: Machine, term: Term) -> str:
    term, texts = _portrayed(m, term)
    return format_term(term, m.engine.operators, quoted=True, numbervars=True, variable_names=texts)


def canonical_text(m: Machine, term: Term) -> str:
    """Variables are called A, B, ..., or `_` if they occur once."""
    occurrences: list[Var] = []
    writer = Writer(m.engine.operators, quoted=True, ignore_ops=True)
    writer.variable_name = occurrences.append
    text = writer.format(term)
    if not occurrences:
        return text
    counts, letters = Counter(occurrences), map(numbered_name, count())
    names = {var: next(letters) if counts[var] > 1 else "_" for var in variables(term)}
    writer.variable_name = names.get
    return writer.format(term)


def text_with_options(m: Machine, term: Term, options: Options, quoted: bool = False) -> str:
    names = variable_names(options)
    if options.flag("portray"):
        term, texts = _portrayed(m, term)
        names |= texts
    priority = options.natural("priority", MAX_PRIORITY)
    if priority > MAX_PRIORITY:
        raise options.error("priority")
    functor = CONS if options.flag("no_lists") else None
    text = format_term(
        term,
        m.engine.operators,
        quoted=options.flag("quoted", quoted),
        ignore_ops=options.flag("ignore_ops"),
        numbervars=options.flag("numbervars", options.flag("portray")),
        spacing=options.atom("spacing", "", ("standard", "next_argument")) == "next_argument",
        priority=priority,
        max_depth=options.natural("max_depth", 0),
        variable_names=names,
        list_functor="." if options.flag("dotlists") else functor,
    )
    if not options.flag("fullstop"):
        return text + "\n" * options.flag("nl")
    fuses = lexeme_at(text[-1:] + ".", 0).kind == "symbol" and text[-1] not in "!;"
    return text + " " * fuses + (".\n" if options.flag("nl") else ". ")


def write_options(m: Machine, term: Term) -> Options:
    return standard_options(m, term, "write_option", _WRITE_OPTIONS)


def variable_names(options: Options) -> dict[Var, str]:
    """The names from the option `variable_names(['X' = X, ...])`. A variable's first one counts."""
    names: dict[Var, str] = {}
    for pair in to_items(options.get("variable_names", NIL)):
        name = deref(pair[1]) if is_compound(pair, "=", 2) else pair
        if type(name) is Var:
            raise instantiation_error()
        if name is pair or type(name) is not str:
            raise options.error("variable_names")
        if type(var := deref(pair[2])) is Var:
            names.setdefault(var, name)
    return names


def _portrayed(m: Machine, root: Term) -> tuple[Term, dict[Var, str]]:
    """The term with a variable for each part that the user's portray/1 writes, and their texts."""
    if not m.engine.database.user["portray", 1].defined:
        return root, {}
    texts: dict[Var, str] = {}
    result = fresh()
    # Each part, the variable that is to hold it, and whether it is the tail of a list.
    pending = [(resolve(root), result, False)]
    while pending:
        term, place, is_tail = pending.pop()
        goes_on = is_tail and (is_compound(term, CONS, 2) or (type(term) is str and term == NIL))
        if not goes_on and type(term) is not Var and (text := _portrayal(m, term)) is not None:
            texts[place] = text or " "
        elif type(term) is tuple:
            place.ref = (term[0], *(fresh() for _ in term[1:]))
            is_cell = is_compound(term, CONS, 2)
            for position in range(len(term) - 1, 0, -1):
                pending.append((term[position], place.ref[position], is_cell and position == 2))
        else:
            place.ref = term
    return result, texts


def _portrayal(m: Machine, term: Term) -> str | None:
    m.engine.limits.check()
    with m.engine.streams.capturing() as captured:
        is_portrayed = once(m, ("\\+", ("\\+", ("portray", term))))
    return captured.getvalue() if is_portrayed else None


@stream_builtin("write(+Stream, ?Term) is det", iso=True)
def write(m: Machine, stream: TextOutput, term: Term) -> None:
    """Writes Term for people to read, without quotes.

    ?- write('Total: '), write(1 + 2), nl.
    Total: 1+2
    """
    stream.write(plain_text(m, term))


@stream_builtin("writeln(+Stream, ?Term) is det")
def writeln(m: Machine, stream: TextOutput, term: Term) -> None:
    """Writes Term without quotes, and ends the line.

    ?- writeln('Hello, world').
    Hello, world
    """
    stream.write(plain_text(m, term) + "\n")


@stream_builtin("writeq(+Stream, ?Term) is det", iso=True)
def writeq(m: Machine, stream: TextOutput, term: Term) -> None:
    """Writes Term with the quotes that are needed to read it back.

    ?- writeq(city('New York')), nl.
    city('New York')
    """
    stream.write(quoted_text(m, term))


@stream_builtin("print(+Stream, ?Term) is det")
def print_term(m: Machine, stream: TextOutput, term: Term) -> None:
    """Like writeq/1, but if you define portray/1, that gets the first try at each part of Term.

    ?- assertz((portray(pin(_)) :- write('****'))), print(card('Sam', pin(1234))), nl.
    card('Sam',****)
    """
    stream.write(printed_text(m, term))


@stream_builtin("write_canonical(+Stream, ?Term) is det", iso=True)
def write_canonical(m: Machine, stream: TextOutput, term: Term) -> None:
    """Writes Term with quotes and without operators, so that any Prolog can read it back.

    ?- write_canonical(['A', _X + _X * _]), nl.
    ['A',+(A,*(A,_))]
    """
    stream.write(canonical_text(m, term))


@stream_builtin("display(+Stream, ?Term) is det")
def display(m: Machine, stream: TextOutput, term: Term) -> None:
    """Writes Term without operators or list notation, which shows how it is built.

    ?- display(1 + 2 * 3), nl.
    +(1,*(2,3))
    """
    operators = m.engine.operators
    stream.write(format_term(term, operators, quoted=True, ignore_ops=True, list_functor=CONS))


@stream_builtin("write_term(+Stream, ?Term, +Options) is det", iso=True)
def write_term(m: Machine, stream: TextOutput, term: Term, options: Term) -> None:
    """Writes Term as the options say: quoted, ignore_ops, numbervars, portray, fullstop and nl are
    true or false, and the others are max_depth(N), priority(N), spacing(next_argument) and
    variable_names(Pairs).

    ?- write_term(f('A', [1, 2]), [quoted(true), spacing(next_argument), nl(true)]).
    f('A', [1, 2])
    """
    stream.write(text_with_options(m, term, write_options(m, options)))


@builtin("print_term(?Term, +Options) is det")
def pretty_print(m: Machine, term: Term, option_list: Term) -> None:
    """Writes Term with quotes, and with one argument on each line where it is too long for one. The
    options are output(Stream) and right_margin(Column).

    ?- print_term(tree(sunny, [yes, no]), [right_margin(16)]), nl.
    tree(sunny,
         [yes,no])
    """
    options = Options(option_list, "print_term_option")
    stream = to_text_output(m, options.get("output", CURRENT))
    writer = Writer(m.engine.operators, quoted=True, numbervars=True)
    stream.write(pretty_term(term, writer, options.natural("right_margin", _RIGHT_MARGIN)))


@builtin("with_output_to(+Sink, :Goal) is semidet")
def with_output_to(m: Machine, sink: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal once, and collects what it writes in atom(A), string(S), codes(Cs) or chars(Cs).

    ?- with_output_to(atom(A), (write(a), write(1 + 2))).
    A = 'a1+2'
    """
    if type(sink) is Var:
        raise instantiation_error()
    if not is_sink(sink):
        raise domain_error("output_sink", sink, "use atom(A), string(S), codes(Cs) or chars(Cs)")
    once_only, capture = ("->", as_body(goal), "true"), ExitStack()
    captured = capture.enter_context(m.engine.streams.capturing())
    return call(m, once_only, m.protecting(capture.close, (_deliver_capture, sink, captured, then)))


def _deliver_capture(step: Step, m: Machine) -> Step | None:
    _, sink, captured, then = step
    return then if fill_sink(m, sink, captured.getvalue()) else None
