"""Searching, changing and listing assocs. assoc.pl has their other predicates.

An assoc is an AVL tree: `t`, or `t(Key, Value, Balance, Left, Right)`. Balance is `<` if Left is
the deeper branch, `>` if Right is, and otherwise `-`.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final, TypeAlias

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import Thrown, domain_error, expected
from bayeslog.prolog.terms.order import compare, key
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, is_compound, make_list

_EMPTY: Final = "t"
_KEY, _VALUE, _BALANCE, _LEFT, _RIGHT = range(1, 6)
_EVEN: Final = "-"
_DEEPER: Final = {_LEFT: "<", _RIGHT: ">"}
_OPPOSITE: Final = {_LEFT: _RIGHT, _RIGHT: _LEFT}
# No balanced tree that fits in memory is this deep.
_LEVELS: Final = range(100)

# The nodes from the root down, each with the side that leads on.
Path: TypeAlias = list[tuple[Compound, int]]


@builtin("get_assoc(+Key, +Assoc, ?Value) is semidet", pure=True)
def get_assoc(m: Machine, wanted: Term, tree: Term, value: Term) -> bool:
    """True if Assoc gives Key this Value.

    ?- list_to_assoc([a-1, b-2], _A), get_assoc(b, _A, V).
    V = 2
    """
    _, node = _search(tree, wanted)
    return node != _EMPTY and m.unify(value, node[_VALUE])


@builtin("put_assoc(+Key, +Assoc, +Value, -NewAssoc) is det", pure=True)
def put_assoc(m: Machine, wanted: Term, tree: Term, value: Term, result: Term) -> bool:
    """NewAssoc is like Assoc, but gives Key this Value. Assoc itself does not change.

    ?- empty_assoc(_A), put_assoc(k, _A, 1, _B), assoc_to_list(_B, L).
    L = [k-1]
    """
    path, node = _search(tree, wanted)
    if node == _EMPTY:
        return m.unify(result, _graft(path, ("t", wanted, value, _EVEN, _EMPTY, _EMPTY), 1))
    return m.unify(result, _graft(path, ("t", wanted, value, *node[_BALANCE:]), 0))


@builtin("del_assoc(+Key, +Assoc, ?Value, -NewAssoc) is semidet", pure=True)
def del_assoc(m: Machine, wanted: Term, tree: Term, value: Term, result: Term) -> bool:
    """NewAssoc is Assoc without Key, which had this Value. Fails if Key is not there.

    ?- list_to_assoc([a-1, b-2], _A), del_assoc(a, _A, V, _B), assoc_to_list(_B, L).
    V = 1
    L = [b-2]
    """
    path, node = _search(tree, wanted)
    if node == _EMPTY or not m.unify(value, node[_VALUE]):
        return False
    side = _RIGHT if deref(node[_BALANCE]) == _DEEPER[_RIGHT] else _LEFT
    if deref(node[side]) != _EMPTY:
        # The nearest key in the deeper branch takes its place.
        below, heir = _descend(node[side], _OPPOSITE[side])
        path += [(("t", heir[_KEY], heir[_VALUE], *node[_BALANCE:]), side), *below]
        node = heir
    return m.unify(result, _graft(path, node[side], -1))


@builtin("list_to_assoc(+Pairs, -Assoc) is det", pure=True)
def list_to_assoc(m: Machine, pairs: Items, result: Term) -> bool:
    """Assoc is a search tree of the Key-Value Pairs. No key may come twice.

    ?- list_to_assoc([b-2, a-1], _A), assoc_to_keys(_A, Keys).
    Keys = [a, b]
    """
    by_key = {key(_pair(pair)[1]): pair for pair in pairs}
    if len(by_key) < len(pairs):
        raise domain_error("unique_key_pairs", make_list(pairs), "a key comes twice")
    return m.unify(result, _balanced([by_key[each] for each in sorted(by_key)], 0, len(pairs)))


@builtin("ord_list_to_assoc(+Pairs, -Assoc) is det", pure=True)
def ord_list_to_assoc(m: Machine, pairs: Items, result: Term) -> bool:
    """Like list_to_assoc/2, for Pairs whose keys are already in rising order.

    ?- ord_list_to_assoc([a-1, b-2], _A), get_assoc(a, _A, V).
    V = 1
    """
    if any(compare(one[1], other[1]) >= 0 for one, other in pairwise(map(_pair, pairs))):
        raise domain_error("key_ordered_pairs", make_list(pairs))
    return m.unify(result, _balanced(pairs, 0, len(pairs)))


@builtin("assoc_to_list(+Assoc, -Pairs) is det", pure=True)
def assoc_to_list(m: Machine, tree: Term, pairs: Term) -> bool:
    """Pairs has each Key-Value of Assoc, in order of key.

    ?- list_to_assoc([b-2, a-1], _A), assoc_to_list(_A, Pairs).
    Pairs = [a-1, b-2]
    """
    return m.unify(pairs, make_list(("-", node[_KEY], node[_VALUE]) for node in _nodes(m, tree)))


@builtin("assoc_to_keys(+Assoc, -Keys) is det", pure=True)
def assoc_to_keys(m: Machine, tree: Term, keys: Term) -> bool:
    """Keys has the keys of Assoc, in order.

    ?- list_to_assoc([b-1, a-2], _A), assoc_to_keys(_A, Keys).
    Keys = [a, b]
    """
    return m.unify(keys, make_list(node[_KEY] for node in _nodes(m, tree)))


@builtin("assoc_to_values(+Assoc, -Values) is det", pure=True)
def assoc_to_values(m: Machine, tree: Term, values: Term) -> bool:
    """Values has the values of Assoc, in order of key.

    ?- list_to_assoc([b-1, a-2], _A), assoc_to_values(_A, Values).
    Values = [2, 1]
    """
    return m.unify(values, make_list(node[_VALUE] for node in _nodes(m, tree)))


def _nodes(m: Machine, tree: Term) -> Iterator[Compound]:
    """In order of key."""
    above: list[Compound] = []
    while True:
        m.engine.limits.check()
        while deref(tree) != _EMPTY:
            above.append(_node(tree))
            tree = above[-1][_LEFT]
            if len(above) not in _LEVELS:
                raise _not_an_assoc(tree)
        if not above:
            return
        yield above[-1]
        tree = above.pop()[_RIGHT]


def _pair(term: Term) -> Compound:
    if not is_compound(term, "-", 2):
        raise expected("pair", term)
    return term  # type: ignore[no-any-return]


def _balanced(pairs: list[Term], start: int, size: int) -> Term:
    if not size:
        return _EMPTY
    left, right = size // 2, (size - 1) // 2
    _, name, value = _pair(pairs[start + left])
    balance = _EVEN if left.bit_length() == right.bit_length() else _DEEPER[_LEFT]
    branches = _balanced(pairs, start, left), _balanced(pairs, start + left + 1, right)
    return ("t", name, value, balance, *branches)


def _search(tree: Term, wanted: Term) -> tuple[Path, Term]:
    """The way to the node with this key, or to the empty branch where it belongs."""
    path: Path = []
    node, kind = tree, type(wanted)
    is_plain = kind is int or kind is str
    for _ in _LEVELS:
        while type(node) is Var and node.ref is not None:
            node = node.ref
        if type(node) is not tuple or len(node) != 6 or node[0] != "t":
            break
        here = node[_KEY]
        if is_plain and type(here) is kind:
            order = -1 if wanted < here else wanted > here
        else:
            order = compare(wanted, here)
        if not order:
            return path, node
        side = _LEFT if order < 0 else _RIGHT
        path.append((node, side))
        node = node[side]
    if node != _EMPTY:
        raise _not_an_assoc(node)
    return path, node


def _descend(tree: Term, side: int) -> tuple[Path, Compound]:
    """The way to the last node on one side."""
    path: Path = []
    for _ in _LEVELS:
        node = _node(tree)
        if (tree := deref(node[side])) == _EMPTY:
            return path, node
        path.append((node, side))
    raise _not_an_assoc(tree)


def _graft(path: Path, branch: Term, growth: int) -> Term:
    """The tree with `branch` at the end of the path, `growth` levels deeper than what was there."""
    for node, side in reversed(path):
        _, name, value, balance, left, right = node
        if side == _LEFT:
            left = branch
        else:
            right = branch
        if growth:
            gainer = side if growth > 0 else _OPPOSITE[side]
            if deref(balance) == _DEEPER[gainer]:
                branch = _rotated(("t", name, value, balance, left, right), gainer)
                growth = -1 if growth < 0 and branch[_BALANCE] == _EVEN else 0
                continue
            balance = _DEEPER[gainer] if deref(balance) == _EVEN else _EVEN
            if (balance == _EVEN) == (growth > 0):
                growth = 0
        branch = ("t", name, value, balance, left, right)
    return branch


def _rotated(top: Compound, deep: int) -> Compound:
    """The balanced form of a node whose `deep` side is two levels deeper than the other."""
    shallow = _OPPOSITE[deep]

    def joined(node: Compound, balance: str, deep_branch: Term, shallow_branch: Term) -> Compound:
        branches = {deep: deep_branch, shallow: shallow_branch}
        return ("t", node[_KEY], node[_VALUE], balance, branches[_LEFT], branches[_RIGHT])

    child = _node(top[deep])
    if (lean := deref(child[_BALANCE])) != _DEEPER[shallow]:
        lower, upper = (_DEEPER[deep], _DEEPER[shallow]) if lean == _EVEN else (_EVEN, _EVEN)
        return joined(child, upper, child[deep], joined(top, lower, child[shallow], top[shallow]))
    inner = _node(child[shallow])
    lean = deref(inner[_BALANCE])
    child_balance = _DEEPER[deep] if lean == _DEEPER[shallow] else _EVEN
    top_balance = _DEEPER[shallow] if lean == _DEEPER[deep] else _EVEN
    return joined(
        inner,
        _EVEN,
        joined(child, child_balance, child[deep], inner[deep]),
        joined(top, top_balance, inner[shallow], top[shallow]),
    )


def _node(term: Term) -> Compound:
    if not is_compound(node := deref(term), "t", 5):
        raise _not_an_assoc(node)
    return node  # type: ignore[no-any-return]


def _not_an_assoc(term: Term) -> Thrown:
    return expected("btree", term, "make an assoc with empty_assoc/1 or list_to_assoc/2")
