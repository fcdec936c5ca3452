% Leave-one-out accuracy of five nearest neighbours, on 120 made-up points.
point(I, point(I, Class, [X, Y, Z])) :-
    X is sin(I)*3, Y is cos(I*1.7)*2, Z is (I*37 mod 19)/7.0,
    ( X*Y+Z > 1.2 -> Class = high ; Class = low ).

squared(A, B, Sum0, Sum) :- Sum is Sum0+(A-B)*(A-B).
distance(As, Bs, D) :- foldl(squared, As, Bs, 0, Sum), D is sqrt(Sum).

classify(point(I, _, Here), Points, Class) :-
    findall(D-C, (member(point(J, C, There), Points), J \== I, distance(Here, There, D)), Ds),
    keysort(Ds, Sorted), length(Nearest, 5), append(Nearest, _, Sorted),
    pairs_values(Nearest, Classes), msort(Classes, Ordered), clumped(Ordered, Votes),
    transpose_pairs(Votes, ByCount), last(ByCount, _-Class).

is_right(Points, Point) :- classify(Point, Points, Class), arg(2, Point, Class).

answer(Right) :-
    numlist(1, 120, Is), maplist(point, Is, Points),
    include(is_right(Points), Points, Hits), length(Hits, Right).

bench :- answer(A), A == 109.
