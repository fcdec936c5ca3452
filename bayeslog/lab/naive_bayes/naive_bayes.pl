% Naive Bayes: the lab's helpers for lists of probabilities.

%! mult(+Scored, -Product) is semidet.
%  Product is the product of the P in a list of `_/P` items, as cond_prob/3 gives it.
%
%  ?- mult([a/0.5, b/0.25], P).
%  P = 0.125
mult(Scored, Product) :-
    must_be(list, Scored),
    scored_product(Scored, Product).

scored_product([], 1).
scored_product([Item|Items], Product) :-
    score_of(Item, P),
    scored_product(Items, Rest),
    Product is Rest * P.

score_of(Item, P) :-
    (   Item = _/P
    ->  true
    ;   type_error('Item/Probability', Item)
    ).

%! max(+Scored, -Greatest) is semidet.
%  Greatest is the `Class/P` item with the greatest P. The last one wins a tie.
%
%  ?- max([a/0.2, b/0.7, c/0.1], Best).
%  Best = b/0.7
max(Scored, Greatest) :-
    must_be(list, Scored),
    Scored = [First|Items],
    score_of(First, P),
    greatest_scored(Items, First, P, Greatest).

greatest_scored([], Greatest, _, Greatest).
greatest_scored([Item|Items], Leader, Best, Greatest) :-
    score_of(Item, P),
    (   P >= Best
    ->  greatest_scored(Items, Item, P, Greatest)
    ;   greatest_scored(Items, Leader, Best, Greatest)
    ).
