% Assocs: the predicates that backtrack, call goals or build on those in assoc.py.

%! empty_assoc(?Assoc) is semidet.
%  True if Assoc is the empty assoc. An assoc maps keys to values, and finds a key quickly.
%
%  ?- empty_assoc(A).
%  A = t
empty_assoc(t).

%! is_assoc(?Term) is semidet.
%  True if Term is a balanced assoc with its keys in order.
%
%  ?- is_assoc([a-1]).
%  No
is_assoc(Term) :- balanced_depth(Term, _), assoc_to_keys(Term, Keys), is_ordset(Keys).

balanced_depth(Tree, Depth) :-
    (   Tree == t
    ->  Depth = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Balance, Left, Right),
        atom(Balance),
        balanced_depth(Left, LeftDepth),
        balanced_depth(Right, RightDepth),
        Lean is RightDepth - LeftDepth,
        memberchk(Lean-Balance, [-1-(<), 0-(-), 1-(>)]),
        Depth is max(LeftDepth, RightDepth) + 1
    ).

%! gen_assoc(?Key, +Assoc, ?Value) is nondet.
%  True if Assoc gives Key this Value. Backtracking gives each key in order.
%
%  ?- list_to_assoc([a-1, b-2], _A), gen_assoc(Key, _A, 2).
%  Key = b
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   must_be(nonvar, Assoc),
        assoc_entry(Assoc, Key, Value)
    ).

assoc_entry(t(Here, Held, _, Left, Right), Key, Value) :-
    (   assoc_entry(Left, Key, Value)
    ;   Key = Here, Value = Held
    ;   assoc_entry(Right, Key, Value)
    ).

%! get_assoc(+Key, +Assoc, ?Value, -NewAssoc, ?NewValue) is semidet.
%  True if Assoc gives Key this Value, and NewAssoc gives it NewValue instead.
%
%  ?- list_to_assoc([a-1], _A), get_assoc(a, _A, Old, _B, 2), assoc_to_list(_B, L).
%  Old = 1
%  L = [a-2]
get_assoc(Key, Assoc, Value, NewAssoc, NewValue) :-
    get_assoc(Key, Assoc, Value),
    put_assoc(Key, Assoc, NewValue, NewAssoc).

%! min_assoc(+Assoc, -Key, -Value) is semidet.
%! max_assoc(+Assoc, -Key, -Value) is semidet.
%  The entry of Assoc with the smallest key, or the largest.
%
%  ?- list_to_assoc([a-1, b-2], _A), max_assoc(_A, Key, Value).
%  Key = b
%  Value = 2
min_assoc(t(Here, Held, _, Left, _), Key, Value) :-
    ( Left = t -> Key = Here, Value = Held ; min_assoc(Left, Key, Value) ).
max_assoc(t(Here, Held, _, _, Right), Key, Value) :-
    ( Right = t -> Key = Here, Value = Held ; max_assoc(Right, Key, Value) ).

%! del_min_assoc(+Assoc, ?Key, ?Value, -NewAssoc) is semidet.
%! del_max_assoc(+Assoc, ?Key, ?Value, -NewAssoc) is semidet.
%  NewAssoc is Assoc without the entry that has the smallest key, or the largest.
%
%  ?- list_to_assoc([a-1, b-2], _A), del_min_assoc(_A, Key, _, _B), assoc_to_list(_B, L).
%  Key = a
%  L = [b-2]
del_min_assoc(Assoc, Key, Value, NewAssoc) :-
    min_assoc(Assoc, Key, Value),
    del_assoc(Key, Assoc, _, NewAssoc).
del_max_assoc(Assoc, Key, Value, NewAssoc) :-
    max_assoc(Assoc, Key, Value),
    del_assoc(Key, Assoc, _, NewAssoc).

%! map_assoc(:Goal, +Assoc) is nondet.
%! map_assoc(:Goal, +Assoc, ?NewAssoc) is nondet.
%  Like maplist, over the values of Assoc in order of key.
%
%  ?- list_to_assoc([a-1, b-2], _A), map_assoc(succ, _A, _B), assoc_to_list(_B, L).
%  L = [a-2, b-3]
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).
map_assoc(_, t, t).
map_assoc(Goal, t(Key, Value, Balance, Left, Right), t(Key, New, Balance, NewLeft, NewRight)) :-
    map_assoc(Goal, Left, NewLeft),
    call(Goal, Value, New),
    map_assoc(Goal, Right, NewRight).
