"""Reading a consulted table, with the options of load_files/2 and questions at the prompt."""

import re
from collections.abc import Iterable, Mapping

from bayeslog.data.doubt import Choice, Doubt, Questioner
from bayeslog.data.options import DECIMAL_NAMES, SEPARATOR_NAMES, ReadOptions, is_separator
from bayeslog.files import InputError
from bayeslog.lab.load import DataFile, load_dataset
from bayeslog.prolog.library.arguments import to_atomic_text, to_items
from bayeslog.prolog.library.opening import CODECS
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.messages import show
from bayeslog.prolog.syntax.writer import quote_atom
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.types import CONS, NIL, Term, is_compound, make_list

_FLAG = re.compile(r"(?<= )--([a-z]+)")


def read_table(engine: Engine, name: str, given: Mapping[str, Term]) -> DataFile:
    """The table in a file. A doubt is put to a user at a terminal, and is otherwise an error."""
    keyboard, screen = engine.streams.user_input, engine.streams.user_output
    questioner = Questioner(_as_option, screen.write, lambda: keyboard.read_until("\n")[0])

    def goal(choices: Iterable[Choice]) -> str:
        options = [*(show(engine, option) for option in given.items()), *map(_as_option, choices)]
        return f"load_files({quote_atom(name)}, [{', '.join(options)}])."

    try:
        data = load_dataset(
            name, _read_options(given, questioner if keyboard.is_attended else None)
        )
    except Doubt as doubt:
        advice = doubt.advice(
            "Type", lambda choice: goal([*questioner.answers, choice]), remark="% "
        )
        raise error("unusable_data", advice) from doubt
    except InputError as failure:
        flag = _FLAG.search(str(failure))
        hint = f" (load_files/2 takes --{flag[1]} as {flag[1]}(...))" if flag else ""
        raise error("unusable_data", f"{failure}{hint}") from failure
    engine.note(f"{data.name}: {', '.join(data.notes)}")
    if questioner.answers:
        engine.note(f"to load it so without a question: {goal(questioner.answers)}")
    return data


def _as_option(choice: Choice) -> str:
    option, value, _ = choice
    if isinstance(value, bool):
        return f"{option}({str(value).lower()})"
    return f"{option}({value if value.isascii() and value.isdecimal() else quote_atom(value)})"


def _read_options(given: Mapping[str, Term], ask: Questioner | None) -> ReadOptions:
    options = Options(make_list(list(given.items())), "load_files_option")

    def word(name: str) -> str | None:
        return to_atomic_text(given[name]) if name in given else None

    def words(name: str) -> tuple[str, ...]:
        term = given.get(name, NIL)
        items = to_items(term) if term == NIL or is_compound(term, CONS, 2) else [term]
        return tuple(map(to_atomic_text, items))

    def flag(name: str) -> bool | None:
        return options.flag(name) if name in given else None

    separator = word("separator")
    if not (separator is None or separator in SEPARATOR_NAMES or is_separator(separator)):
        raise options.error("separator", f"use one character, or: {', '.join(SEPARATOR_NAMES)}")
    case = options.atom("case", "", ("keep", "fold"))
    return ReadOptions(
        class_column=word("class"),
        ignore=words("ignore"),
        nominal=words("nominal"),
        numeric=words("numeric"),
        text=words("text"),
        weight=word("weight"),
        names=words("names"),
        header=flag("header"),
        separator=SEPARATOR_NAMES.get(separator or "", separator),
        decimal=DECIMAL_NAMES.get(options.atom("decimal", "", DECIMAL_NAMES)),
        case="keep" if case == "keep" else "fold" if case else None,
        missing=words("missing") if "missing" in given else None,
        sheet=word("sheet"),
        encoding=CODECS.get(options.atom("encoding", "", CODECS)),
        transpose=flag("transpose"),
        ask=ask,
    )
