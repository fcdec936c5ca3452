"""Reading a file of example/3 facts as data: as consulting reads it, but running nothing in it."""

import io
import re
from array import array
from functools import partial

from bayeslog.data.columns import coded
from bayeslog.data.dataset import Nominal
from bayeslog.data.grid import Grid, find_columns
from bayeslog.data.infer.codes import MAX_CODES
from bayeslog.data.infer.kinds import guess_kind, to_numeric
from bayeslog.data.limits import check_shape
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import counted, shown
from bayeslog.files import InputError
from bayeslog.lab.facts.columns import FactColumns
from bayeslog.lab.facts.declarations import MARK, Declarations
from bayeslog.lab.mistakes import ROW_NAMES, capitalised_value
from bayeslog.lab.symbols import symbol_of, value_of, value_order, written
from bayeslog.prolog.boot import plain_engine
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.loader.loading import Loading
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.streams.streams import Streams
from bayeslog.prolog.syntax.reader import Found, Parsed
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.traverse import is_ground, operands, subterms
from bayeslog.prolog.terms.types import NIL, Term, Var, is_compound, split_list

# A `%table:` line is read as a clause of this module. As long as the mark, it keeps the columns.
_DECLARING = "$tab"
_ASSERTS = ("assert", "asserta", "assertz")
_RETRACTS = ("retract", "retractall")


def read_facts(text: str, source: str, options: ReadOptions) -> tuple[Grid | None, Grid | None]:
    """The example/3 rows and the test/3 rows of a file, where it has any."""
    file = _DataLoading(text, source, options)
    with collector_paused():
        file.read(file.text, source)
    examples, tests = map(file.grid, ROW_NAMES)
    if not examples and not tests:
        raise InputError(
            f"{source}: there are no facts such as example(1, go, [sky=clear, wind=low])"
        )
    if examples:
        examples.labels += tuple(c for c in file.asides if len(c.codes) == len(examples))
        if file.directives:
            examples.notes.append(f"{counted(file.directives, 'directive')} not run")
    return examples, tests


class _DataLoading(Loading):
    """The loader, in a session of its own, with rows going to columns and not to a database."""

    def __init__(self, text: str, source: str, options: ReadOptions) -> None:
        super().__init__(plain_engine(Streams(io.StringIO(), io.StringIO(), io.StringIO())), source)
        self.text = re.sub(f"{MARK}(?<![^\n]{MARK})", f"'{_DECLARING}':", text)
        self.asides: list[Nominal] = []
        self.directives = 0
        self.collector = self._collect
        self._options = options
        self._declarations = Declarations()
        self._rows = {name: FactColumns(self._declarations) for name in ROW_NAMES}
        self._lines = {name: array("q") for name in ROW_NAMES}

    def grid(self, name: str) -> Grid | None:
        rows, lines, options = self._rows[name], self._lines[name], self._options
        if not len(rows):
            return None
        keys, missing = rows.keys, options.missing or ()
        check_shape(self.source, len(rows), len(keys))
        measured = rows.measurements(missing) if name == "example" else frozenset()
        grid = Grid(
            self.source,
            list(rows.dataset(measured, missing=missing).columns),
            lines.__getitem__,
            notes=[f"{name}/3 facts"],
            declared=frozenset(range(len(keys) + 1)),
            exact=True,
            target=len(keys),
            weight=next(
                (p for p, k in enumerate(keys.values()) if k == self._declarations.weight), None
            ),
            labels=() if (ids := rows.id_column()) is None else (ids,),
            keys={name: value_of(key) for name, key in keys.items()},
            class_order=value_order,
            as_written=lambda dataset: rows.as_written(dataset, keys),
        )
        for place, key in enumerate(keys.values()):
            if key in self._declarations.numeric:  # This names a word among them.
                grid.columns[place] = to_numeric(grid, grid.columns[place], options)
            elif name == "example" and key not in self._declarations.attributes:
                self._refuse_stray_word(grid, place)
        return grid

    def _refuse_stray_word(self, grid: Grid, place: int) -> None:
        """A slip among many measurements would turn them all into symbols."""
        column, options = grid.columns[place], self._options
        if isinstance(column, Nominal) and len(column.values) > MAX_CODES:
            find = partial(find_columns, self.source, options.names or grid.names)
            if place not in find(options.nominal, "--nominal") | find(options.ignore, "--ignore"):
                guess_kind(grid, column, options)

    def _take_facts(self, facts: list[Found]) -> None:
        for found in facts:
            fact, self._cursor.offset, _ = found
            if type(fact) is SplitFact and fact.front[0] in ROW_NAMES and len(fact.front) == 3:
                self._rows[fact.front[0]].add_split(fact)
                self._note_row(fact.front[0])
            elif is_compound(fact, "example", 3):
                self._add_row(fact)
            else:
                super()._take_facts([found])

    def _collect(self, term: Term) -> bool:
        if is_compound(term, ",", 2) and is_compound(term[1], "example", 3):
            raise self._error("this row ends with a comma instead of a full stop")
        self._define(*self._engine.database.new_clause(term, self._current.module, self.source))
        return True

    def _define(self, module: Module, clause: Clause) -> None:
        head = clause.head
        if module.name == _DECLARING and not any(is_compound(head, n, 3) for n in ROW_NAMES):
            self._declare(head)
        elif module.name not in ("user", _DECLARING) or type(head) is not tuple:
            return
        elif clause.body != "true":
            if is_compound(head, "example", 3):
                raise self._needs_running("example/3 has a rule")
        elif head[0] in ROW_NAMES and len(head) == 4:
            self._add_row(head)
        elif head[0] == "example" and any(
            is_compound(pair, "=", 2) for pair in (*head, *split_list(head[-1])[0])
        ):
            raise self._error("a row is written example(N, Class, [attribute=value, ...])")
        if is_compound(head, "term_expansion", 2):
            raise self._needs_running("term_expansion/2 may change the rows")

    def _add_row(self, fact: Term) -> None:
        items, tail = split_list(fact[3])
        if tail != NIL:
            if fact[0] == "test":  # It is some other test/3.
                return
            raise self._error(
                f"{shown(written(fact[3]))} is not a list such as [sky=clear, wind=low]"
            )
        for item in items:
            is_pair = type(item) is tuple and len(item) == 3 and item[0] == "="
            if not is_pair or (type(item[1]) is not str and not is_ground(item[1])):
                raise self._error(f"{shown(written(item))} is not of the form attribute=value")
        self._rows[fact[0]].add(fact)
        self._note_row(fact[0])

    def _note_row(self, name: str) -> None:
        self._lines[name].append(self.line)
        if self._options.progress and len(self._rows[name]) % 4096 == 0:
            self._options.progress(self._cursor.offset / len(self.text))

    def _declare(self, term: Term) -> None:
        if is_compound(term, "aside", 2) and type(term[1]) is str:
            cells = split_list(term[2])[0]
            names = (None if type(cell) is Var else value_of(symbol_of(cell)) for cell in cells)
            self.asides.append(coded(term[1], names))
        else:
            self._declarations.take(term, self.place)

    def _follow_conditions(self, term: Term) -> bool:
        if is_compound(term, ":-", 1) and is_compound(term[1], "if", 1):
            raise self._needs_running(":- if chooses which clauses count")
        return False

    def _check_variables(self, parsed: Parsed) -> None:
        if mistake := capitalised_value(parsed.term, parsed.variables):
            raise self._error(mistake)

    def _run(self, goal: Term, place: str) -> None:
        """Only what changes how the text is read is run."""
        for part in operands(goal, ","):
            if is_compound(part, "op", 3) or (
                is_compound(part, "set_prolog_flag", 2) and part[1] == "double_quotes"
            ):
                super()._run(part, place)
            elif is_compound(part, "include", 1) or any(map(self._changes_rows, subterms(part))):
                raise self._needs_running("this directive changes the rows")
            elif not any(is_compound(part, name, 1) for name in ("dynamic", "discontiguous")):
                self.directives += 1

    def _changes_rows(self, goal: Term) -> bool:
        names = _ASSERTS + _RETRACTS if len(self._rows["example"]) else _ASSERTS
        return any(is_compound(goal, n, 1) and is_compound(goal[1], "example", 3) for n in names)

    def _fail(self, message: str, ball: Term) -> None:
        raise InputError(message)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def _needs_running(self, cause: str) -> InputError:
        return self._error(
            f"{cause}, and reading data runs no code; "
            "consult the file, and write its rows out with save_examples/1"
        )
