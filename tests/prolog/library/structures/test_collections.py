import random
from graphlib import CycleError, TopologicalSorter
from json import loads

import pytest


def pairs(items):
    return "[" + ",".join(f"{key}-{value}" for key, value in items) + "]"


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("A", "list_to_assoc([b-2,a-1], A)", "[t(b,2,<,t(a,1,-,t,t),t)]"),
        ("A", "put_assoc(a, t, 1, A0), put_assoc(b, A0, 2, A)", "[t(a,1,>,t,t(b,2,-,t,t))]"),
        ("A", "list_to_assoc([a-1,a-2], A)", "domain_error(unique_key_pairs,[a-1,a-2])"),
        ("A", "list_to_assoc([a], A)", "type_error(pair,a)"),
        ("A", "ord_list_to_assoc([b-1,a-1], A)", "domain_error(key_ordered_pairs,[b-1,a-1])"),
        ("V", "get_assoc(a, [a-1], V)", "type_error(btree,[a-1])"),
        ("A", "put_assoc(a, _, 1, A)", "instantiation_error"),
        ("V", "list_to_assoc([1-int,1.0-float,f(1)-term], A), get_assoc(1.0, A, V)", "[float]"),
        ("K", "list_to_assoc([c-1,a-2,b-1], A), gen_assoc(K, A, 1)", "[b,c]"),
        ("K", "del_min_assoc(t, K, _, _)", "[]"),
        ("x", "is_assoc(t(a,1,-,t,t(b,2,-,t,t)))", "[]"),
        ("x", "is_assoc(t(b,1,>,t,t(a,2,-,t,t)))", "[]"),
        ("S", "ord_union([a], foo, S)", "type_error(list,foo)"),
        ("x", "ord_memberchk(a, _)", "instantiation_error"),
        ("x", "ord_memberchk(_, [a])", "[]"),
        ("S", "ord_selectchk(a, S, [b])", "[[a,b]]"),
        ("L", "list_to_heap([2-b,1-a,1-c], H), heap_to_list(H, L)", "[[1-c,1-a,2-b]]"),
        ("P", "empty_heap(H), get_from_heap(H, P, _, _)", "[]"),
        ("G", "transitive_closure([a-[b],b-[a],c-[]], G)", "[[a-[a,b],b-[a,b],c-[]]]"),
        ("Vs", "reachable(z, [a-[]], Vs)", "[]"),
    ],
)
def test_answers(prolog, template, goal, expected):
    assert prolog.all(template, goal) == expected


def test_an_assoc_stays_balanced_and_agrees_with_a_dictionary(prolog):
    prolog.consult("""
        change(put(K, V), A, B) :- put_assoc(K, A, V, B), is_assoc(B).
        change(del(K, V), A, B) :- del_assoc(K, A, V, B), is_assoc(B).
    """)
    rng = random.Random(2)
    for _ in range(10):
        model = dict.fromkeys(rng.sample(range(40), rng.randrange(30)), 0)
        start, changes = pairs(model.items()), []
        for value in range(80):
            key = rng.randrange(40)
            if key in model and rng.random() < 0.7:
                changes.append(f"del({key},{model.pop(key)})")
            else:
                model[key] = value
                changes.append(f"put({key},{value})")
        goal = (
            f"list_to_assoc({start}, A), foldl(change, [{','.join(changes)}], A, B),"
            " assoc_to_list(B, L)"
        )
        assert prolog.all("L", goal) == f"[{pairs(sorted(model.items()))}]"


def test_ordered_sets_agree_with_sets(prolog):
    rng = random.Random(3)
    for _ in range(60):
        one, other = (set(rng.sample(range(8), rng.randrange(6))) for _ in range(2))
        both = f"{sorted(one)}, {sorted(other)}"
        assert prolog.succeeds(
            f"ord_union({both}, {sorted(one | other)}),"
            f" ord_subtract({both}, {sorted(one - other)}),"
            f" ord_intersection({both}, {sorted(one & other)}),"
            f" ord_symdiff({both}, {sorted(one ^ other)})"
        )
        assert prolog.succeeds(f"ord_subset({both})") == (one <= other)
        assert prolog.succeeds(f"ord_disjoint({both})") == one.isdisjoint(other)


def test_a_heap_sorts(prolog):
    rng = random.Random(4)
    priorities = [rng.randrange(100) for _ in range(300)]
    goal = f"list_to_heap({pairs((each, 'x') for each in priorities)}, H), heap_to_list(H, L)"
    assert loads(prolog.all("Ps", f"{goal}, pairs_keys(L, Ps)")) == [sorted(priorities)]


def test_top_sort_orders_just_the_graphs_without_cycles(prolog):
    rng = random.Random(5)
    for _ in range(40):
        edges = [rng.sample(range(7), 2) for _ in range(rng.randrange(9))]
        goal = f"vertices_edges_to_ugraph([], {pairs(edges)}, G), top_sort(G, Order)"
        orders = loads(prolog.all("Order", goal))
        sorter = TopologicalSorter()
        for source, target in edges:
            sorter.add(target, source)
        try:
            sorter.prepare()
        except CycleError:
            assert orders == []
        else:
            [order] = orders
            assert all(order.index(source) < order.index(target) for source, target in edges)
