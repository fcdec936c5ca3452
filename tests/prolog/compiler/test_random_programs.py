"""Compiled clauses, interpreted clauses and a plain meta-interpreter agree on random programs."""

import random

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
ARITIES = {"p": 3, "q": 2, "r": 2, "s": 1}


class Generator:
    def __init__(self, seed):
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

    def goal(self, names, depth):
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
        if roll < 0.3:
            return f"{self.call([name])}."
        if roll < 0.45 and name in "pq":
            others = [", ".join(self.term() for _ in range(ARITIES[name] - 1)) for _ in range(2)]
            goals = [self.body(callees), f"{name}(T, {others[1]})"]
            self.random.shuffle(goals)
            return f"{name}([X|T], {others[0]}) :- is_list(T), {', '.join(goals)}."
        guard = f"X {self.pick(['<', '=<', '>', '>='])} {self.pick('Y01')}, " if roll < 0.55 else ""
        return f"{self.call([name])} :- {guard}{self.body(callees)}."

    def committing_clause(self, name, callees):
        if name in "pq" and self.random.random() < 0.5:
            given = [self.term() for _ in range(ARITIES[name] - 2)]
            result = self.pick(["R", "[X|R]", "f(R, Y)", "Z"])
            after = self.pick(["true", "true", "Z = R", self.body(callees)])
            head = f"{name}({', '.join(['[X|T]', *given, result])})"
            return f"{head} :- is_list(T), !, {name}({', '.join(['T', *given, 'R'])}), {after}."
        guard = self.pick(["true", self.goal(callees, 0)])
        return f"{self.call([name])} :- {guard}, !, {self.pick(['true', self.body(callees)])}."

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


def outcome(prolog, query, runner):
    """Each answer, and then any error. None if a cyclic term arose."""
    show = f"\\+ \\+ (G = {query}, (acyclic_term(G) -> numbervars(G, 0, _), print(G) ; throw(x)))"
    report = "(Ball = error(E, _), functor(E, Kind, _) -> write(Kind) ; write(representation))"
    text = prolog.output(f"catch(forall({runner}({query}), {show}), Ball, {report})")
    return None if "representation" in text else text


@pytest.mark.parametrize("seed", range(80))
def test_all_ways_of_running_agree(new_prolog, seed):
    generator = Generator(seed)
    program = generator.program()
    queries = [generator.query() for _ in range(12)]
    # A rule's new variables are what lets its calls run as plain functions.
    program += "".join(f"\nt{n}([X, Y, Z]) :- {query}." for n, query in enumerate(queries[:8]))
    queries[:8] = [f"t{n}(X)" for n in range(8)]
    compiled = new_prolog().consult(program)
    watched = new_prolog().consult(f"{program}\nunused :- dif(_, _).")
    boxed = new_prolog().consult(f"{program}\nunused :- setarg(1, f(a), b).")
    interpreted = new_prolog().consult(f":- dynamic p/3, q/2, r/2, s/1.\n{program}")
    interpreted.consult(META_INTERPRETER, "meta")
    for query in queries:
        if (expected := outcome(interpreted, query, "opaque")) is not None:
            for prolog in (compiled, watched, boxed, interpreted):
                assert outcome(prolog, query, "call") == expected, f"{program}\n?- {query}."
