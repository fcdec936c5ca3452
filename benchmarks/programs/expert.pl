% A meta-interpreter that delays tests and sums until they can be decided, asserts its lemmas, and
% counts its steps in the database.
:- dynamic rule/2, lemma/1, steps/1.
rule(colour(C), [pick(C, [red, green, blue])]).
rule(pick(X, [X|_]), []).
rule(pick(X, [_|T]), [pick(X, T)]).
rule(map([A, B, C, D, E]),
     [A \= B, A \= C, B \= C, B \= D, C \= D, D \= E,
      colour(A), colour(B), colour(C), colour(D), colour(E)]).
rule(fib(0, 0), []).
rule(fib(1, 1), []).
rule(fib(N, F), [{N > 1}, F := X+Y, A := N-1, B := N-2, memo(fib(A, X)), memo(fib(B, Y))]).

prove([]).
prove([Goal|Goals]) :- step(Goal), prove(Goals).

step(A \= B) :- !, dif(A, B).
step(X := Sum) :- !, when(ground(Sum), X is Sum).
step({Test}) :- !, call(Test).
step(memo(Goal)) :- !, ( lemma(Goal) -> true ; once(step(Goal)), assertz(lemma(Goal)) ).
step(Goal) :- retract(steps(N)), M is N+1, assertz(steps(M)), rule(Goal, Body), prove(Body).

bench :-
    retractall(lemma(_)), retractall(steps(_)), assertz(steps(0)),
    findall(Map, prove([map(Map)]), Maps), length(Maps, 12),
    once(prove([fib(60, F)])), F == 1548008755920,
    steps(172).
