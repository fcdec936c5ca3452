% Ordered sets: sorted lists without repeats. ordsets.py merges them.

%! list_to_ord_set(+List, -Set) is det.
%  Set is the ordered set of the items of List: sorted, and without repeats.
%
%  ?- list_to_ord_set([b, a, b], Set).
%  Set = [a, b]
list_to_ord_set(List, Set) :- sort(List, Set).

%! is_ordset(?Term) is semidet.
%  True if Term is a sorted list without repeats.
%
%  ?- is_ordset([b, a]).
%  No
is_ordset(Term) :- is_list(Term), sort(Term, Set), Set == Term.

%! ord_empty(?Set) is semidet.
%  True if Set is the empty ordered set.
%
%  ?- ord_empty(Set).
%  Set = []
ord_empty([]).

%! ord_seteq(+Set1, +Set2) is semidet.
%  True if the ordered sets have the same items.
%
%  ?- ord_seteq([a, b], [a, b]).
%  Yes
ord_seteq(Set1, Set2) :- Set1 == Set2.

%! ord_memberchk(+Item, +Set) is semidet.
%  True if the ordered Set has an item that is identical to Item.
%
%  ?- ord_memberchk(b, [a, b]).
%  Yes
ord_memberchk(Item, Set) :- ord_subset([Item], Set).

%! ord_add_element(+Set, +Item, -NewSet) is det.
%  NewSet is the ordered Set with Item in it.
%
%  ?- ord_add_element([a, c], b, Set).
%  Set = [a, b, c]
ord_add_element(Set, Item, NewSet) :- ord_union(Set, [Item], NewSet).

%! ord_del_element(+Set, +Item, -NewSet) is det.
%  NewSet is the ordered Set without Item.
%
%  ?- ord_del_element([a, b], a, Set).
%  Set = [b]
ord_del_element(Set, Item, NewSet) :- ord_subtract(Set, [Item], NewSet).

%! ord_selectchk(?Item, ?Set, ?Rest) is semidet.
%  True if taking Item out of the ordered Set leaves Rest.
%
%  ?- ord_selectchk(a, [a, b], Rest).
%  Rest = [b]
ord_selectchk(Item, Set, Rest) :-
    (   var(Set)
    ->  ord_add_element(Rest, Item, Set),
        Set \== Rest
    ;   selectchk(Item, Set, Rest)
    ).

%! ord_subset(+Subset, +Set) is semidet.
%  True if every item of the ordered Subset is in the ordered Set.
%
%  ?- ord_subset([a, c], [a, b, c]).
%  Yes
ord_subset(Subset, Set) :- ord_subtract(Subset, Set, []).

%! ord_disjoint(+Set1, +Set2) is semidet.
%  True if the ordered sets have no item in common.
%
%  ?- ord_disjoint([a], [b]).
%  Yes
ord_disjoint(Set1, Set2) :- ord_intersection(Set1, Set2, []).

%! ord_intersect(+Set1, +Set2) is semidet.
%  True if the ordered sets have an item in common.
%
%  ?- ord_intersect([a, b], [b, c]).
%  Yes
ord_intersect(Set1, Set2) :- ord_intersection(Set1, Set2, [_|_]).

%! ord_union(+Sets, -Union) is det.
%  Union has the items that are in any of the ordered Sets.
%
%  ?- ord_union([[c], [a, b], [b]], Set).
%  Set = [a, b, c]
ord_union(Sets, Union) :- append(Sets, Items), sort(Items, Union).

%! ord_union(+Set1, +Set2, -Union, -New) is det.
%  Like ord_union/3. New has the items of Set2 that were not in Set1.
%
%  ?- ord_union([a, c], [b, c], Set, New).
%  Set = [a, b, c]
%  New = [b]
ord_union(Set1, Set2, Union, New) :- ord_union(Set1, Set2, Union), ord_subtract(Set2, Set1, New).

%! ord_intersection(+Sets, -Common) is semidet.
%  Common has the items that are in all of the ordered Sets. Fails if there are no sets.
%
%  ?- ord_intersection([[a, b], [b, c]], Set).
%  Set = [b]
ord_intersection([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).

%! ord_intersection(+Set1, +Set2, -Common, -Rest) is det.
%  Like ord_intersection/3. Rest has the other items of Set2.
%
%  ?- ord_intersection([a, c], [b, c], Common, Rest).
%  Common = [c]
%  Rest = [b]
ord_intersection(Set1, Set2, Common, Rest) :-
    ord_intersection(Set1, Set2, Common),
    ord_subtract(Set2, Set1, Rest).

%! oset_addel(+Set, +Item, -NewSet) is det.
%! oset_delel(+Set, +Item, -NewSet) is det.
%! oset_union(+Set, +Other, -Union) is det.
%! oset_int(+Set, +Other, -Intersection) is det.
%! oset_diff(+Set, +Other, -Difference) is det.
%! oset_is(?Term) is semidet.
%  The old names of predicates on ordered sets.
%
%  ?- oset_addel([a, c], b, Set).
%  Set = [a, b, c]
oset_addel(Set, Item, NewSet) :- ord_add_element(Set, Item, NewSet).
oset_delel(Set, Item, NewSet) :- ord_del_element(Set, Item, NewSet).
oset_union(Set, Other, Union) :- ord_union(Set, Other, Union).
oset_int(Set, Other, Intersection) :- ord_intersection(Set, Other, Intersection).
oset_diff(Set, Other, Difference) :- ord_subtract(Set, Other, Difference).
oset_is(Term) :- is_ordset(Term).
