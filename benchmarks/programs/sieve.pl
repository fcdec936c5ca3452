% The sieve of Eratosthenes in the database.
:- dynamic composite/1.

strike(I, Step, Limit) :-
    I =< Limit, !,
    ( composite(I) -> true ; assertz(composite(I)) ),
    J is I+Step, strike(J, Step, Limit).
strike(_, _, _).

sieve(Limit) :-
    between(2, Limit, I), \+ composite(I), Square is I*I, strike(Square, I, Limit), fail.
sieve(_).

answer(Count) :-
    retractall(composite(_)), sieve(20000),
    findall(P, (between(2, 20000, P), \+ composite(P)), Primes), length(Primes, Count).

bench :- answer(A), A == 2262.
