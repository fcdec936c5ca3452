% A sum and a histogram, kept by nb_setarg/3 across a failure-driven loop.
bench :-
    Sum = sum(0), Counts = counts(0, 0, 0, 0, 0),
    (   between(1, 20000, N),
        arg(1, Sum, Old), New is Old+N, nb_setarg(1, Sum, New),
        Bin is N*N mod 5 + 1,
        arg(Bin, Counts, Count), Next is Count+1, nb_setarg(Bin, Counts, Next),
        fail
    ;   Sum == sum(200010000), Counts == counts(4000, 8000, 0, 0, 8000)
    ).
