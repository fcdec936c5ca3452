% Breadth-first search for a knight's way across a board with holes.
jump(1, 2). jump(2, 1). jump(2, -1). jump(1, -2).
jump(-1, -2). jump(-2, -1). jump(-2, 1). jump(-1, 2).

move(X/Y, U/V) :-
    jump(DX, DY), U is X+DX, V is Y+DY,
    U >= 1, U =< 22, V >= 1, V =< 22, (U*7+V*3) mod 11 =\= 0.

breadth_first([[Goal|Path]|_], Goal, _, [Goal|Path]) :- !.
breadth_first([[Here|Path]|Queue], Goal, Seen, Found) :-
    findall(Next, (move(Here, Next), \+ member(Next, Seen)), Places),
    findall([Next, Here|Path], member(Next, Places), Paths),
    append(Places, Seen, Seen1), append(Queue, Paths, Queue1),
    breadth_first(Queue1, Goal, Seen1, Found).

answer(Length) :- breadth_first([[1/1]], 22/21, [1/1], Path), length(Path, Length).

bench :- answer(A), A == 16.
