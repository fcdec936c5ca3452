% A meta-interpreter that builds proof trees, over clause/2.
:- dynamic add/3, times/3, factorial/2.
add(z, N, N).
add(s(A), B, s(C)) :- add(A, B, C).
times(z, _, z).
times(s(A), B, C) :- times(A, B, D), add(B, D, C).
factorial(z, s(z)).
factorial(s(N), F) :- factorial(N, G), times(s(N), G, F).

prove(true, true) :- !.
prove((A, B), (PA, PB)) :- !, prove(A, PA), prove(B, PB).
prove(Goal, (Goal :- Proof)) :- clause(Goal, Body), prove(Body, Proof).

steps(true, N, N).
steps((A, B), N0, N) :- steps(A, N0, N1), steps(B, N1, N).
steps((_ :- Proof), N0, N) :- N1 is N0+1, steps(Proof, N1, N).

answer(N) :- prove(factorial(s(s(s(s(s(s(s(z))))))), _), Proof), steps(Proof, 0, N).

bench :- answer(A), A == 5984.
