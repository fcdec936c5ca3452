% A DCG that reads and evaluates a long arithmetic expression.
expr(V) --> term(T), expr_rest(T, V).
expr_rest(A, V) --> "+", !, term(T), { B is A+T }, expr_rest(B, V).
expr_rest(A, V) --> "-", !, term(T), { B is A-T }, expr_rest(B, V).
expr_rest(V, V) --> [].
term(V) --> factor(F), term_rest(F, V).
term_rest(A, V) --> "*", !, factor(F), { B is A*F mod 1000 }, term_rest(B, V).
term_rest(V, V) --> [].
factor(V) --> spaces, primary(V), spaces.
primary(V) --> "(", !, expr(V), ")".
primary(V) --> figure(D), figures(D, V).
figures(A, V) --> figure(D), !, { B is A*10+D }, figures(B, V).
figures(V, V) --> [].
figure(D) --> [C], { C >= 0'0, C =< 0'9, D is C-0'0 }.
spaces --> " ", !, spaces.
spaces --> [].

text(0) --> !, "7".
text(N) --> "(12 + 345) * 6 - 78 * (9 - 10 * (11 + 2)) + ", { M is N-1 }, text(M).

answer(V) :- phrase(text(500), Codes), phrase(expr(V), Codes).

bench :- answer(A), A == -209993.
