% Priority queues, as pairing heaps: heap(Tree, Size), where Tree is nil or
% t(Item, Priority, Subtrees).

%! empty_heap(?Heap) is semidet.
%  True if Heap is empty. A heap gives back its items in order of priority, the lowest first.
%
%  ?- empty_heap(_H), heap_size(_H, N).
%  N = 0
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Item) is semidet.
%  True if Heap holds just this Item.
%
%  ?- singleton_heap(_H, 1, a), heap_to_list(_H, L).
%  L = [1-a]
singleton_heap(heap(t(Item, Priority, []), 1), Priority, Item).

%! is_heap(?Term) is semidet.
%  True if Term has the form of a heap.
%
%  ?- is_heap([1-a]).
%  No
is_heap(Term) :-
    ( Term == heap(nil, 0) -> true ; subsumes_term(heap(t(_, _, _), _), Term) ).

%! heap_size(+Heap, -Size) is det.
%  Heap holds Size items.
%
%  ?- list_to_heap([2-b, 1-a], _H), heap_size(_H, N).
%  N = 2
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap, +Priority, ?Item, -NewHeap) is det.
%  NewHeap is Heap with Item added. Priorities are compared in the standard order of terms.
%
%  ?- empty_heap(_H0), add_to_heap(_H0, 5, far, _H), min_of_heap(_H, P, Item).
%  P = 5
%  Item = far
add_to_heap(Heap, Priority, Item, NewHeap) :-
    singleton_heap(Single, Priority, Item),
    merge_heaps(Heap, Single, NewHeap).

%! merge_heaps(+Heap1, +Heap2, -Heap) is det.
%  Heap has the items of both.
%
%  ?- list_to_heap([2-b], _A), list_to_heap([1-a], _B), merge_heaps(_A, _B, _H),
%     heap_to_list(_H, L).
%  L = [1-a, 2-b]
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    link_trees(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

link_trees(Tree1, Tree2, Tree) :-
    (   Tree1 = t(Item1, Priority1, Below1), Tree2 = t(Item2, Priority2, Below2)
    ->  (   Priority1 @< Priority2
        ->  Tree = t(Item1, Priority1, [Tree2|Below1])
        ;   Tree = t(Item2, Priority2, [Tree1|Below2])
        )
    ;   Tree1 == nil
    ->  Tree = Tree2
    ;   Tree = Tree1
    ).

%! get_from_heap(+Heap, ?Priority, ?Item, -Rest) is semidet.
%  Takes out the Item with the lowest Priority. Fails if Heap is empty.
%
%  ?- list_to_heap([2-b, 1-a], _H), get_from_heap(_H, P, Item, _).
%  P = 1
%  Item = a
get_from_heap(heap(t(Item, Priority, Below), Size), Priority, Item, heap(Tree, Fewer)) :-
    link_in_pairs(Below, Tree),
    Fewer is Size - 1.

link_in_pairs(Trees, Tree) :-
    (   Trees = [First, Second|Later]
    ->  link_trees(First, Second, Pair),
        link_in_pairs(Later, Rest),
        link_trees(Pair, Rest, Tree)
    ;   Trees = [Only]
    ->  Tree = Only
    ;   Tree = nil
    ).

%! min_of_heap(+Heap, ?Priority, ?Item) is semidet.
%! min_of_heap(+Heap, ?Priority, ?Item, ?NextPriority, ?NextItem) is semidet.
%  The Item with the lowest Priority, and the one after it.
%
%  ?- list_to_heap([2-b, 1-a], _H), min_of_heap(_H, P, Item).
%  P = 1
%  Item = a
min_of_heap(heap(t(Item, Priority, _), _), Priority, Item).
min_of_heap(Heap, Priority, Item, NextPriority, NextItem) :-
    get_from_heap(Heap, Priority, Item, Rest),
    min_of_heap(Rest, NextPriority, NextItem).

%! delete_from_heap(+Heap, ?Priority, +Item, -Rest) is semidet.
%  Takes out the first Item that matches, wherever it is in Heap.
%
%  ?- list_to_heap([2-b, 1-a], _H), delete_from_heap(_H, P, b, _Rest), heap_to_list(_Rest, L).
%  P = 2
%  L = [1-a]
delete_from_heap(Heap, Priority, Item, Rest) :-
    get_from_heap(Heap, Lowest, First, Others),
    (   Lowest-First = Priority-Item
    ->  Rest = Others
    ;   delete_from_heap(Others, Priority, Item, Left),
        add_to_heap(Left, Lowest, First, Rest)
    ).

%! list_to_heap(+Pairs, -Heap) is det.
%! heap_to_list(+Heap, -Pairs) is det.
%  Converts between a heap and Priority-Item pairs, which come out in order of priority.
%
%  ?- list_to_heap([2-b, 1-a], _H), heap_to_list(_H, L).
%  L = [1-a, 2-b]
list_to_heap(Pairs, Heap) :-
    must_be(list, Pairs),
    empty_heap(Empty),
    foldl(add_pair_to_heap, Pairs, Empty, Heap).
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Item, Rest)
    ->  Pairs = [Priority-Item|Later],
        heap_to_list(Rest, Later)
    ;   empty_heap(Heap),
        Pairs = []
    ).

add_pair_to_heap(Priority-Item, Heap, NewHeap) :- add_to_heap(Heap, Priority, Item, NewHeap).
