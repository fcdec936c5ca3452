% Counts, sums and other summaries of a goal's solutions, built on aggregate_all/3.

%! aggregate(+Spec, :Goal, -Result) is nondet.
%  Like aggregate_all/3, but groups as bagof/3 does: one Result for each value of the variables
%  that are neither in Spec nor marked `Var^Goal`. Fails if Goal has no solution.
%
%  ?- findall(K-Sum, aggregate(sum(N), member(K-N, [a-1, b-5, a-2]), Sum), L).
%  L = [a-3, b-5]
aggregate(Spec, Goal, Result) :-
    term_variables(Spec, Row),
    bagof(Row, Goal, Rows),
    aggregate_all(Spec, member(Row, Rows), Result).

%! aggregate(+Spec, ?Discriminator, :Goal, -Result) is nondet.
%  Like aggregate/3, but solutions that agree on Discriminator and Spec count only once.
%
%  ?- aggregate(count, X, member(X, [a, b, a]), N).
%  N = 2
aggregate(Spec, Discriminator, Goal, Result) :-
    term_variables(Spec, Values),
    setof(Discriminator-Values, Goal, Rows),
    aggregate_all(Spec, member(_-Values, Rows), Result).

%! aggregate_all(+Spec, ?Discriminator, :Goal, -Result) is semidet.
%  Like aggregate_all/3, but solutions that agree on Discriminator and Spec count only once.
%
%  ?- aggregate_all(sum(N), K, member(K-N, [a-1, a-1, b-1]), Sum).
%  Sum = 2
aggregate_all(Spec, Discriminator, Goal, Result) :-
    term_variables(Spec, Values),
    aggregate_all(set(Discriminator-Values), Goal, Rows),
    aggregate_all(Spec, member(_-Values, Rows), Result).

%! foreach(:Generator, :Goal) is nondet.
%  True if Goal holds for every solution of Generator. Unlike forall/2, it keeps what Goal binds.
%
%  ?- length(L, 2), foreach(between(1, 2, I), nth1(I, L, I)).
%  L = [1, 2]
foreach(Generator, Goal) :-
    for_each_solution(Generator, Goal, Closure, Rows),
    maplist(Closure, Rows).

% Calling Closure on one of Rows runs Goal as it stood at that solution of Generator.
for_each_solution(Generator, Goal, {Shared}/[Row]>>Goal, Rows) :-
    term_variables(Generator, Row),
    term_variables(Row-Goal, All),
    append(Row, Shared, All),
    findall(Row, Generator, Rows).
