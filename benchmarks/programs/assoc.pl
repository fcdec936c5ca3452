% Counting 5,000 keys in an AVL tree, then deleting a third of them.
count(I, Before, After) :-
    Key is I*I mod 1999,
    ( get_assoc(Key, Before, N) -> M is N+1 ; M = 1 ),
    put_assoc(Key, Before, M, After).

drop(Key, Before, After) :- ( Key mod 3 =:= 0 -> del_assoc(Key, Before, _, After) ; After = Before ).

answer(Sum) :-
    numlist(1, 5000, Is), empty_assoc(Empty), foldl(count, Is, Empty, Full),
    assoc_to_keys(Full, Keys), foldl(drop, Keys, Full, Rest),
    assoc_to_values(Rest, Counts), sum_list(Counts, Sum).

bench :- answer(A), A == 3468.
