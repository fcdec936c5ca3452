% Decision-tree induction by information gain, on 400 made-up rows.
attributes([a-3, b-5, c-7, d-11, e-13]).

row(I, row(Class, Pairs)) :-
    attributes(As),
    findall(A=V, (member(A-K, As), V is (I*I+I//K) mod K mod 3), Pairs),
    memberchk(a=X, Pairs), memberchk(c=Y, Pairs), memberchk(d=Z, Pairs),
    ( (X+Y*Z+I//97) mod 3 =:= 0 -> Class = yes ; Class = no ).

induce(Rows, _, leaf(Class)) :- setof(C, P^member(row(C, P), Rows), [Class]), !.
induce([row(Class, _)|_], [], leaf(Class)) :- !.
induce(Rows, As, node(Best, Branches)) :-
    findall(E-A, (member(A, As), remainder(Rows, A, E)), Scored),
    keysort(Scored, [_-Best|_]), select(Best, As, Rest),
    findall(V-Tree, (part(Rows, Best, V, Part), induce(Part, Rest, Tree)), Branches).

part(Rows, A, V, Part) :- member(V, [0, 1, 2]), include(has(A=V), Rows, Part), Part \== [].
has(Pair, row(_, Pairs)) :- memberchk(Pair, Pairs).

remainder(Rows, A, Sum) :-
    findall(W, (part(Rows, A, _, Part), length(Part, N), entropy(Part, H), W is N*H), Ws),
    sum_list(Ws, Sum).

entropy(Rows, H) :-
    length(Rows, N),
    findall(T, (member(C, [yes, no]), aggregate_all(count, member(row(C, _), Rows), K), K > 0,
                T is -K/N*log(K/N)), Ts),
    sum_list(Ts, H).

leaves(leaf(_), 1).
leaves(node(_, Branches), N) :- foldl(add_leaves, Branches, 0, N).
add_leaves(_-Tree, N0, N) :- leaves(Tree, K), N is N0+K.

answer(N) :-
    findall(R, (between(1, 400, I), row(I, R)), Rows),
    once(induce(Rows, [a, b, c, d, e], Tree)), leaves(Tree, N).

bench :- answer(A), A == 167.
