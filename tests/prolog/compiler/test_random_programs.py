"""Compiled clauses, interpreted clauses and a plain meta-interpreter agree on random programs."""

import random
import re
from itertools import product

import pytest

# Cut is a term that leaves the clause on backtracking, so this shares no control with the engine.
META_INTERPRETER = r"""
body(!) :- !, ( true ; throw(cut) ).
body((A, B)) :- !, body(A), body(B).
body((C -> T ; E)) :- !, ( opaque(C) -> body(T) ; body(E) ).
body((C *-> T ; E)) :- !, ( opaque(C) *-> body(T) ; body(E) ).
body((A ; B)) :- !, ( body(A) ; body(B) ).
body((C -> T)) :- !, ( opaque(C) -> body(T) ).
body(\+ G) :- !, \+ opaque(G).
body(once(G)) :- !, once(opaque(G)).
body(forall(C, A)) :- !, forall(opaque(C), opaque(A)).
body(findall(T, G, L)) :- !, findall(T, opaque(G), L).
body(G) :- predicate_property(G, built_in), !, call(G).
body(G) :- catch((clause(G, B), body(B)), cut, fail).
opaque(G) :- catch(body(G), cut, fail).
"""

INSPECTIONS = [
    "arg({}, f(a, {}), {})",
    "(nonvar({0}) -> functor({0}, {1}, {2}) ; true)",
    "(nonvar({0}) -> {0} =.. [{1}, {2}] ; {0} =.. [f, {1}])",
    "call(=({}), {})",
]
# Goals that wait, change a term, nest the machine's own meta-predicates or meet odd floats.
EXOTIC = [
    "dif({0}, {1})",
    "dif({0}, 1)",
    "dif(f({0}, {1}), f(1, {2}))",
    "freeze({0}, {0} \\== 1)",
    "freeze({0}, {1} = 2)",
    "freeze({0}, {1} = a), {0} = 0, {1} == a",
    "when(?=({0}, {1}), {2} = 0)",
    "when(ground({0} - {1}), {0} @=< {1})",
    "findall({0}, dif({0}, 0), Ds), Ds = [{1}|_]",
    "copy_term({0}, {1})",
    "C = c(0), arg(1, C, N), M is N + 1, nb_setarg(1, C, M), {0} = M",
    "(nonvar({0}), {0} = f(A), atomic(A) -> setarg(1, {0}, b) ; true)",
    "{0} is random(3)",
    "E = random(3), {0} is E",
    "{0} is nan",
    "{0} is -0.0",
    "{0} = 0.0",
    "(var({0}) -> {0} = 1.0e308 ; true), {0} + {0} > 0",
    "with_output_to(atom(_), {0} = 1)",
    "call_with_time_limit(60, member({0}, [1, 2]))",
    "last([0, 1], {0})",
    "once(nextto(A, C, [c(0), c(0)])), setarg(1, A, 1), arg(1, C, {0})",
    "maplist(=(c(0)), [A, C]), setarg(1, A, 1), arg(1, C, {0})",
    "once(member(c(0), [A])), setarg(1, A, {0}), once(member(c(0), [C])), arg(1, C, {1})",
    "(retract(stored(2, 2)) -> true ; assertz(stored(2, 2)))",
    "G =.. [assertz, last(_, mine)], (last([], mine) -> true ; G)",
]
# Goals that direct code has its own way of running. `{3}` is a term, and `{4}` a closure.
SEARCHES = [
    "member({3}, [0, f(1), f(a, {0}), [1], {1}])",
    "member(f({0}, a), [f(0, a), {1}, f(1, b), f(2, {2})])",
    "select([{0}|{1}], [[0], [1, 2], a], {2})",
    "append({0}, {1}, [0, {2}])",
    "beside(f({0}), {3}, [f(0), {1}, 1, f(1), a])",
    "twice(f({0}), {1}, {2})",
    "same(f({0}, 1), {3})",
    "twice(f(0), {0}, {1}), (same_term({0}, {1}) -> true ; {2} = apart)",
    "call({4}, {0})",
    "call(user:{4}, {0})",
    "maplist({4}, [{0}, 1])",
    "include({4}, [0, a, {0}], {1})",
    "foldl(paired, [0, {0}], a, {1})",
    "far:each({4}, [{0}])",
    "far:own({0})",
    "far:both({4}, {0})",
    "between(0, 2, {0})",
    "(var({0}) -> once((between(0, inf, {0}), {0} > 1)) ; true)",
    "sum([1, f(2), g(3, 4), f(5)], {0})",
    "flat({0}, {1}, {2})",
    "flat(1, {0}, {3})",
    "flat({0}, a, {0})",
    "nested({0}, {3})",
    "keyed({3}, {0})",
    "keyed(f({0}), {1})",
    "stored({0}, {1})",
    "atom_concat({0}, {1}, ab)",
    "arg({0}, f(0, a), {1})",
    "compare({0}, {1}, 1)",
    "(ground({0}) -> compare({1}, {0}, a), {0} @> 0 ; true)",
    "functor({0}, f, 2)",
    "({0} == 2 -> throw(error(thrown, _)) ; true)",
    "(integer({0}) -> {1} is ({0} << 2 xor 5 \\/ {0}) >> {0} /\\ 3 ; true)",
    "member({0}, [f(1), a]), {0} =.. {1}",
    "{0} = f(a), {0} =.. [{1}|{2}]",
    "{0} = f(a), {1} = a, {0} =.. {1}",
    "{0} = '[|]'(a)",
    "{0} = '[|]'(0, [], a)",
    "(member({0}, [0, 1]), {0} > 0, fail ; true)",
    "few({0}, {1})",
    "few({3}, {0}), few({0}, {1})",
    "unique({0}, New), {1} = New",
    "unique(1.0, {0})",
    "several({3}, {0})",
    "several({0}, {1})",
    "board({0}, [0, {1}, a, 1, {2}, f(1), {3}])",
    "board({0}, [0, 1, a, 1, 0|{1}])",
    "side({0}, 1, New), {1} = New",
    "side({3}, {0}, {1})",
    "runs([0, {0}, {1}, 1, 1], New), {2} = New",
    "drop(E, [0, {0}, 1], New), {1} = New, {2} = E",
    "drop({0}, [0, {1}, 1], New), {2} = New",
    "mark(E, [0, {0}], New), {1} = New, {2} = E",
    "tag(E, [0, {0}, 1], New), {1} = New, {2} = E",
    "shuffle([0, {0}, 1], New), New = [{1}|_], {2} = New",
    "atoms([a, {0}, 1, {1}], New), {2} = New",
    "wrapped({0}, New), {1} = New",
    "spell({3}, New, []), {0} = New",
    "$(same({0}, {1}))",
    "$(member({0}, [0, 1]))",
    "functor({3}, {0}, {1})",
    "(number({0}) -> {1} is {0} * 1.0e308 * 2 ; true)",
]
CELLS = ["0", "1", "2", "1.0", "a", "[]", '"s"']
HELPERS = "".join(
    [
        *(f"flat({x}, {y}, {CELLS[n % 7]}).\n" for n, (x, y) in enumerate(product("01a", CELLS))),
        *(f"nested({x}, f({y})).\n" for x, y in product("01a", CELLS)),
        *(f"keyed(k{n}(X), X).\n" for n in range(45)),
        *(f"keyed({x}, Y) :- Y = {x} ; Y = 2.\n" for x in [*CELLS, "f(_)", "f(1)", "_"]),
        *(f"several({x}, {n}).\n" for n, x in enumerate([*CELLS, *"34567bcdef", "1", "a"])),
        *(f"several({x}(X), X).\n" for x in "fghijk"),
        """:- dynamic stored/2.
        stored(0, a). stored(1, f(a)). stored(1, 2). stored(a, X) :- X = 0.
        beside(A, B, [A, B|_]). beside(A, B, [_|T]) :- beside(A, B, T).
        twice(X, X, X). same(X, X).
        sum([], 0).
        sum([f(X)|T], S) :- !, sum(T, R), S is R - X.
        sum([g(X, Y)|T], S) :- !, sum(T, R), S is R * X + Y.
        sum([X|T], S) :- sum(T, R), S is R + X.
        paired(X, Y, X-Y).
        few(0, 1). few(0, a). few(1, 1.0). few(1.0, "s"). few(a, 0). few(a, 0).
        unique(0, a). unique(1, 0). unique(1.0, 1). unique(a, []).
        board(P, [P, _, _, _, P, _, P]). board(P, [_, _, _, _, _, f(P)|_]).
        side(X, Y, low) :- X < Y. side(X, X, same). side(X, Y, high) :- X > Y.
        runs([X], [X]).
        runs([X, Y|T], [X|R]) :- X \\= Y, runs([Y|T], R).
        runs([X, X|T], R) :- runs([X|T], R).
        drop(X, [X|T], T). drop(X, [Y|T], [Y|R]) :- drop(X, T, R).
        mark(X, [X|_], []). mark(X, [_|T], [X|R]) :- mark(X, T, R).
        tag(X, [X|_], []). tag(X, [_|T], R) :- R = [X|S], tag(X, T, S).
        shuffle([], []). shuffle(L, [H|T]) :- drop(H, L, R), shuffle(R, T).
        atoms([], R) :- R = [].
        atoms([X|T], R) :- ( atom(X) -> R = [X|S] ; S = R ), atoms(T, S).
        wrapped(X, R) :- R = f(Y, Z), few(X, Y), ( drop(Y, [1, a, Z], _) -> true ; Z = R ).
        wrapped(X, R) :- [Y] = R, few(X, Y).
        spell(X) --> {var(X)}, !, [X].
        spell(f(X)) --> {true}, [f], spell(X).
        spell(X) --> {atomic(X)}, !, [X].
        """,
    ]
)
MODULE = """:- module(far, []).
:- meta_predicate each(1, ?), both(1, ?).
both(G, X) :- each(G, [X]), maplist(G, [1]).
each(_, []).
each(G, [X|Xs]) :- call(G, X), each(G, Xs).
own(X) :- maplist(s, [X]).
s(1). s(far).
"""
ARITIES = {"p": 3, "q": 2, "r": 2, "s": 1}


class Generator:
    def __init__(self, seed, is_exotic=False, searches=False):
        self.is_exotic, self.searches = is_exotic, searches
        self.random = random.Random(seed)
        self.pick = self.random.choice
        # Half the programs lean to what runs as plain functions: cuts, results and no disjunction.
        self.is_functional = seed % 2

    def variable(self):
        return self.pick("XXYYZZWUV" if self.is_functional else "XXXYYYZZW")

    def term(self, depth=0):
        roll = self.random.random()
        if roll < 0.55:
            return self.variable()
        if roll < 0.8 or depth > 1:
            return self.pick(["0", "1", "1", "2", "1.0", "a", "[]", '"s"'])
        inner = [self.term(depth + 1) for _ in range(2)]
        return self.pick(["f({})", "f({}, {})", "[{}|{}]", "[{}, {}]", "{} + {}"]).format(*inner)

    def formula(self):
        operands = [self.pick([self.variable(), self.pick("012")]) for _ in range(2)]
        shapes = ["{}", "{}", "{}", "{} + {}", "{} - {}", "{} * {}", "{} mod {}", "{} // {}"]
        return self.pick(shapes).format(*operands)

    def call(self, names):
        name = self.pick(names)
        return f"{name}({', '.join(self.term() for _ in range(ARITIES[name]))})"

    def comparison(self):
        return f"{self.formula()} {self.pick(['<', '=<', '>', '>=', '=:='])} {self.formula()}"

    def shape(self, shapes):
        # Its other variables are its own, so that it can stand twice in a clause.
        own = f"\\g<0>{self.random.randrange(10**6)}"
        return re.sub(r"\b(Ds|New|[ACEGMN])\b", own, self.pick(shapes))

    def exotic_goal(self):
        return self.shape(EXOTIC).format(*(self.variable() for _ in range(3)))

    def search(self, names):
        name = self.pick([name for name in names if name != "p"] or ["nonvar"])
        closure = f"{name}({self.term()})" if ARITIES.get(name) == 2 else name
        return self.shape(SEARCHES).format(
            *(self.variable() for _ in range(3)), self.term(), closure
        )

    def goal(self, names, depth):
        if self.searches and self.random.random() < 0.35:
            return self.search(names)
        if self.is_exotic and self.random.random() < 0.3:
            return self.exotic_goal()
        roll = self.random.random()
        if roll < 0.3 and depth < 2:
            shapes = [
                "({} ; {})",
                "({} -> {} ; {})",
                "({} -> {} ; {})",
                "({} *-> {} ; {})",
                "({} -> {})",
                "\\+ {}",
                "once({})",
                "forall({}, {})",
                f"findall({self.term()}, {{}}, L{self.random.randrange(99)})",
            ]
            shapes = shapes[self.is_functional :]
            return self.pick(shapes).format(*(f"({self.body(names, depth + 1)})" for _ in range(3)))
        if roll < 0.55 and names:
            return self.call(names)
        if roll < 0.75:
            relation = self.pick(["=", "=", "=", "\\=", "==", "\\=="])
            return f"{self.term()} {relation} {self.term()}"
        test = self.pick(["var", "nonvar", "atom", "integer", "atomic", "compound"])
        return self.pick(
            [
                "!",
                "!",
                self.pick(["true", "fail"]),
                f"{test}({self.term()})",
                f"member({self.variable()}, [0, 1, 2])" if not self.is_functional else "!",
                self.pick(INSPECTIONS).format(*(self.variable() for _ in range(3))),
                f"atom_length(ab, {self.variable()})",
                f"(integer(X) -> {self.variable()} is X + 1 ; true)",
                self.pick([self.comparison(), f"{self.variable()} is {self.formula()}"]),
            ]
        )

    def body(self, names, depth=0):
        return ", ".join(self.goal(names, depth) for _ in range(self.pick([1, 1, 2, 2, 3])))

    def clause(self, name, callees):
        roll = self.random.random()
        if self.is_functional and self.random.random() < 0.7:
            return self.committing_clause(name, callees)
        if roll < 0.3 or (self.searches and roll > 0.85):
            return f"{self.call([name])}."
        if roll < 0.45 and name in "pq":
            others = [", ".join(self.term() for _ in range(ARITIES[name] - 1)) for _ in range(2)]
            goals = [self.body(callees), f"{name}(T, {others[1]})"]
            self.random.shuffle(goals)
            return f"{name}([X|T], {others[0]}) :- is_list(T), {', '.join(goals)}."
        guard = f"X {self.pick(['<', '=<', '>', '>='])} {self.pick('Y01')}, " if roll < 0.55 else ""
        if self.searches and roll > 0.7:
            guard = f"{self.pick(['var', 'nonvar', 'atomic', 'compound', 'integer'])}(X), "
        # An effect keeps a rule stepwise, around those of its goals that have none.
        effect = ", write(x)" if self.searches and self.random.random() < 0.15 else ""
        return f"{self.call([name])} :- {guard}{self.body(callees)}{effect}."

    def committing_clause(self, name, callees):
        if name in "pq" and self.random.random() < 0.5:
            given = [self.term() for _ in range(ARITIES[name] - 2)]
            result = self.pick(["R", "[X|R]", "f(R, Y)", "Z"])
            after = self.pick(["true", "true", "Z = R", self.body(callees)])
            head = f"{name}({', '.join(['[X|T]', *given, result])})"
            return f"{head} :- is_list(T), !, {name}({', '.join(['T', *given, 'R'])}), {after}."
        guard = self.pick(["true", self.goal(callees, 0)])
        after = self.pick(["true", self.body(callees), *["write(x)"] * self.searches])
        return f"{self.call([name])} :- {guard}, !, {after}."

    def program(self):
        names = list(ARITIES)
        return "\n".join(
            self.clause(name, names[position + 1 :])
            for position, name in enumerate(names)
            for _ in range(self.random.randint(1, 4))
        )

    def query(self):
        name = self.pick(list(ARITIES))
        values = [
            "X",
            "Y",
            "Z",
            "X",
            "0",
            "1",
            "2",
            "a",
            "[]",
            "[0, 1, 2]",
            "[1, Y]",
            "f(Z)",
            "1+1",
        ]
        return f"{name}({', '.join(self.pick(values) for _ in range(ARITIES[name]))})"


class Recursions(Generator):
    """Rules that walk a list and mostly succeed, passing new variables on and building on them."""

    def __init__(self, seed):
        super().__init__(seed)
        self.width = self.pick([1, 2, 2, 3])

    def variable(self):
        return self.pick("RRRSSSUX_")

    def term(self, depth=0):
        if self.random.random() < 0.6 or depth > 3:
            return self.variable()
        shapes = ["0", "1", "f({})", "f({})", "[{}|{}]", "[{}, {}, 0, 1, f(_)]"]
        return self.pick(shapes).format(self.term(depth + 1), self.term(depth + 1))

    def walk(self, name, items, is_plain):
        plain = self.random.sample("RSU"[: max(2, self.width)], self.width)
        return f"{name}({items}, {', '.join(each if is_plain else self.term() for each in plain)})"

    def goal(self, names, depth):
        if names and self.random.random() < 0.5:
            return self.walk(self.pick(names), "[0, 1]", self.random.random() < 0.7)
        shapes = ["{} = {}", "{} = {}", "{} \\== {}", "{} \\= {}", "nonvar({})", "var({})", "!"]
        shapes += ["member({}, [0, {}])", "({} = {} -> {} = 0 ; true)", "({} = 1 ; {} = {})"]
        return self.pick(shapes).format(*(self.term() for _ in range(3)))

    def clause(self, name, callees):
        items = self.pick(["[]", "[X|_]", "_", "[X|T]", "[X|T]", "[0|T]", "[X, _|T]"])
        goals = [self.goal(callees, 0) for _ in range(self.pick([0, 0, 1, 1, 2]))]
        if "T" in items:
            goals.insert(self.pick([0, 1, 2, 2]), self.walk(name, "T", self.random.random() < 0.8))
        head = self.walk(name, items, self.random.random() < 0.3)
        return f"{head} :- {', '.join(goals) or 'true'}."

    def program(self):
        return "\n".join(
            self.clause(name, callees)
            for name, callees in (("p", "q"), ("q", ""))
            for _ in range(self.random.randint(2, 4))
        )

    def query(self):
        given = self.pick([[], [], ["X", "0", "f(Y)", "[1|Z]"]])
        args = self.random.sample(["X", "Y", "Z", *given], self.width)
        items = self.pick(["[0]", "[0, 1]", "[1, 0, 0]", "[_, 1]"])
        return f"{self.pick('ppq')}({items}, {', '.join(args)})"


class Evaluators(Recursions):
    """Rules for each kind of node in a tree, told apart by their keys, guards and cuts."""

    LEAVES = ("0", "1", "2", "1.0", "a", "b", "[]", '"s"')
    NODES = ("f({})", "g({})", "h({})", "- {}", "f({}, {})", "{} + {}", "[{}|{}]", "t({}, {})")

    def __init__(self, seed):
        super().__init__(seed)
        self.leaves = self.random.sample(self.LEAVES, self.pick([1, 2, 7]))
        self.nodes = self.random.sample(self.NODES, self.pick([1, 2, 4, 8]))

    def tree(self, depth):
        if not depth or self.random.random() < 0.15:
            return self.pick(self.leaves)
        return f"({self.pick(self.nodes).format(self.tree(depth - 1), self.tree(depth - 1))})"

    def value(self, known):
        shapes = ["{}", "{}", "{}", "{}", "0", "1", "[{}|{}]", "f({})"]
        return self.pick(shapes).format(self.pick(known), self.pick(known))

    def test(self, known):
        shapes = ["{} @< {}", "{} == {}", "{} \\== {}", "{} \\= {}", "{} = {}", "atomic({})"]
        shapes += ["integer({0}), {0} > 0", "few({}, _)", "\\+ unique({}, {})", "compound({})"]
        return self.pick(shapes).format(self.pick(known), self.value(known))

    def step(self, known):
        """A goal that gives a value to one more variable."""
        shapes = ["{0} = {1}", "{1} = {0}", "({3} -> {0} = {1} ; {0} = {2})", "same({1}, {0})"]
        shapes += ["(integer({1}) -> {0} is {1} + 1 ; {0} = 0)", "({3}, {0} = {1} ; {0} = {2})"]
        shapes += ["(few({1}, {0}) -> true ; {0} = {2})", "({3}, !, {0} = {1} ; {0} = {2})"]
        shapes += ["findall(W, few({1}, W), {0})", "compare({0}, {1}, {2})", "few(0, {0})"]
        parts = self.value(known), self.value(known), self.test(known)
        known.append(f"V{len(known)}")
        return self.pick(shapes).format(known[-1], *parts).replace("W", f"W{len(known)}")

    def rule(self, name, key, callees):
        branches = re.findall("[AB]", key)
        known, goals = ["N", *branches], []
        if self.random.random() < 0.3:
            guards = ["N > 0", "N =< 0", "N < 1", "N =:= 1", self.test(known), self.test(known)]
            goals.append(self.pick(guards if self.width == 1 else guards[-2:]))
        goals += ["!"] * (self.random.random() < 0.3)
        for branch in self.random.sample(branches, len(branches)):
            goals += [self.step(known) for _ in range(self.pick([0, 0, 0, 1]))]
            given = self.pick(["N", "N", self.pick("01" if self.width == 1 else known)])
            results = [f"V{len(known) + n}" for n in range(self.width)]
            known += results
            callee = self.pick([name, name, name, *callees])
            goals.append(f"{callee}({branch}, {given}, {', '.join(results)})")
        goals += [self.step(known) for _ in range(self.pick([0, 0, 1]))]
        goals += [self.pick(["!", self.test(known)])] * (self.random.random() < 0.1)
        results = [self.value(known[-3:]) for _ in range(self.width)]
        if self.random.random() < 0.3:
            goals.insert(self.random.randint(0, len(goals)), f"R = {results[0]}")
            results[0] = "R"
        return f"{name}({key}, N, {', '.join(results)}) :- {', '.join(goals) or 'true'}."

    def program(self):
        keys = [*self.leaves, *(node.format("A", "B") for node in self.nodes)]
        rules = []
        for name, callees in (("p", "q"), ("q", "")):
            own = [*keys, *self.random.choices([*keys, "_"], k=self.pick([0, 1, 2]))]
            self.random.shuffle(own)
            rules += [self.rule(name, key, callees) for key in own]
        return "\n".join(rules)

    def query(self):
        results = self.random.sample(self.pick(["XYZ", "XYZ", "XXY0"]), self.width)
        tree = self.pick(self.nodes).format("T", self.tree(1))
        call = f"{self.pick('ppq')}({tree}, {self.pick('0011a')}, {', '.join(results)})"
        return f"(call(=, T, {self.tree(1)}), {call})"


REPORT = r"""
report(Runner, Query) :-
    catch(forall(call(Runner, Query), show(Query)), Ball, complain(Ball)).
show(G) :- acyclic_term(G), !, copy_term_nat(G, Plain), numbervars(Plain, 0, _), print(Plain).
show(_) :- write(representation).
complain(error(E, _)) :- functor(E, Kind, _), write(Kind).
% A goal that waits for ever makes the machine run the watched twins.
watched(G) :- freeze(_, true), G.
constrained(G) :- term_variables(G, Vs), append(Vs, _, [X, Y, Z]), dif(X, 0), freeze(Y, Z = 1), G.
"""


def outcome(prolog, query, runner):
    """Each answer, and then any error. None if a cyclic term arose."""
    text = prolog.output(f"report({runner}, {query})")
    return None if "representation" in text else text


# A rule's new variables, and its dropping of choice points, let its calls run as direct functions.
CALLERS = [
    "{}, L = [X, Y, Z]",
    "L = [X, Y, Z], {}",
    "{}, !, L = [X, Y, Z]",
    "findall([X, Y, Z], {}, L)",
    "findall([X, Y, Z], ({}, \\+ X = Y), L)",
    "( {} -> L = [X, Y, Z] ; L = none )",
]


def program_and_queries(generator):
    program = generator.program()
    queries = [generator.query() for _ in range(12)]
    if generator.searches:
        # Most random rules fail early, so some searches stand where they are sure to run.
        queries[:5] = [f"({generator.search('qrs')}, {generator.search('qrs')})" for _ in range(5)]
    for n, query in enumerate(queries[:9]):
        program += f"\nt{n}(L) :- {generator.pick(CALLERS).format(query)}."
        queries[n] = f"t{n}(X)"
    return program + REPORT, queries


def both_ways(new_prolog, program, searches=False):
    """A session that compiles, and one that only interprets."""
    sessions = new_prolog(), new_prolog()
    sessions[1].engine.may_compile = lambda predicate: False
    for prolog in sessions:
        if searches:
            prolog.consult(MODULE, "far").consult(HELPERS, "helpers")
        prolog.consult(program)
    return sessions


@pytest.mark.parametrize("seed", range(30))
def test_all_ways_of_running_agree(new_prolog, seed):
    program, queries = program_and_queries(Generator(seed))
    compiled, interpreted = both_ways(new_prolog, program)
    interpreted.consult(META_INTERPRETER, "meta")
    for query in queries:
        if (expected := outcome(interpreted, query, "opaque")) is not None:
            assert outcome(interpreted, query, "call") == expected, f"{program}\n?- {query}."
            for runner in ("call", "watched"):
                assert outcome(compiled, query, runner) == expected, f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(40))
def test_they_agree_on_coroutines_mutation_odd_floats_and_redefinition(new_prolog, seed):
    searches = seed % 4 < 2
    program, queries = program_and_queries(Generator(seed, is_exotic=True, searches=searches))
    program += ":- set_random(seed(1))."
    compiled, interpreted = both_ways(new_prolog, program, searches)
    for query in queries:
        for runner in ("call", "constrained"):
            # Both run every query, as one may redefine last/2.
            expected, found = (outcome(each, query, runner) for each in (interpreted, compiled))
            assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(40))
def test_searches_agree_as_functions_are_written_again_and_predicates_redefined(new_prolog, seed):
    generator = Generator(seed, searches=True)
    program, queries = program_and_queries(generator)
    compiled, interpreted = both_ways(new_prolog, program, searches=True)
    for change in ("", "", f"{generator.clause('s', [])}\n{generator.clause('s', [])}"):
        for prolog in (compiled, interpreted):
            prolog.consult(change, "change")
        for query in queries:
            expected, found = (outcome(each, query, "call") for each in (interpreted, compiled))
            assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("generator", [Recursions, Evaluators])
def test_recursions_agree(new_prolog, seed, generator):
    program, queries = program_and_queries(generator(seed))
    compiled, interpreted = both_ways(new_prolog, program, searches=generator is Evaluators)
    for query in queries:
        expected = outcome(interpreted, query, "call")
        for _ in range(2):
            found = outcome(compiled, query, "call")
            assert found == expected or None in (found, expected), f"{program}\n?- {query}."
