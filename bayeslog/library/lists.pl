% Lists: membership, joining and splitting.

%! member(?Item, ?List) is nondet.
%  True if Item is in List.
%
%  ?- findall(X, member(X, [a, b]), Xs).
%  Xs = [a, b]
member(Item, [First|Rest]) :- first_or_later(Rest, First, Item).

% Looking one item ahead leaves no choice point at the last.
first_or_later(_, Item, Item).
first_or_later([Next|Rest], _, Item) :- first_or_later(Rest, Next, Item).

%! memberchk(?Item, +List) is semidet.
%  Unifies Item with the first item of List that it matches, and tries no other.
%
%  ?- memberchk(emp=V, [buy=car, emp=yes, emp=no]).
%  V = yes
memberchk(Item, List) :-
    (   List = [First|Rest]
    ->  ( Item = First -> true ; memberchk(Item, Rest) )
    ;   List \== [],
        throw(error(type_error(list, List), context(memberchk/2, _)))
    ).

%! append(?Front, ?Back, ?Whole) is nondet.
%  True if Whole is Front followed by Back.
%
%  ?- append([a], [b, c], L).
%  L = [a, b, c]
append([], Back, Back).
append([Item|Front], Back, [Item|Whole]) :- append(Front, Back, Whole).

%! reverse(?List, ?Reversed) is semidet.
%  True if Reversed has the items of List from last to first.
%
%  ?- reverse([a, b, c], L).
%  L = [c, b, a]
reverse(List, Reversed) :- reverse_onto(List, [], Reversed, Reversed).

% The last argument is used up in step with the list, so that the search ends if either is known.
reverse_onto([], Reversed, Reversed, []).
reverse_onto([Item|Rest], Seen, Reversed, [_|Room]) :-
    reverse_onto(Rest, [Item|Seen], Reversed, Room).

%! nth0(?Index, ?List, ?Item) is nondet.
%! nth1(?Index, ?List, ?Item) is nondet.
%  True if Item is at Index in List. nth0 counts from 0, and nth1 from 1.
%
%  ?- nth0(1, [a, b, c], X), nth1(I, [a, b, c], c).
%  X = b
%  I = 3
nth0(Index, List, Item) :- nth_from(0, Index, List, Item).
nth1(Index, List, Item) :- nth_from(1, Index, List, Item).

nth_from(Base, Index, List, Item) :-
    (   var(Index)
    ->  List = [First|Rest],
        numbered_item(Rest, First, Base, Index, Item)
    ;   integer(Index)
    ->  Index >= Base,
        Skip is Index - Base,
        item_after(Skip, List, Item)
    ;   throw(error(type_error(integer, Index), _))
    ).

item_after(Skip, [First|Rest], Item) :-
    ( Skip =:= 0 -> Item = First ; Fewer is Skip - 1, item_after(Fewer, Rest, Item) ).

numbered_item(_, Item, Index, Index, Item).
numbered_item([Next|Rest], _, Here, Index, Item) :-
    There is Here + 1,
    numbered_item(Rest, Next, There, Index, Item).
