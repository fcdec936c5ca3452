% Sorting in an order of the program's own.

%! predsort(:Compare, +List, -Sorted) is semidet.
%  Sorts List by call(Compare, Order, X, Y), which gives `<`, `>` or `=`. Of items that compare
%  as `=`, only one is kept.
%
%  ?- predsort([O, _-A, _-B]>>compare(O, B, A), [no-1, yes-3, maybe-1], Sorted).
%  Sorted = [yes-3, no-1]
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    predsort_front(Length, Compare, List, _, Result),
    Sorted = Result.

% Sorts the first Length items of List, and leaves Rest.
predsort_front(Length, Compare, List, Rest, Sorted) :-
    (   Length > 1
    ->  Half is Length // 2,
        Others is Length - Half,
        predsort_front(Half, Compare, List, Middle, Left),
        predsort_front(Others, Compare, Middle, Rest, Right),
        predsort_merge(Left, Right, Compare, Sorted)
    ;   List = [X|Rest]
    ->  Sorted = [X]
    ;   Sorted = []
    ).

predsort_merge(Left, Right, Compare, Merged) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  once(call(Compare, Order, X, Y)),
        (   Order == (<)
        ->  Merged = [X|More],
            predsort_merge(Xs, Right, Compare, More)
        ;   Order == (>)
        ->  Merged = [Y|More],
            predsort_merge(Left, Ys, Compare, More)
        ;   Order == (=),
            predsort_merge(Left, Ys, Compare, Merged)
        )
    ;   Left == []
    ->  Merged = Right
    ;   Merged = Left
    ).

%! locale_sort(+Texts, -Sorted) is det.
%  Sorts atoms or strings without regard to case.
%
%  ?- locale_sort([b, 'C', a], Sorted).
%  Sorted = [a, b, 'C']
locale_sort(Texts, Sorted) :-
    map_list_to_pairs(downcase_atom, Texts, Pairs),
    keysort(Pairs, InOrder),
    pairs_values(InOrder, Sorted).
