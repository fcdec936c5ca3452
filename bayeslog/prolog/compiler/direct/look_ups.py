"""Code for a call to a table of facts: one look-up in a dictionary, by all the bound arguments."""

from typing import Final

from bayeslog.prolog.compiler.direct.callees import FactTable, cell_key
from bayeslog.prolog.compiler.direct.uses import Shortcut, Wanted, packed
from bayeslog.prolog.compiler.frame import Frame, Kind
from bayeslog.prolog.compiler.unification import unify_values, value
from bayeslog.prolog.compiler.versions import Mode, check_mode
from bayeslog.prolog.terms.types import Compound, Var

# A caller's own loop over the facts counts as one lap, so it must be short.
_MOST_ROWS_IN_LINE: Final = 100


def write_look_up(table: FactTable, shortcut: Shortcut, mode: Mode, frame: Frame) -> None:
    """The table's own function, for any mode."""
    code, is_search = frame.code, shortcut.wanted is Wanted.ALL
    for position in mode:
        check_mode(code, mode, position, shortcut.handing_on(code))
    bound = tuple(position for position in mode if mode[position])
    taken = tuple(position for position in range(table.owner.arity) if position not in bound)
    other = frame.constant(cell_key)
    keys = [f"a{at} if k{at} is str or k{at} is int else {other}(a{at})" for at in bound]
    rows = frame.assign(f"{frame.constant(table.index(bound, taken))}.get({packed(keys)}, ())")
    if shortcut.wanted is Wanted.ONLY:
        code.line(f"if len({rows}) > 1: raise NeedsChoice")
    cells = {position: f"cell{position}" for position in taken}
    frame.kinds = dict.fromkeys(cells.values(), Kind.NONVAR)
    frame.kinds |= {f"a{position}": Kind.UNBOUND for position in mode if not mode[position]}
    with code.loop(f"for {packed([*cells.values()])} in {rows}:"), frame.attempting() as row:
        for position in mode.keys() - bound:
            unify_values(row, f"a{position}", cells[position])
        results = packed([cells[position] for position in shortcut.results])
        if is_search:
            row.prepare_to_bind()
            code.line(f"yield {results}; next(m.laps)")
            row.fail()
        else:
            code.line(f"return {results}")


def in_line(frame: Frame, shortcut: Shortcut, args: Compound) -> str | None:
    """An expression for a call to a small table, which makes the call only for unusual arguments.

    For all solutions it gives a sequence, so its user must take back its own bindings.
    """
    table, taken = shortcut.use.callee, shortcut.results
    if not isinstance(table, FactTable) or tuple in map(type, args):
        return None
    given = tuple(position for position in range(len(args)) if position not in taken)
    if any(frame.is_new(args[position]) for position in given):
        return None
    if table.most_rows(taken) > (1 if shortcut.wanted is Wanted.ONLY else _MOST_ROWS_IN_LINE):
        return None
    keys, tests = [], []
    for arg in shortcut.given(args):
        if type(arg) is Var:
            keys.append(local := frame.deref(value(frame, arg)))
            tests.append(f"({frame.type_of(local)} is str or {frame.type_of(local)} is int)")
        else:
            keys.append(frame.unit.constant(cell_key(arg)))
    index = table.index(given, taken)
    if shortcut.wanted is Wanted.ALL:
        found = f"{frame.constant(index)}.get({packed(keys)}, ())"
    else:
        found = f"{frame.constant(table.first_rows(given, taken))}.get({packed(keys)})"
    call = shortcut.call(frame, args)
    return f"({found} if {' and '.join(tests)} else {call})" if tests else found
