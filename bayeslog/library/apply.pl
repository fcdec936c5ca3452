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
