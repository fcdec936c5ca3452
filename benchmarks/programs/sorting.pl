% Quicksort and merge sort of 3,000 pseudo-random numbers.
numbers(0, _, []) :- !.
numbers(N, Seed, [X|Xs]) :-
    Next is (Seed*1103515245+12345) mod 2147483648, X is Next mod 10007,
    M is N-1, numbers(M, Next, Xs).

quick([], Sorted, Sorted).
quick([P|Xs], Sorted, Rest) :-
    split(Xs, P, Small, Large), quick(Small, Sorted, [P|Middle]), quick(Large, Middle, Rest).
split([], _, [], []).
split([X|Xs], P, [X|S], L) :- X =< P, !, split(Xs, P, S, L).
split([X|Xs], P, S, [X|L]) :- split(Xs, P, S, L).

merge_sort([], []).
merge_sort([X], [X]).
merge_sort([X,Y|Zs], Sorted) :-
    halves([X,Y|Zs], A, B), merge_sort(A, SA), merge_sort(B, SB), merged(SA, SB, Sorted).
halves([], [], []).
halves([X|Xs], [X|A], B) :- halves(Xs, B, A).
merged([], L, L).
merged([X|Xs], [], [X|Xs]).
merged([X|Xs], [Y|Ys], [X|Zs]) :- X =< Y, merged(Xs, [Y|Ys], Zs).
merged([X|Xs], [Y|Ys], [Y|Zs]) :- X > Y, merged([X|Xs], Ys, Zs).

answer(Median) :- numbers(3000, 42, L), quick(L, S, []), merge_sort(L, S), nth1(1500, S, Median).

bench :- answer(A), A == 4908.
