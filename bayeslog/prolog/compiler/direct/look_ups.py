"""Code for a call to a table of facts: one look-up in a dictionary, by all the bound arguments."""

from bayeslog.prolog.compiler.direct.callees import FactTable, cell_key
from bayeslog.prolog.compiler.direct.uses import Shortcut, Wanted, packed
from bayeslog.prolog.compiler.frame import Frame, Kind, as_tuple
from bayeslog.prolog.compiler.unification import unify_values
from bayeslog.prolog.compiler.versions import Mode, check_mode


def write_look_up(table: FactTable, shortcut: Shortcut, mode: Mode, frame: Frame) -> None:
    code, is_search = frame.code, shortcut.wanted is Wanted.ALL
    for position in mode:
        check_mode(code, mode, position, shortcut.handing_on(code))
    bound = tuple(position for position in mode if mode[position])
    other = frame.constant(cell_key)
    keys = [f"a{at} if k{at} is str or k{at} is int else {other}(a{at})" for at in bound]
    index = frame.constant(table.index(bound))
    rows = frame.assign(f"{index}.get({packed(keys)}, ())")
    if shortcut.wanted is Wanted.ONLY:
        code.line(f"if len({rows}) > 1: raise NeedsChoice")
    cells = [f"cell{position}" for position in range(table.owner.arity)]
    frame.kinds = dict.fromkeys(cells, Kind.NONVAR)
    frame.kinds |= {f"a{position}": Kind.UNBOUND for position in mode if not mode[position]}
    with code.loop(f"for {as_tuple(['_', *cells])} in {rows}:"), frame.attempting() as row:
        for position in mode.keys() - bound:
            unify_values(row, f"a{position}", cells[position])
        results = packed([cells[position] for position in shortcut.results])
        if is_search:
            row.prepare_to_bind()
            code.line(f"yield {results}; next(m.laps)")
            row.fail()
        else:
            code.line(f"return {results}")
