"""Lays out a clause as listing/1 shows it."""

from collections import Counter
from collections.abc import Mapping
from itertools import count

from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, MAX_PRIORITY, Operators
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.syntax.tokens import clause_end
from bayeslog.prolog.syntax.writer import Writer, numbered_name
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, deref, is_compound, split_list

_MARGIN = 79
# Deeper goals stay on one line, which also bounds the recursion here.
_DEEPEST_INDENT = 120
_NECKS = (":-", "-->", "=>")
_BRANCHES = (";", "->", "*->")
# The arguments, from 1, that hold goals.
_GOAL_ARGUMENTS = {
    ("aggregate_all", 3): (2,),
    ("bagof", 3): (2,),
    ("call", 1): (1,),
    ("call_cleanup", 2): (1, 2),
    ("catch", 3): (1, 3),
    ("findall", 3): (2,),
    ("findall", 4): (2,),
    ("forall", 2): (1, 2),
    ("ignore", 1): (1,),
    ("not", 1): (1,),
    ("once", 1): (1,),
    ("setof", 3): (2,),
    ("setup_call_cleanup", 3): (1, 2, 3),
}


def portray_clause(
    term: Term,
    operators: Operators,
    variable_names: Mapping[Var, str] | None = None,
    *,
    numbervars: bool = False,
) -> str:
    """The text of a clause, with its full stop and a new line. It reads back as the same clause.

    Variables without a given name become A, B, ..., or `_` if they occur once. With `numbervars`,
    '$VAR'(N) terms are written as variables too.
    """
    term = deref(term)
    if is_compound(term, ":-", 2) and type(body := deref(term[2])) is str and body == "true":
        head = deref(term[1])
        term = term if _is_rule(head) else head
    occurrences: list[Var] = []
    writer = Writer(operators, quoted=True, numbervars=numbervars, spacing=True)
    writer.variable_name = occurrences.append
    text = writer.format(term)
    if occurrences:
        writer.variable_name = _name_variables(term, occurrences, variable_names or {}).get
    if occurrences or _is_rule(term) or _is_control(term):
        text = _Layout(writer).clause(term)
    # A final symbol would fuse with the full stop.
    fuses = not text.endswith((")", "]", "}")) and clause_end(text + ".") is None
    return text + (" .\n" if fuses else ".\n")


def pretty_term(term: Term, writer: Writer, margin: int) -> str:
    """The text of a term, with one argument on each line wherever it would pass the margin."""
    return _Layout(writer, margin).data(term, 0, MAX_PRIORITY)


def _is_rule(term: Term) -> bool:
    return is_compound(term, ":-", 1) or any(is_compound(term, neck, 2) for neck in _NECKS)


def _name_variables(term: Term, occurrences: list[Var], given: Mapping[Var, str]) -> dict[Var, str]:
    counts = Counter(occurrences)
    taken = set(given.values())
    unused = (name for name in map(numbered_name, count()) if name not in taken)
    return {
        var: given.get(var) or (next(unused) if counts[var] > 1 else "_") for var in variables(term)
    }


def _is_branch(goal: Term) -> bool:
    return type(goal) is tuple and len(goal) == 3 and goal[0] in _BRANCHES


def _is_control(goal: Term) -> bool:
    return _is_branch(goal) or is_compound(goal, ",", 2) or is_compound(goal, "\\+", 1)


def _lines(parts: list[str], indent: int) -> str:
    return (",\n" + " " * indent).join(parts)


class _Layout:
    """Each method gives the text of a part that starts at column `indent`."""

    def __init__(self, writer: Writer, margin: int = _MARGIN) -> None:
        self.margin = margin
        self.write = writer.format
        self.operators = writer.operators

    def clause(self, term: Term) -> str:
        if not self.operators.has_defaults(*_NECKS, *_BRANCHES, "\\+"):
            return self.write(term)
        if not _is_rule(term):
            return self._conjunction(term, 0) if _is_control(term) else self.write(term)
        if len(term) == 2:
            return ":- " + self._conjunction(term[1], 3)
        head = self._operand(term[1], MAX_PRIORITY - 1)
        return f"{head} {term[0]}\n    {self._conjunction(term[2], 4)}"

    def _operand(self, term: Term, priority: int) -> str:
        text = self.write(term, priority)
        is_operator = type(term := deref(term)) is str and term in self.operators.names
        return f"({quote_atom(term)})" if is_operator else text

    def _conjunction(self, body: Term, indent: int) -> str:
        goals = []
        while is_compound(body := deref(body), ",", 2):
            goals.append(self._goal(body[1], indent))
            body = body[2]
        return _lines([*goals, self._goal(body, indent)], indent)

    def _goal(self, goal: Term, indent: int, priority: int = ARGUMENT_PRIORITY) -> str:
        goal = deref(goal)
        if type(goal) is not tuple or indent > _DEEPEST_INDENT:
            return self._operand(goal, priority)
        if is_compound(goal, ",", 2):
            return f"( {self._conjunction(goal, indent + 2)}\n{' ' * indent})"
        if _is_branch(goal):
            return f"(   {self._branches(goal, indent)}\n{' ' * indent})"
        if is_compound(goal, "\\+", 1):
            return "\\+ " + self._goal(goal[1], indent + 3, 900)
        if is_compound(goal, "{}", 1):
            return f"{{ {self._conjunction(goal[1], indent + 2)}\n{' ' * indent}}}"
        places = _GOAL_ARGUMENTS.get((goal[0], len(goal) - 1), ())
        if goal[0] in self.operators.names or not any(_is_control(deref(goal[n])) for n in places):
            return self.data(goal, indent, priority)
        indent += len(goal[0]) + 1
        arguments = [
            (self._goal if place in places else self.data)(goal[place], indent)
            for place in range(1, len(goal))
        ]
        return f"{goal[0]}({_lines(arguments, indent)})"

    def _branches(self, goal: Term, indent: int) -> str:
        """A chain of `;` and `->`, less its brackets. Each operator starts a line."""
        parts = []
        name = ";"
        while name == ";" and _is_branch(goal):
            name, left, goal = goal[0], deref(goal[1]), deref(goal[2])
            if name == ";" and _is_branch(left) and left[0] != ";":
                parts.append(self._branches(left, indent))
            else:
                parts.append(self._conjunction(left, indent + 4))
            parts.append(f"\n{' ' * indent}{name:4}")
        return "".join(parts) + self._conjunction(goal, indent + 4)

    def data(self, term: Term, indent: int, priority: int = ARGUMENT_PRIORITY) -> str:
        """A term on one line or, if that passes the margin, with one argument on each."""
        term = deref(term)
        text = self.write(term, priority)
        if indent + len(text) <= self.margin or type(term) is not tuple or indent > _MARGIN:
            return text
        if is_compound(term, CONS, 2):
            items, tail = split_list(term)
            margin = "\n" + " " * indent
            rest = "" if tail == NIL else f"{margin}| {self.data(tail, indent + 2)}"
            lines = _lines([self.data(item, indent + 2) for item in items], indent + 2)
            return f"[ {lines}{rest}{margin}]"
        functor = quote_atom(term[0]) + "("
        if term[0] in self.operators.names or not text.startswith(functor):
            return text
        indent += len(functor)
        return f"{functor}{_lines([self.data(arg, indent) for arg in term[1:]], indent)})"
