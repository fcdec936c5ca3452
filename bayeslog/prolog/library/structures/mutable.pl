% Sets and maps that change in place, from library(nb_set) and library(hashtable).

%! empty_nb_set(?Set) is semidet.
%  True if Set is an empty set of terms, which keeps what is added to it even on backtracking.
%
%  ?- empty_nb_set(_S), forall(member(X, [b, a, b]), add_nb_set(X, _S)), nb_set_to_list(_S, L).
%  L = [a, b]
empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_buckets(8, Buckets), duplicate_term(nb_set(0, Buckets), Set)
    ;   Set = nb_set(0, _)
    ).

empty_buckets(Count, Buckets) :-
    findall([], between(1, Count, _), Empty),
    Buckets =.. [buckets|Empty].

%! add_nb_set(?Item, +Set) is det.
%! add_nb_set(?Item, +Set, ?IsNew) is semidet.
%  Adds a copy of Item, unless Set has a variant of it. IsNew is `true` or `false`; with `false`
%  given, it only tests.
%
%  ?- empty_nb_set(_S), add_nb_set(a, _S, First), add_nb_set(a, _S, Second).
%  First = true
%  Second = false
add_nb_set(Item, Set) :- add_nb_set(Item, Set, _).
add_nb_set(Item, Set, IsNew) :-
    size_nb_set(Set, Size),
    Set = nb_set(_, Buckets),
    bucket_of(Item, Buckets, _, Bucket),
    (   member(Held, Bucket), Held =@= Item
    ->  IsNew = false
    ;   IsNew = true,
        add_to_bucket(Buckets, Item),
        Larger is Size + 1,
        nb_setarg(1, Set, Larger),
        ( functor(Buckets, _, Larger) -> spread_buckets(Set) ; true )
    ).

bucket_of(Item, Buckets, Place, Bucket) :-
    variant_hash(Item, Hash),
    functor(Buckets, _, Count),
    Place is Hash mod Count + 1,
    arg(Place, Buckets, Bucket).

add_to_bucket(Buckets, Item) :-
    bucket_of(Item, Buckets, Place, Bucket),
    nb_setarg(Place, Buckets, [Item|Bucket]).

spread_buckets(Set) :-
    Set = nb_set(Size, _),
    nb_set_to_list(Set, Items),
    Count is 4 * Size,
    empty_buckets(Count, Empty),
    nb_setarg(2, Set, Empty),
    arg(2, Set, Buckets),
    maplist(add_to_bucket(Buckets), Items).

%! size_nb_set(+Set, -Size) is det.
%! nb_set_to_list(+Set, -Items) is det.
%! gen_nb_set(+Set, ?Item) is nondet.
%  How many items Set has, and what they are, in the standard order.
%
%  ?- empty_nb_set(_S), add_nb_set(a, _S), size_nb_set(_S, Size), gen_nb_set(_S, Item).
%  Size = 1
%  Item = a
size_nb_set(Set, Size) :- must_be(compound, Set), Set = nb_set(Size, _).
nb_set_to_list(Set, Items) :-
    size_nb_set(Set, _),
    arg(2, Set, Buckets),
    findall(Item, (arg(_, Buckets, Bucket), member(Item, Bucket)), Found),
    msort(Found, Items).
gen_nb_set(Set, Item) :- nb_set_to_list(Set, Items), member(Item, Items).

%! ht_new(-Table) is det.
%! ht_is_hashtable(?Term) is semidet.
%  Table is an empty map that changes in place. Backtracking undoes the changes.
%
%  ?- ht_new(_T), ht_put(_T, sunny, 5), ht_get(_T, sunny, N).
%  N = 5
ht_new(Table) :- duplicate_term(ht(0, t), Table).
ht_is_hashtable(Term) :- nonvar(Term), Term = ht(_, _).

%! ht_get(+Table, +Key, ?Value) is semidet.
%! ht_gen(+Table, ?Key, ?Value) is nondet.
%! ht_size(+Table, -Size) is det.
%! ht_keys(+Table, -Keys) is det.
%  What Table holds. Keys come in the standard order.
%
%  ?- ht_pairs(_T, [b-2, a-1]), ht_keys(_T, Keys).
%  Keys = [a, b]
ht_get(Table, Key, Value) :- ht_assoc(Table, Assoc), get_assoc(Key, Assoc, Value).
ht_gen(Table, Key, Value) :- ht_assoc(Table, Assoc), gen_assoc(Key, Assoc, Value).
ht_size(Table, Size) :- ht_assoc(Table, _), arg(1, Table, Size).
ht_keys(Table, Keys) :- ht_assoc(Table, Assoc), assoc_to_keys(Assoc, Keys).

ht_assoc(Table, Assoc) :- must_be(compound, Table), Table = ht(_, Assoc).

%! ht_pairs(?Table, ?Pairs) is det.
%  Pairs has each Key-Value of Table, in order. Either gives the other.
%
%  ?- ht_pairs(_T, [b-2, a-1]), ht_pairs(_T, Pairs).
%  Pairs = [a-1, b-2]
ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list, Pairs),
        pairs_keys_values(Pairs, Keys, Values),
        ht_new(Table),
        maplist(ht_put(Table), Keys, Values)
    ;   ht_assoc(Table, Assoc), assoc_to_list(Assoc, Pairs)
    ).

%! ht_put(+Table, +Key, ?Value) is det.
%! ht_put(+Table, +Key, ?Value, ?IfNew, ?Old) is semidet.
%! ht_put_new(+Table, +Key, ?Value) is semidet.
%! ht_update(+Table, +Key, ?Old, ?Value) is semidet.
%  Gives Key this Value. Old is what it had, or else IfNew. ht_put_new/3 needs a new Key, and
%  ht_update/4 one that is there.
%
%  ?- ht_new(_T), ht_put(_T, seen, [a|_Old], [], _Old), ht_get(_T, seen, Seen).
%  Seen = [a]
ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).
ht_put(Table, Key, Value, IfNew, Old) :-
    must_be(nonvar, Key),
    ht_assoc(Table, Assoc),
    ( get_assoc(Key, Assoc, Held) -> Old = Held, Growth = 0 ; Old = IfNew, Growth = 1 ),
    put_assoc(Key, Assoc, Value, New),
    ht_become(Table, Growth, New).
ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_put(Table, Key, Value).
ht_update(Table, Key, Old, Value) :- ht_get(Table, Key, Old), ht_put(Table, Key, Value).

ht_become(Table, Growth, Assoc) :-
    arg(1, Table, Size),
    NewSize is Size + Growth,
    setarg(1, Table, NewSize),
    setarg(2, Table, Assoc).

%! ht_del(+Table, +Key, ?Value) is semidet.
%  Takes out Key, which had this Value.
%
%  ?- ht_pairs(_T, [a-1]), ht_del(_T, a, Value), ht_size(_T, Size).
%  Value = 1
%  Size = 0
ht_del(Table, Key, Value) :-
    ht_assoc(Table, Assoc),
    del_assoc(Key, Assoc, Value, New),
    ht_become(Table, -1, New).
