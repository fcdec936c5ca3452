% Lists of Key-Value pairs.

%! pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%  True if Pairs joins each of Keys to the value in the same place.
%
%  ?- pairs_keys_values(Pairs, [a, b], [1, 2]).
%  Pairs = [a-1, b-2]
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys) is det.
%  Keys has the left side of each pair.
%
%  ?- pairs_keys([a-1, b-2], Keys).
%  Keys = [a, b]
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values) is det.
%  Values has the right side of each pair.
%
%  ?- pairs_values([a-1, b-2], Values).
%  Values = [1, 2]
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups) is det.
%  Groups has Key-Values for each run of pairs with the same key. Use keysort/2 first.
%
%  ?- group_pairs_by_key([a-1, a-2, b-3], Groups).
%  Groups = [a-[1, 2], b-[3]]
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    leading_values(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

leading_values(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Later], Next == Key
    ->  Values = [Value|More],
        leading_values(Later, Key, More, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%! transpose_pairs(+Pairs, -Swapped) is det.
%  Swapped has Value-Key for each Key-Value, sorted on the values.
%
%  ?- transpose_pairs([a-2, b-1], L).
%  L = [1-b, 2-a]
transpose_pairs(Pairs, Swapped) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Unsorted, Values, Keys),
    keysort(Unsorted, Swapped).

%! map_list_to_pairs(:KeyOf, +List, -Pairs) is nondet.
%  Pairs has Key-Item for each item, where `call(KeyOf, Item, Key)`. It is ready for keysort/2.
%
%  ?- map_list_to_pairs(atom_length, [abc, d], Pairs).
%  Pairs = [3-abc, 1-d]
map_list_to_pairs(KeyOf, List, Pairs) :-
    pairs_keys_values(Pairs, Keys, List),
    maplist(KeyOf, List, Keys).
