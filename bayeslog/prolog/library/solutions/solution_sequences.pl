% Sorting and grouping a goal's solutions. solution_sequences.py picks among them.

%! order_by(+Orders, :Goal) is nondet.
%  Gives the solutions of Goal sorted by each `asc(Term)` or `desc(Term)` in the list Orders.
%
%  ?- findall(K, order_by([desc(N)], member(K-N, [a-1, b-3, c-2])), Ks).
%  Ks = [b, c, a]
order_by(Orders, Goal) :-
    must_be(list, Orders),
    ( Orders == [] -> domain_error(non_empty_list, Orders) ; true ),
    maplist(sort_direction, Orders, Keys, Directions),
    term_variables(Goal, Values),
    append(Keys, [Values], Columns),
    Row =.. [row|Columns],
    findall(Row, Goal, Rows),
    sort_by_columns(Directions, 1, Rows, Sorted),
    member(Row, Sorted).

sort_direction(Order, Key, Direction) :-
    must_be(nonvar, Order),
    (   Order = asc(Key)
    ->  Direction = (@=<)
    ;   Order = desc(Key)
    ->  Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% sort/4 is stable, so the column that matters most goes last.
sort_by_columns([], _, Rows, Rows).
sort_by_columns([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_by_columns(Directions, Next, Rows, TiesSorted),
    sort(Column, Direction, TiesSorted, Sorted).

%! group_by(?By, ?Template, :Goal, -Bag) is nondet.
%  Like bagof/3, but gives one Bag for each value of By, whatever other variables Goal has.
%
%  ?- findall(K-Bag, group_by(K, V, member(K-V, [b-1, a-2, b-3]), Bag), L).
%  L = [a-[2], b-[1, 3]]
group_by(By, Template, Goal, Bag) :-
    findall(By-Template, Goal, Pairs),
    bagof(Item, Pairs^member(By-Item, Pairs), Bag).

%! reduced(:Goal) is nondet.
%  As distinct/1.
%
%  ?- findall(X, reduced(member(X, [a, b, a])), Xs).
%  Xs = [a, b]
reduced(Goal) :- distinct(Goal).
