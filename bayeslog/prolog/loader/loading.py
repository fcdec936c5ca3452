"""Reads one source from start to end: its clauses, directives, errors and warnings."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.packing import PackedFact
from bayeslog.prolog.loader.definitions import Definitions
from bayeslog.prolog.loader.expansion import TERM_EXPANSION, expand, expands_terms, terms_in
from bayeslog.prolog.loader.matching_rules import is_matching_rule, new_matching_rule
from bayeslog.prolog.loader.source_module import SourceModule
from bayeslog.prolog.loader.stray_dots import head_despite_dots
from bayeslog.prolog.machine.engine import Engine, Severity
from bayeslog.prolog.machine.flags import default_flags
from bayeslog.prolog.machine.messages import describe, show
from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.syntax.reader import BadSyntax, Found, Parsed, as_parsed
from bayeslog.prolog.terms.errors import Thrown, depth_error, error
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import CONS, Compound, Term, Var, is_compound

_MOST_ERRORS_SHOWN = 20
_FACTS_AT_ONCE = 500
# Making `mode` an operator for this would change how everyone else's `mode=fast` is written.
_OLD_MODE_DECLARATION = r"\s*:-\s*mode\s"
_NOT_FACTS = frozenset({":-", "?-", "-->", "=>", ":", CONS})
_QUOTING_FLAGS = ("double_quotes", "back_quotes")


class Loading:
    """A source that is being loaded. An error skips one clause, and the load goes on."""

    def __init__(self, engine: Engine, source: str) -> None:
        self.source = source
        self.errors: list[tuple[str, Term]] = []
        self.checks_singletons = True
        self.after_load: list[tuple[Term, str]] = []
        self.definitions = Definitions(engine, source, self.warn)
        # The module that the source has declared itself to be.
        self.declared: Module | None = None
        # Is offered each clause first, and gives True to keep it out of the database.
        self.collector: Callable[[Term], bool] | None = None
        # The clause that is being loaded.
        self.parsed: Parsed | None = None
        self._engine = engine
        self._current = engine.part(SourceModule)
        self._skipped = 0
        self._expands_terms = False
        self._outer_flags: dict[str, Term] = {}
        # For each open `:- if`: whether this branch loads, and whether one already has.
        self._branches: list[tuple[bool, bool]] = []
        self._cursor = _Cursor(source, "")

    @property
    def file(self) -> str:
        """The source, or the file that it is including."""
        return self._cursor.file

    @property
    def line(self) -> int:
        return self._cursor.line()

    @property
    def place(self) -> str:
        return f"{shown_path(self.file)}:{self.line}"

    def read(self, text: str, file: str) -> None:
        """Take in the clauses of the source's text, or of a file that it includes."""
        outer, self._cursor = self._cursor, _Cursor(file, text)
        self._expands_terms = expands_terms(self._current.module)
        position, is_after_rule = 0, False
        try:
            while True:
                reader = self._engine.reader  # Each module has its own.
                # An expansion may change the operators, so then nothing is read ahead.
                most = 1 if self._expands_terms else _FACTS_AT_ONCE
                if not is_after_rule and (facts := reader.plain_facts(text, position, most)):
                    self._take_facts(facts)
                    position = facts[-1][2]
                    continue
                try:
                    parsed = reader.read_by_grammar(text, position)
                except BadSyntax as failure:
                    position = self._pass_bad_syntax(failure, text, position)
                    continue
                if parsed is None or (term := parsed.term) == "end_of_file":
                    return
                position = parsed.end
                is_after_rule = type(term) is not tuple or term[0] in _NOT_FACTS
                if parsed.ground and not is_after_rule:
                    self._take_facts([(term, parsed.start, position)])
                else:
                    self._take(parsed)
        finally:
            self._cursor = outer

    def add_facts(self, facts: Iterable[Compound | SplitFact]) -> None:
        """Take in ground facts that come from something other than text."""
        for fact in facts:
            self.definitions.add(self._current.module, self._clause_of(fact))

    def become(self, module: Module) -> None:
        """Load the rest into a module, which starts with the usual flags and keeps its own."""
        flags, defaults = self._engine.flags, default_flags()
        self._outer_flags = self._outer_flags or {
            name: flags[name] for name in (*_QUOTING_FLAGS, "unknown")
        }
        flags.update({name: defaults[name] for name in _QUOTING_FLAGS})
        self.declared = module
        self._current.enter(module)

    def restore_flags(self) -> None:
        flags = self._engine.flags
        if self.declared and flags["unknown"] != self._outer_flags["unknown"]:
            self.declared.unknown = flags["unknown"]
        flags.update(self._outer_flags)

    def report(self, place: str, failure: Thrown) -> None:
        self._fail(f"{place}: {describe(self._engine, failure.ball)}", failure.ball)

    def warn(self, text: str) -> None:
        self._tell("warning", text)

    def reach_end(self) -> None:
        """Let term_expansion/2 add clauses in place of `end_of_file`."""
        try:
            for term in terms_in(expand(self._engine, self._current.module, "end_of_file")):
                if term != "end_of_file":
                    self.take_expanded(term)
        except Thrown as failure:
            self.report(shown_path(self.source), failure)

    def take_expanded(self, term: Term, names: Mapping[str, Var] | None = None) -> None:
        """Run a directive, or add a clause."""
        database, module = self._engine.database, self._current.module
        if is_compound(term, ":-", 1) or is_compound(term, "?-", 1):
            self.definitions.settle()
            self._run(self._current.qualified(term[1]), self.place)
        elif self.collector and self.collector(term):
            return
        elif is_matching_rule(self._engine, term):
            rule = new_matching_rule(self._engine, term, module, self.source, names or {})
            self.definitions.add(*rule, is_matching_rule=True)
        else:
            self.definitions.add(*database.new_clause(term, module, self.source, names))

    def finish(self) -> None:
        name = shown_path(self.source)
        if self._branches:
            self._fail(f"{name}: an :- if has no :- endif", "endif")
        if self.declared:
            for key in self.declared.exports:
                if not self.declared.find(key).defined:
                    missing = indicator_text(*key)
                    self._engine.warn(f"{name}: {missing} is exported, but has no clauses")
        if self._skipped:
            clauses = "1 clause was" if self._skipped == 1 else f"{self._skipped} clauses were"
            self._engine.warn(f"{name}: {clauses} skipped; the rest is loaded")
        for goal, place in self.after_load:
            self._run(goal, place)

    def _take_facts(self, facts: list[Found]) -> None:
        taken = 0
        if not (self._branches or self._expands_terms or self.collector):
            clauses = [self._clause_of(fact) for fact, _, _ in facts]
            for key, alike in groupby(clauses, attrgetter("key")):
                if key == TERM_EXPANSION:
                    break
                run, self._cursor.offset = [*alike], facts[taken][1]
                try:
                    self.definitions.add(self._current.module, *run)
                except Thrown:  # Each that is refused is reported below.
                    break
                taken += len(run)
        for found in facts[taken:]:
            self._take(as_parsed(found))

    def _clause_of(self, fact: Compound | SplitFact) -> Clause:
        if type(fact) is SplitFact:
            return PackedFact(fact, self.source)
        return Clause(fact, "true", True, self.source)

    def _pass_bad_syntax(self, failure: BadSyntax, text: str, start: int) -> int:
        """Report the clause that follows `start`, and give the offset to go on from."""
        if re.match(_OLD_MODE_DECLARATION, failure.source_line):
            return failure.resume
        message, engine = failure.describe(shown_path(self.file)), self._engine
        is_dot = text.startswith(".", failure.position) and not (self._branches or self.collector)
        if is_dot and (found := head_despite_dots(engine.reader, text, start)):
            head, end = found
            self._cursor.offset = failure.position
            body = (":", "system", ("throw", error(failure.ball[1], f"at {self.place}").ball))
            with suppress(Thrown):
                module, clause = engine.database.new_clause(
                    (":-", head, body), self._current.module, self.source
                )
                if clause.key not in engine.database.data_predicates:
                    self.definitions.add(module, clause)
                    engine.warn(message)
                    return end
        self._skip(message, failure)
        return failure.resume

    def _take(self, parsed: Parsed) -> None:
        term, module = parsed.term, self._current.module
        self._cursor.offset = parsed.start
        try:
            if not self._follow_conditions(term):
                self.parsed = parsed
                self._check_variables(parsed)
                names = None if is_compound(term, "-->", 2) else parsed.variables
                for expanded in terms_in(expand(self._engine, module, term)):
                    self.take_expanded(expanded, names)
                self._expands_terms = expands_terms(self._current.module)
        except (Thrown, RecursionError) as raised:
            failure = raised if isinstance(raised, Thrown) else depth_error()
            self._skip(f"{self.place}: {describe(self._engine, failure.ball)}", failure)

    def _follow_conditions(self, term: Term) -> bool:
        """Act on `:- if` and its kin. True if the term is one of them, or they rule it out."""
        branches = self._branches
        match term:
            case (":-", ("if", condition)):
                branches.append((False, not all(loads for loads, _ in branches)))
            case (":-", ("elif", condition)) if branches:
                pass
            case (":-", "else") if branches:
                condition = "true"
            case (":-", "endif") if branches:
                branches.pop()
                return True
            case _:
                return bool(branches) and not branches[-1][0]
        is_decided = branches[-1][1]
        branches[-1] = (False, is_decided)
        if not is_decided and succeeds(self._engine, self._current.qualified(condition)):
            branches[-1] = (True, True)
        return True

    def _check_variables(self, parsed: Parsed) -> None:
        self._engine.hooks.check_clause(parsed.term, parsed.variables)
        lonely = [name for name in parsed.singletons if not name.startswith("_")]
        if lonely and not is_compound(parsed.term, "?-", 1) and self.checks_singletons:
            self._tell(
                "warning",
                f"singleton variable{'s' * (len(lonely) > 1)} {', '.join(lonely)}:"
                f" used only once; fix the spelling, or write _{lonely[0]} if that is meant"
                + f", or '{lonely[0]}' for a name"
                * lonely[0][1:].islower(),
            )

    def _run(self, goal: Term, place: str) -> None:
        try:
            if not succeeds(self._engine, goal):
                self._engine.warn(f"{place}: the directive failed: {show(self._engine, goal)}")
        except Thrown as failure:
            self.report(place, failure)

    def _skip(self, message: str, failure: Thrown) -> None:
        if not self._branches or self._branches[-1][0]:
            self._skipped += 1
            self._fail(message, failure.ball)

    def _fail(self, message: str, ball: Term) -> None:
        self.errors.append((message, ball))
        if len(self.errors) <= _MOST_ERRORS_SHOWN:
            self._engine.report("error", message)

    def _tell(self, severity: Severity, text: str) -> None:
        self._engine.report(severity, f"{self.place}: {text}")


class _Cursor:
    """The clause that is being loaded. Lines are counted only for messages, and only once."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.offset = 0
        self._text = text
        self._counted_to, self._line = 0, 1

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self.offset)
        self._counted_to = self.offset
        return self._line


def shown_path(file: str) -> str:
    """A path as short as it can be from the working folder."""
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
