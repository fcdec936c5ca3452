:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
    op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
    op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins, in_set]), op(450, xfx, ..)
]).

%! zcompare(?Order, ?X, ?Y) is semidet.
%  As compare/3 for integers, but it waits until the constraints settle Order, or Order is given.
%
%  ?- use_module(library(clpfd)).
%  Yes
%  ?- zcompare(Order, X, 3), X = 5.
%  Order = (>)
%  X = 5
zcompare(Order, X, Y) :-
    (   integer(X), integer(Y)
    ->  compare(Found, X, Y),
        Order = Found
    ;   [X, Y] ins inf..sup,
        zcompare_open(Order, X, Y)
    ).

zcompare_open(Order, X, Y) :-
    nonvar(Order),
    !,
    zcompare_relation(Order, X, Y, Relation),
    system:Relation.
zcompare_open(Order, X, Y) :-
    freeze(Order, zcompare_open(Order, X, Y)),
    zcompare_when(<, Order, X, Y),
    zcompare_when(=, Order, X, Y),
    zcompare_when(>, Order, X, Y).

zcompare_when(Case, Order, X, Y) :-
    zcompare_relation(Case, X, Y, Relation),
    Holds #<==> Relation,
    freeze(Holds, ( Holds == 1 -> Order = Case ; true )).

zcompare_relation(<, X, Y, X #< Y).
zcompare_relation(=, X, Y, X #= Y).
zcompare_relation(>, X, Y, X #> Y).
