"""Reading a file of example/3 facts as data. Nothing in it is run.

A line that starts with `%table:` is a comment to Prolog and a clause to this reader. Such lines
say what facts cannot: the columns' names and kinds, and values that no row has.
"""

from bayeslog.data.columns import coded
from bayeslog.data.dataset import Nominal
from bayeslog.data.grid import Grid
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import counted
from bayeslog.files import InputError
from bayeslog.lab.facts import Declarations, Rows
from bayeslog.lab.mistakes import capitalised_value
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Parsed, PrologSyntaxError, Reader
from bayeslog.prolog.terms.errors import PrologError
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import NIL, Term, is_compound, split_list

MARK = "%table:"
_UNCOMMENTED = "'$tab':"  # As long as the mark, so that errors keep their columns.
_FORMS = (
    "attribute(Key, Name, Values or numeric), class(Name, Values), id(Name) or aside(Name, Cells)"
)


def read_facts(text: str, source: str, options: ReadOptions) -> tuple[Grid | None, Grid | None]:
    """The example/3 rows and the test/3 rows of a file, where it has any."""
    file = _FactsFile(source)
    with collector_paused():
        file.read(text, options)
    examples, tests = (
        rows.grid(file.declared, options) if len(rows) else None
        for rows in (file.examples, file.tests)
    )
    if not examples and not tests:
        raise InputError(
            f"{source}: there are no facts such as example(1, go, [sky=clear, wind=low])"
        )
    if examples:
        examples.notes = ["example/3 facts"]
        examples.labels += tuple(c for c in file.asides if len(c.codes) == len(examples))
        if file.directives:
            examples.notes.append(f"{counted(file.directives, 'directive')} not run")
    if tests:
        tests.notes = ["test/3 facts"]
    return examples, tests


def declared_numeric(text: str, source: str) -> dict[str, bool]:
    """Whether each attribute that the lines of `text` declare is numeric."""
    file = _FactsFile(source)
    file.read(text, ReadOptions())
    return {key: values is None for key, (_, values) in file.declared.attributes.items()}


class _FactsFile:
    def __init__(self, source: str) -> None:
        self.source = source
        self.examples, self.tests = Rows(source), Rows(source)
        self.declared = Declarations()
        self.asides: list[Nominal] = []
        self.directives = 0
        self._operators = Operators()
        self._line = 1

    def read(self, text: str, options: ReadOptions) -> None:
        text = f"\n{text}".replace(f"\n{MARK}", f"\n{_UNCOMMENTED}")[1:]
        reader, start, end = Reader(self._operators, {}), 0, 0
        try:
            while clause := reader.read(text, end):
                self._line += text.count("\n", start, clause.start)
                start, end = clause.start, clause.end
                self._take(clause)
                if options.progress and self._line % 4096 == 0:
                    options.progress(end / len(text))
        except PrologSyntaxError as error:
            raise InputError(f"{self.source}:{error}") from error
        except PrologError as error:
            raise self._error("this clause is not valid, or is too large") from error

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self.source}:{self._line}: {cause}")

    def _take(self, clause: Parsed) -> None:
        term = clause.term
        if type(term) is not tuple:
            return
        if mistake := capitalised_value(term, clause.variables):
            raise self._error(mistake)
        if term[0] == "example":
            if len(term) == 4:
                self.examples.add(term, self._line)
            elif any(is_compound(pair, "=", 2) for pair in (*term, *split_list(term[-1])[0])):
                raise self._error("a row is written example(N, Class, [attribute=value, ...])")
        elif is_compound(term, "test", 3):
            if split_list(term[3])[1] == NIL:
                self.tests.add(term, self._line)
        elif is_compound(term, ":-", 2) and is_compound(term[1], "example", 3):
            raise self._error(
                "example/3 has a rule, and reading data runs no code; "
                "consult the file, and write its rows out with save_examples/1"
            )
        elif is_compound(term, ":-", 1) or is_compound(term, "?-", 1):
            for goal in operands(term[1], ","):
                self._directive(goal)
        elif is_compound(term, ":", 2) and term[1] == "$tab":
            self._declare(term[2])
        elif is_compound(term, ",", 2) and is_compound(term[1], "example", 3):
            raise self._error("this row ends with a comma instead of a full stop")

    def _directive(self, goal: Term) -> None:
        if is_compound(goal, "op", 3) and type(goal[1]) is int and type(goal[2]) is str:
            for name in split_list(goal[3])[0] or [goal[3]]:
                if type(name) is str:
                    self._operators.define(goal[1], goal[2], name)
        elif not any(is_compound(goal, name, 1) for name in ("dynamic", "discontiguous")):
            self.directives += 1

    def _declare(self, term: Term) -> None:
        declared = self.declared
        match term:
            case ("attribute", str(key), str(name), "numeric"):
                declared.attributes[key] = name, None
            case ("attribute", str(key), str(name), values):
                declared.attributes[key] = name, self._values(values)
            case ("class", str(name), values):
                declared.class_name, declared.classes = name, self._values(values)
            case ("example" | "test" as name, _, _, _):
                (self.examples if name == "example" else self.tests).add(term, self._line)
            case ("id", str(name)):
                declared.id_name = name
            case ("aside", str(name), cells):
                self.asides.append(coded(name, map(self.examples.text, split_list(cells)[0])))
            case _:
                raise self._error(f"after {MARK} comes {_FORMS}")

    def _values(self, values: Term) -> tuple[str, ...]:
        items, tail = split_list(values)
        words = dict.fromkeys(map(self.examples.text, items))
        if tail != NIL or None in words:
            raise self._error(f"after {MARK} values are a list such as [low, 'High']")
        return tuple(word for word in words if word is not None)
