% The list predicates that can search. Those that cannot are in lists.py.

%! member(?Item, ?List) is nondet.
%  True if Item is in List.
%
%  ?- findall(X, member(X, [a, b]), Xs).
%  Xs = [a, b]
member(Item, [First|Rest]) :- first_or_later(Rest, First, Item).

% Looking one item ahead leaves no choice point at the last.
first_or_later(_, Item, Item).
first_or_later([Next|Rest], _, Item) :- first_or_later(Rest, Next, Item).

%! append(?Front, ?Back, ?Whole) is nondet.
%  True if Whole is Front followed by Back.
%
%  ?- append([a], [b, c], L).
%  L = [a, b, c]
append([], Back, Back).
append([Item|Front], Back, [Item|Whole]) :- append(Front, Back, Whole).

%! append(+Lists, ?Whole) is nondet.
%  True if Whole is all of Lists, one after another.
%
%  ?- append([[a], [], [b, c]], L).
%  L = [a, b, c]
append(Lists, Whole) :- must_be(list, Lists), append_all(Lists, Whole).

append_all([], []).
append_all([List|Lists], Whole) :- append(List, Rest, Whole), append_all(Lists, Rest).

%! prefix(?Front, ?List) is nondet.
%  True if List starts with Front.
%
%  ?- prefix([a], [a, b]).
%  Yes
prefix(Front, List) :- append(Front, _, List).

%! reverse(?List, ?Reversed) is semidet.
%  True if Reversed has the items of List from last to first.
%
%  ?- reverse([a, b, c], L).
%  L = [c, b, a]
reverse(List, Reversed) :-
    (   '$reverse_proper'(List, Backwards)
    ->  Reversed = Backwards
    ;   same_length(List, Reversed),
        '$reverse_proper'(List, Reversed)
    ).

%! same_length(?List, ?Other) is nondet.
%  True if the lists are equally long.
%
%  ?- same_length([a, b], [1, 2]).
%  Yes
same_length([], []).
same_length([_|List], [_|Other]) :- same_length(List, Other).

%! proper_length(?List, ?Length) is semidet.
%  Like length/2, but fails unless List is a complete list.
%
%  ?- proper_length([a|_], _).
%  No
proper_length(List, Length) :- is_list(List), length(List, Count), Length = Count.

%! is_set(?List) is semidet.
%  True if List is a list without repeats.
%
%  ?- is_set([a, b, a]).
%  No
is_set(List) :- proper_length(List, Count), list_to_set(List, Set), length(Set, Count).

%! nth0(?Index, ?List, ?Item) is nondet.
%! nth1(?Index, ?List, ?Item) is nondet.
%  True if Item is at Index in List. nth0 counts from 0, and nth1 from 1.
%
%  ?- nth0(1, [a, b, c], X), nth1(I, [a, b, c], c).
%  X = b
%  I = 3
nth0(Index, List, Item) :-
    (   integer(Index)
    ->  '$item_after'(Index, List, Item)
    ;   find_index(0, Index, List, Item)
    ).
nth1(Index, List, Item) :-
    (   integer(Index)
    ->  Skipped is Index - 1,
        '$item_after'(Skipped, List, Item)
    ;   find_index(1, Index, List, Item)
    ).

find_index(Base, Index, List, Item) :-
    (   var(Index)
    ->  List = [First|Rest],
        numbered_item(Rest, First, Base, Index, Item)
    ;   must_be(integer, Index)
    ).

numbered_item(_, Item, Index, Index, Item).
numbered_item([Next|Rest], _, Here, Index, Item) :-
    There is Here + 1,
    numbered_item(Rest, Next, There, Index, Item).

%! nth0(?Index, ?List, ?Item, ?Rest) is nondet.
%! nth1(?Index, ?List, ?Item, ?Rest) is nondet.
%  True if taking Item out of List at Index leaves Rest. With Rest given, this inserts.
%
%  ?- nth0(1, [a, b, c], X, Rest), nth1(1, L, new, Rest).
%  X = b
%  Rest = [a, c]
%  L = [new, a, c]
nth0(Index, List, Item, Rest) :- select_at(0, nonneg, Index, List, Item, Rest).
nth1(Index, List, Item, Rest) :- select_at(1, positive_integer, Index, List, Item, Rest).

select_at(Base, IndexType, Index, List, Item, Rest) :-
    (   var(Index)
    ->  select_numbered(List, Base, Index, Item, Rest)
    ;   must_be(IndexType, Index),
        select_counted(List, Base, Index, Item, Rest)
    ).

select_numbered([Item|Rest], Index, Index, Item, Rest).
select_numbered([First|List], Here, Index, Item, [First|Rest]) :-
    There is Here + 1,
    select_numbered(List, There, Index, Item, Rest).

select_counted([First|List], Here, Index, Item, Rest) :-
    (   Here =:= Index
    ->  Item = First,
        Rest = List
    ;   Rest = [First|Later],
        There is Here + 1,
        select_counted(List, There, Index, Item, Later)
    ).

%! last(?List, ?Last) is nondet.
%  True if Last ends List.
%
%  ?- last([a, b], X).
%  X = b
last([First|Rest], Last) :- last_of(Rest, First, Last).

last_of([], Last, Last).
last_of([Next|Rest], _, Last) :- last_of(Rest, Next, Last).

%! nextto(?Item, ?Next, ?List) is nondet.
%  True if Next comes straight after Item in List.
%
%  ?- nextto(b, X, [a, b, c]).
%  X = c
nextto(Item, Next, [Item, Next|_]).
nextto(Item, Next, [_|Rest]) :- nextto(Item, Next, Rest).

%! select(?Item, ?List, ?Rest) is nondet.
%  True if taking one Item out of List leaves Rest.
%
%  ?- findall(X-Rest, select(X, [a, b], Rest), L).
%  L = [a-[b], b-[a]]
select(Item, [First|List], Rest) :- take_first_or_later(List, First, Item, Rest).

take_first_or_later(Rest, Item, Item, Rest).
take_first_or_later([Next|List], First, Item, [First|Rest]) :-
    take_first_or_later(List, Next, Item, Rest).

%! select(?Old, ?List, ?New, ?NewList) is nondet.
%  True if NewList is List with New in place of one Old.
%
%  ?- select(b, [a, b, c], z, L).
%  L = [a, z, c]
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [First|List], New, [First|NewList]) :- select(Old, List, New, NewList).

%! selectchk(?Item, ?List, ?Rest) is semidet.
%! selectchk(?Old, ?List, ?New, ?NewList) is semidet.
%  Like select/3 and select/4, but only for the first item that matches.
%
%  ?- selectchk(a, [a, b, a], L).
%  L = [b, a]
selectchk(Item, List, Rest) :- select(Item, List, Left), !, Rest = Left.
selectchk(Old, List, New, NewList) :- select(Old, List, New, NewList), !.

%! delete(+List, ?Unwanted, -Rest) is det.
%  Rest has the items of List that do not unify with Unwanted. Nothing is bound by the test.
%
%  ?- delete([a, b, a, c], a, L).
%  L = [b, c]
delete([], _, []).
delete([Item|List], Unwanted, Rest) :-
    ( Item \= Unwanted -> Rest = [Item|Later] ; Rest = Later ),
    delete(List, Unwanted, Later).

%! permutation(?List, ?Permutation) is nondet.
%  True if Permutation has the items of List, in any order.
%
%  ?- findall(P, permutation([1, 2], P), Ps).
%  Ps = [[1, 2], [2, 1]]
permutation(List, Permutation) :-
    (   is_list(Permutation)
    ->  length(Permutation, Count), length(List, Count)
    ;   length(List, Count), length(Permutation, Count)
    ),
    rearranged(Permutation, List).

rearranged([], []).
rearranged([Item|Items], [First|List]) :-
    take_first_or_later(List, First, Item, Rest),
    rearranged(Items, Rest).

%! subseq(?List, ?Chosen, ?Rest) is nondet.
%  True if dealing each item of List, in order, to one side or the other gives Chosen and Rest.
%
%  ?- subseq([a, b, c], [a, c], Rest).
%  Rest = [b]
subseq([], [], []).
subseq([Item|List], Chosen, [Item|Rest]) :- subseq(List, Chosen, Rest).
subseq([Item|List], [Item|Chosen], Rest) :- subseq(List, Chosen, Rest).

%! clumped(+Items, -Counts) is det.
%  Counts has Item-Count for each run of equal Items. Use msort/2 first to count all of each.
%
%  ?- clumped([a, a, b, a], L).
%  L = [a-2, b-1, a-1]
clumped([], []).
clumped([Item|Items], [Item-Count|Counts]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Counts).

run_length(Items, Item, SoFar, Count, Rest) :-
    (   Items = [Next|Later], Next == Item
    ->  More is SoFar + 1,
        run_length(Later, Item, More, Count, Rest)
    ;   Count = SoFar,
        Rest = Items
    ).

%! max_member(:AtMost, -Max, +List) is semidet.
%! min_member(:AtMost, -Min, +List) is semidet.
%  The first of the largest, or smallest, items of List. `call(AtMost, A, B)` is true if A is no
%  larger than B.
%
%  ?- max_member([_-A, _-B]>>(A =< B), Max, [x-1, y-3, z-2]).
%  Max = y-3
max_member(AtMost, Max, [First|Rest]) :- foldl(larger_by(AtMost), Rest, First, Max).
min_member(AtMost, Min, [First|Rest]) :- foldl(smaller_by(AtMost), Rest, First, Min).

larger_by(AtMost, Item, Best, Max) :- ( call(AtMost, Item, Best) -> Max = Best ; Max = Item ).

smaller_by(AtMost, Item, Best, Min) :- ( call(AtMost, Best, Item) -> Min = Best ; Min = Item ).

%! merge(+Sorted1, +Sorted2, -Sorted) is det.
%  Sorted has the items of two sorted lists, in the standard order of terms. Repeats stay.
%
%  ?- merge([1, 3], [2, 3], L).
%  L = [1, 2, 3, 3]
merge(Sorted1, Sorted2, Sorted) :- append(Sorted1, Sorted2, Both), msort(Both, Sorted).
