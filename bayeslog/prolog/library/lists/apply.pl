% Calling a goal on the items of lists.

%! maplist(:Goal, ?As) is nondet.
%! maplist(:Goal, ?As, ?Bs) is nondet.
%! maplist(:Goal, ?As, ?Bs, ?Cs) is nondet.
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds) is nondet.
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es) is nondet.
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs) is nondet.
%  True if Goal holds for the first items of the lists, for the second items, and so on.
%
%  ?- maplist(succ, [1, 2, 3], L).
%  L = [2, 3, 4]
maplist(_, []).
maplist(Goal, [A|As]) :-
    call(Goal, A),
    maplist(Goal, As).

maplist(_, [], []).
maplist(Goal, [A|As], [B|Bs]) :-
    call(Goal, A, B),
    maplist(Goal, As, Bs).

maplist(_, [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs]) :-
    call(Goal, A, B, C),
    maplist(Goal, As, Bs, Cs).

maplist(_, [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds]) :-
    call(Goal, A, B, C, D),
    maplist(Goal, As, Bs, Cs, Ds).

maplist(_, [], [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es]) :-
    call(Goal, A, B, C, D, E),
    maplist(Goal, As, Bs, Cs, Ds, Es).

maplist(_, [], [], [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs]) :-
    call(Goal, A, B, C, D, E, F),
    maplist(Goal, As, Bs, Cs, Ds, Es, Fs).

%! foldl(:Goal, ?As, ?Start, ?End) is nondet.
%! foldl(:Goal, ?As, ?Bs, ?Start, ?End) is nondet.
%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Start, ?End) is nondet.
%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Start, ?End) is nondet.
%  Carries a value along the lists: `call(Goal, Item, Before, After)` takes it past each item.
%
%  ?- foldl(plus, [1, 2, 3], 0, Sum).
%  Sum = 6
foldl(_, [], End, End).
foldl(Goal, [A|As], Before, End) :-
    call(Goal, A, Before, After),
    foldl(Goal, As, After, End).

foldl(_, [], [], End, End).
foldl(Goal, [A|As], [B|Bs], Before, End) :-
    call(Goal, A, B, Before, After),
    foldl(Goal, As, Bs, After, End).

foldl(_, [], [], [], End, End).
foldl(Goal, [A|As], [B|Bs], [C|Cs], Before, End) :-
    call(Goal, A, B, C, Before, After),
    foldl(Goal, As, Bs, Cs, After, End).

foldl(_, [], [], [], [], End, End).
foldl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], Before, End) :-
    call(Goal, A, B, C, D, Before, After),
    foldl(Goal, As, Bs, Cs, Ds, After, End).

%! scanl(:Goal, ?As, ?Start, ?Values) is nondet.
%! scanl(:Goal, ?As, ?Bs, ?Start, ?Values) is nondet.
%! scanl(:Goal, ?As, ?Bs, ?Cs, ?Start, ?Values) is nondet.
%! scanl(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Start, ?Values) is nondet.
%  Like foldl, but gives Start and the value after each item.
%
%  ?- scanl(plus, [1, 2, 3], 0, Sums).
%  Sums = [0, 1, 3, 6]
scanl(_, [], End, [End]).
scanl(Goal, [A|As], Before, [Before, After|Values]) :-
    call(Goal, A, Before, After),
    scanl(Goal, As, After, [After|Values]).

scanl(_, [], [], End, [End]).
scanl(Goal, [A|As], [B|Bs], Before, [Before, After|Values]) :-
    call(Goal, A, B, Before, After),
    scanl(Goal, As, Bs, After, [After|Values]).

scanl(_, [], [], [], End, [End]).
scanl(Goal, [A|As], [B|Bs], [C|Cs], Before, [Before, After|Values]) :-
    call(Goal, A, B, C, Before, After),
    scanl(Goal, As, Bs, Cs, After, [After|Values]).

scanl(_, [], [], [], [], End, [End]).
scanl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], Before, [Before, After|Values]) :-
    call(Goal, A, B, C, D, Before, After),
    scanl(Goal, As, Bs, Cs, Ds, After, [After|Values]).

%! include(:Test, +List, ?Included) is det.
%! sublist(:Test, +List, ?Included) is det.
%  Included has the items of List that pass Test.
%
%  ?- include(integer, [1, a, 2], L).
%  L = [1, 2]
include(Test, List, Included) :- partition(Test, List, Included, _).
sublist(Test, List, Included) :- include(Test, List, Included).

%! exclude(:Test, +List, ?Rest) is det.
%  Rest has the items of List that fail Test.
%
%  ?- exclude(integer, [1, a, 2], L).
%  L = [a]
exclude(Test, List, Rest) :- partition(Test, List, _, Rest).

%! partition(:Test, +List, ?Passed, ?Failed) is det.
%  Splits List into the items that pass Test and those that fail it.
%
%  ?- partition([X]>>(X < 3), [1, 5, 2], Low, High).
%  Low = [1, 2]
%  High = [5]
partition(_, [], [], []).
partition(Test, [Item|List], Passed, Failed) :-
    (   call(Test, Item)
    ->  Passed = [Item|Later],
        partition(Test, List, Later, Failed)
    ;   Failed = [Item|Later],
        partition(Test, List, Passed, Later)
    ).

%! partition(:Compare, +List, ?Less, ?Equal, ?Greater) is semidet.
%  Splits List three ways, as `call(Compare, Item, Order)` gives `<`, `=` or `>`.
%
%  ?- partition([X, Order]>>compare(Order, X, 2), [3, 1, 2], L, E, G).
%  L = [1]
%  E = [2]
%  G = [3]
partition(_, [], [], [], []).
partition(Compare, [Item|List], Less, Equal, Greater) :-
    call(Compare, Item, Order),
    (   Order == (<)
    ->  Less = [Item|Later],
        partition(Compare, List, Later, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [Item|Later],
        partition(Compare, List, Less, Later, Greater)
    ;   Order == (>)
    ->  Greater = [Item|Later],
        partition(Compare, List, Less, Equal, Later)
    ;   type_error(oneof([<, =, >]), Order)
    ).

%! convlist(:Goal, +List, -Results) is det.
%  Like maplist/3, but leaves out the items for which Goal fails.
%
%  ?- convlist([X, Y]>>(integer(X), Y is X * X), [2, a, 3], L).
%  L = [4, 9]
convlist(_, [], []).
convlist(Goal, [Item|List], Results) :-
    ( call(Goal, Item, Result) -> Results = [Result|Later] ; Results = Later ),
    convlist(Goal, List, Later).

%! checklist(:Goal, ?List) is nondet.
%  The old name of maplist/2.
%
%  ?- checklist(atom, [a, b]).
%  Yes
checklist(Goal, List) :- maplist(Goal, List).

%! apply(:Goal, +Arguments) is nondet.
%  Runs Goal with the list of Arguments added to it.
%
%  ?- apply(plus(1), [2, X]).
%  X = 3
apply(Goal, Arguments) :-
    must_be(list, Arguments),
    goal_with(Goal, Arguments, Whole),
    call(Whole).

goal_with(Goal, Arguments, Whole) :-
    must_be(callable, Goal),
    (   Goal = Module:Plain
    ->  Whole = Module:Longer,
        goal_with(Plain, Arguments, Longer)
    ;   Goal =.. Front,
        append(Front, Arguments, Parts),
        Whole =.. Parts
    ).
