% Symbolic differentiation: the fifth derivative of a product, simplified at each step.
d(U+V, X, DU+DV) :- !, d(U, X, DU), d(V, X, DV).
d(U-V, X, DU-DV) :- !, d(U, X, DU), d(V, X, DV).
d(U*V, X, DU*V+U*DV) :- !, d(U, X, DU), d(V, X, DV).
d(U/V, X, (DU*V-U*DV)/V^2) :- !, d(U, X, DU), d(V, X, DV).
d(U^N, X, N*U^M*DU) :- !, integer(N), M is N-1, d(U, X, DU).
d(exp(U), X, exp(U)*DU) :- !, d(U, X, DU).
d(log(U), X, DU/U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).

simple(E, S) :- E =.. [Op, A, B], !, simple(A, SA), simple(B, SB), rule(Op, SA, SB, S).
simple(E, E).

rule(+, 0, X, X) :- !.
rule(+, X, 0, X) :- !.
rule(-, X, 0, X) :- !.
rule(*, 0, _, 0) :- !.
rule(*, _, 0, 0) :- !.
rule(*, 1, X, X) :- !.
rule(*, X, 1, X) :- !.
rule(^, X, 1, X) :- !.
rule(Op, A, B, E) :- E =.. [Op, A, B].

derivative(0, E, E) :- !.
derivative(N, E, R) :- d(E, x, D), simple(D, S), M is N-1, derivative(M, S, R).

size(E, 1) :- atomic(E), !.
size(E, N) :- E =.. [_|Args], sizes(Args, 1, N).
sizes([], N, N).
sizes([A|As], N0, N) :- size(A, S), N1 is N0+S, sizes(As, N1, N).

answer(N) :- derivative(5, (x^3+2*x)*exp(x)/log(x), E), size(E, N).

bench :- answer(A), A == 34218.
