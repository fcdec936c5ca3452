% The search trees of SWI-Prolog's library(rbtrees). Here each is an assoc inside `rb/1`.

%! rb_new(-Tree) is det.
%! rb_empty(?Tree) is semidet.
%  True if Tree is empty. A tree maps keys to values as an assoc does, with other predicates.
%
%  ?- rb_new(_T), rb_size(_T, N).
%  N = 0
rb_new(rb(t)).
rb_empty(rb(t)).

%! is_rbtree(?Term) is semidet.
%  True if Term is a tree that these predicates made.
%
%  ?- is_rbtree([a-1]).
%  No
is_rbtree(Term) :- nonvar(Term), Term = rb(Assoc), is_assoc(Assoc).

%! list_to_rbtree(+Pairs, -Tree) is det.
%! ord_list_to_rbtree(+Pairs, -Tree) is det.
%  Tree holds the Key-Value Pairs. A key must not come with two values.
%
%  ?- list_to_rbtree([b-2, a-1], _T), rb_keys(_T, Keys).
%  Keys = [a, b]
list_to_rbtree(Pairs, rb(Assoc)) :- sort(Pairs, Sorted), list_to_assoc(Sorted, Assoc).
ord_list_to_rbtree(Pairs, rb(Assoc)) :- list_to_assoc(Pairs, Assoc).

%! rb_lookup(+Key, ?Value, +Tree) is semidet.
%! rb_in(?Key, ?Value, +Tree) is nondet.
%  True if Tree gives Key this Value. With rb_in/3, backtracking gives each key in order.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_lookup(a, Value, _T), rb_in(Key, 2, _T).
%  Value = 1
%  Key = b
rb_lookup(Key, Value, Tree) :- rb_assoc(Tree, Assoc), get_assoc(Key, Assoc, Value).
rb_in(Key, Value, Tree) :- rb_assoc(Tree, Assoc), gen_assoc(Key, Assoc, Value).

rb_assoc(Tree, Assoc) :-
    (   var(Tree)
    ->  instantiation_error(Tree)
    ;   Tree = rb(Assoc)
    ->  true
    ;   type_error(rbtree, Tree)
    ).

%! rb_insert(+Tree, +Key, ?Value, -NewTree) is det.
%! rb_insert_new(+Tree, +Key, ?Value, -NewTree) is semidet.
%  NewTree is like Tree, but gives Key this Value. rb_insert_new/4 fails if Key is already there.
%
%  ?- rb_new(_T), rb_insert(_T, k, 1, _U), rb_visit(_U, Pairs).
%  Pairs = [k-1]
rb_insert(Tree, Key, Value, rb(New)) :- rb_assoc(Tree, Assoc), put_assoc(Key, Assoc, Value, New).
rb_insert_new(Tree, Key, Value, NewTree) :-
    \+ rb_lookup(Key, _, Tree),
    rb_insert(Tree, Key, Value, NewTree).

%! rb_update(+Tree, +Key, ?Value, -NewTree) is semidet.
%! rb_update(+Tree, +Key, ?OldValue, ?Value, -NewTree) is semidet.
%  As rb_insert/4, but fails unless Key is already there.
%
%  ?- list_to_rbtree([a-1], _T), rb_update(_T, a, Old, 5, _U), rb_visit(_U, Pairs).
%  Old = 1
%  Pairs = [a-5]
rb_update(Tree, Key, Value, NewTree) :- rb_update(Tree, Key, _, Value, NewTree).
rb_update(Tree, Key, OldValue, Value, NewTree) :-
    rb_lookup(Key, OldValue, Tree),
    rb_insert(Tree, Key, Value, NewTree).

%! rb_apply(+Tree, +Key, :Goal, -NewTree) is semidet.
%  NewTree gives Key the value New for which `call(Goal, Old, New)`.
%
%  ?- list_to_rbtree([a-1], _T), rb_apply(_T, a, succ, _U), rb_visit(_U, Pairs).
%  Pairs = [a-2]
rb_apply(Tree, Key, Goal, NewTree) :-
    rb_lookup(Key, Old, Tree),
    call(Goal, Old, New),
    rb_insert(Tree, Key, New, NewTree).

%! rb_delete(+Tree, +Key, -NewTree) is semidet.
%! rb_delete(+Tree, +Key, ?Value, -NewTree) is semidet.
%  NewTree is Tree without Key. Fails if Key is not there.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_delete(_T, a, _U), rb_keys(_U, Keys).
%  Keys = [b]
rb_delete(Tree, Key, NewTree) :- rb_delete(Tree, Key, _, NewTree).
rb_delete(Tree, Key, Value, rb(New)) :- rb_assoc(Tree, Assoc), del_assoc(Key, Assoc, Value, New).

%! rb_min(+Tree, -Key, -Value) is semidet.
%! rb_max(+Tree, -Key, -Value) is semidet.
%! rb_del_min(+Tree, -Key, -Value, -NewTree) is semidet.
%! rb_del_max(+Tree, -Key, -Value, -NewTree) is semidet.
%  The entry with the smallest key, or the largest. NewTree is Tree without it.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_max(_T, Key, _).
%  Key = b
rb_min(Tree, Key, Value) :- rb_assoc(Tree, Assoc), min_assoc(Assoc, Key, Value).
rb_max(Tree, Key, Value) :- rb_assoc(Tree, Assoc), max_assoc(Assoc, Key, Value).
rb_del_min(Tree, Key, Value, NewTree) :- rb_min(Tree, Key, Value), rb_delete(Tree, Key, NewTree).
rb_del_max(Tree, Key, Value, NewTree) :- rb_max(Tree, Key, Value), rb_delete(Tree, Key, NewTree).

%! rb_next(+Tree, +Key, -Next, -Value) is semidet.
%! rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%  The entry that comes just after Key, or just before. Key must be in Tree.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_next(_T, a, Next, _).
%  Next = b
rb_next(Tree, Key, Next, Value) :- rb_neighbour(Tree, Key, >, Next-Value).
rb_previous(Tree, Key, Previous, Value) :- rb_neighbour(Tree, Key, <, Previous-Value).

rb_neighbour(Tree, Key, Side, Entry) :-
    rb_lookup(Key, _, Tree),
    rb_assoc(Tree, Assoc),
    nearest_entry(Assoc, Key, Side, none, Nearest),
    Nearest = Entry.

nearest_entry(t, _, _, Nearest, Nearest).
nearest_entry(t(Here, Value, _, Left, Right), Key, Side, SoFar, Nearest) :-
    ( Side == (>) -> Towards = Left, Away = Right ; Towards = Right, Away = Left ),
    (   compare(Side, Here, Key)
    ->  nearest_entry(Towards, Key, Side, Here-Value, Nearest)
    ;   nearest_entry(Away, Key, Side, SoFar, Nearest)
    ).

%! rb_visit(+Tree, -Pairs) is det.
%! rb_keys(+Tree, -Keys) is det.
%! rb_size(+Tree, -Size) is det.
%  The entries of Tree in order of key, just their keys, or their number.
%
%  ?- list_to_rbtree([b-2, a-1], _T), rb_visit(_T, Pairs).
%  Pairs = [a-1, b-2]
rb_visit(Tree, Pairs) :- rb_assoc(Tree, Assoc), assoc_to_list(Assoc, Pairs).
rb_keys(Tree, Keys) :- rb_assoc(Tree, Assoc), assoc_to_keys(Assoc, Keys).
rb_size(Tree, Size) :- rb_keys(Tree, Keys), length(Keys, Size).

%! rb_map(+Tree, :Goal) is semidet.
%! rb_map(+Tree, :Goal, -NewTree) is semidet.
%! rb_partial_map(+Tree, +Keys, :Goal, -NewTree) is semidet.
%  Like maplist, over the values of Tree or those of some of its Keys.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_map(_T, succ, _U), rb_visit(_U, Pairs).
%  Pairs = [a-2, b-3]
rb_map(Tree, Goal) :- rb_assoc(Tree, Assoc), map_assoc(Goal, Assoc), !.
rb_map(Tree, Goal, rb(New)) :- rb_assoc(Tree, Assoc), map_assoc(Goal, Assoc, New), !.
rb_partial_map(Tree, Keys, Goal, NewTree) :- foldl(rb_applied(Goal), Keys, Tree, NewTree), !.

rb_applied(Goal, Key, Tree, NewTree) :- rb_apply(Tree, Key, Goal, NewTree).

%! rb_fold(:Goal, +Tree, +Start, -End) is nondet.
%  Like foldl/4, over each Key-Value of Tree in order.
%
%  ?- list_to_rbtree([a-1, b-2], _T), rb_fold([_-V, A, B]>>(B is A + V), _T, 0, Sum).
%  Sum = 3
rb_fold(Goal, Tree, Start, End) :- rb_visit(Tree, Pairs), foldl(Goal, Pairs, Start, End).

%! rb_clone(+Tree, -NewTree, -Pairs) is det.
%  NewTree has the keys of Tree, with new variables as values. Pairs lists its entries.
%
%  ?- list_to_rbtree([a-1], _T), rb_clone(_T, _U, [a-new]), rb_visit(_U, Pairs).
%  Pairs = [a-new]
rb_clone(Tree, NewTree, Pairs) :-
    rb_keys(Tree, Keys),
    pairs_keys_values(Pairs, Keys, _),
    ord_list_to_rbtree(Pairs, NewTree).
