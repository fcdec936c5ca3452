% Directed graphs, as sorted lists of Vertex-Neighbours, where Neighbours is an ordered set.

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%  Graph has these From-To Edges, their ends and any further Vertices. It is a sorted list of
%  Vertex-Neighbours.
%
%  ?- vertices_edges_to_ugraph([z], [a-b, a-c], G).
%  G = [a-[b, c], b-[], c-[], z-[]]
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    group_pairs_by_key(Sorted, Sources),
    pairs_values(Sorted, Targets),
    append(Vertices, Targets, Others),
    maplist(lone_vertex, Others, Lone),
    append(Sources, Lone, All),
    sort(1, @<, All, Graph).

lone_vertex(Vertex, Vertex-[]).

%! vertices(+Graph, -Vertices) is det.
%! edges(+Graph, -Edges) is det.
%  The vertices of Graph, or its From-To edges, in order.
%
%  ?- vertices([a-[b], b-[]], Vs), edges([a-[b], b-[]], Es).
%  Vs = [a, b]
%  Es = [a-b]
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).
edges(Graph, Edges) :- foldl(edges_from, Graph, Edges, []).

edges_from(From-Targets) --> foldl(edge_between(From), Targets).

edge_between(From, To) --> [From-To].

%! neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%! neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%  The edges from Vertex lead to Neighbours.
%
%  ?- neighbours(a, [a-[b], b-[]], Ns).
%  Ns = [b]
neighbours(Vertex, [First-Targets|Graph], Neighbours) :-
    ( First == Vertex -> Neighbours = Targets ; neighbours(Vertex, Graph, Neighbours) ).
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! add_vertices(+Graph, +Vertices, -NewGraph) is det.
%! add_edges(+Graph, +Edges, -NewGraph) is det.
%  NewGraph is Graph with these vertices, or these From-To edges and their ends.
%
%  ?- add_edges([a-[]], [a-b], G).
%  G = [a-[b], b-[]]
add_vertices(Graph, Vertices, NewGraph) :- extend_graph(Graph, Vertices, [], NewGraph).
add_edges(Graph, Edges, NewGraph) :- extend_graph(Graph, [], Edges, NewGraph).

extend_graph(Graph, NewVertices, NewEdges, NewGraph) :-
    vertices(Graph, OldVertices),
    edges(Graph, OldEdges),
    append(OldVertices, NewVertices, Vertices),
    append(OldEdges, NewEdges, Edges),
    vertices_edges_to_ugraph(Vertices, Edges, NewGraph).

%! ugraph_union(+Graph1, +Graph2, -Union) is det.
%  Union has the vertices and edges of both graphs.
%
%  ?- ugraph_union([a-[b], b-[]], [a-[], b-[a]], G).
%  G = [a-[b], b-[a]]
ugraph_union(Graph1, Graph2, Union) :-
    vertices(Graph2, Vertices),
    edges(Graph2, Edges),
    extend_graph(Graph1, Vertices, Edges, Union).

%! del_edges(+Graph, +Edges, -NewGraph) is det.
%  NewGraph is Graph without these From-To edges.
%
%  ?- del_edges([a-[b], b-[]], [a-b], G).
%  G = [a-[], b-[]]
del_edges(Graph, Edges, NewGraph) :-
    vertices(Graph, Vertices),
    edges(Graph, All),
    sort(Edges, Unwanted),
    ord_subtract(All, Unwanted, Kept),
    vertices_edges_to_ugraph(Vertices, Kept, NewGraph).

%! del_vertices(+Graph, +Vertices, -NewGraph) is det.
%  NewGraph is Graph without these vertices and the edges that touch them.
%
%  ?- del_vertices([a-[b], b-[]], [b], G).
%  G = [a-[]]
del_vertices(Graph, Vertices, NewGraph) :-
    sort(Vertices, Unwanted),
    convlist(row_without(Unwanted), Graph, NewGraph).

row_without(Unwanted, Vertex-Targets, Vertex-Kept) :-
    \+ ord_memberchk(Vertex, Unwanted),
    ord_subtract(Targets, Unwanted, Kept).

%! transpose_ugraph(+Graph, -Transposed) is det.
%  Transposed is Graph with every edge turned round.
%
%  ?- transpose_ugraph([a-[b], b-[]], G).
%  G = [a-[], b-[a]]
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%! complement(+Graph, -Complement) is det.
%  Complement has an edge from one vertex to another just where Graph has none.
%
%  ?- complement([a-[b], b-[]], G).
%  G = [a-[], b-[a]]
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(complement_row(Vertices), Graph, Complement).

complement_row(Vertices, Vertex-Targets, Vertex-Others) :-
    ord_add_element(Targets, Vertex, Excluded),
    ord_subtract(Vertices, Excluded, Others).

%! compose(+Graph1, +Graph2, -Composed) is det.
%  Composed has an edge for each edge of Graph1 that is followed by one of Graph2.
%
%  ?- compose([a-[b], b-[]], [b-[c], c-[]], G).
%  G = [a-[c], b-[], c-[]]
compose(Graph1, Graph2, Composed) :-
    vertices(Graph2, Vertices),
    add_vertices(Graph1, Vertices, Whole),
    list_to_assoc(Graph2, Index),
    maplist(composed_row(Index), Whole, Composed).

composed_row(Index, Vertex-Targets, Vertex-Beyond) :-
    convlist(indexed_neighbours(Index), Targets, Sets),
    ord_union(Sets, Beyond).

indexed_neighbours(Index, Vertex, Neighbours) :- get_assoc(Vertex, Index, Neighbours).

%! reachable(+Vertex, +Graph, -Vertices) is semidet.
%  Vertices has Vertex and all that a path from it leads to.
%
%  ?- reachable(a, [a-[b], b-[c], c-[], d-[]], Vs).
%  Vs = [a, b, c]
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    get_assoc(Vertex, Index, _),
    reached_set(Index, [Vertex], Vertices).

reached_set(Index, Starts, Set) :- visit_vertices(Starts, Index, Visited), sort(Visited, Set).

visit_vertices([], _, []).
visit_vertices([Vertex|Pending], Unvisited, Visited) :-
    (   del_assoc(Vertex, Unvisited, Targets, Left)
    ->  Visited = [Vertex|Later],
        append(Targets, Pending, Next),
        visit_vertices(Next, Left, Later)
    ;   visit_vertices(Pending, Unvisited, Visited)
    ).

%! transitive_closure(+Graph, -Closure) is det.
%  Closure has an edge wherever Graph has a path.
%
%  ?- transitive_closure([a-[b], b-[c], c-[]], G).
%  G = [a-[b, c], b-[c], c-[]]
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    pairs_keys_values(Graph, Vertices, Targets),
    maplist(reached_set(Index), Targets, Reached),
    pairs_keys_values(Closure, Vertices, Reached).

%! top_sort(+Graph, -Sorted) is semidet.
%  Sorted has the vertices in an order in which every edge leads forward. Fails if there is a cycle.
%
%  ?- top_sort([a-[], b-[c], c-[a]], Vs).
%  Vs = [b, c, a]
top_sort(Graph, Sorted) :-
    transpose_ugraph(Graph, Incoming),
    pairs_keys_values(Incoming, Vertices, Sources),
    maplist(length, Sources, Counts),
    pairs_keys_values(Waits, Vertices, Counts),
    convlist(unblocked_vertex, Waits, Ready),
    list_to_assoc(Waits, Waiting),
    list_to_assoc(Graph, Index),
    take_ready(Ready, Index, Waiting, Order),
    same_length(Order, Graph),
    Sorted = Order.

unblocked_vertex(Vertex-0, Vertex).

take_ready([], _, _, []).
take_ready([Vertex|Ready], Index, Waiting, [Vertex|Order]) :-
    get_assoc(Vertex, Index, Targets),
    foldl(release_vertex, Targets, Ready-Waiting, NowReady-StillWaiting),
    take_ready(NowReady, Index, StillWaiting, Order).

release_vertex(Vertex, Ready-Waiting, NowReady-StillWaiting) :-
    get_assoc(Vertex, Waiting, Count, StillWaiting, Fewer),
    Fewer is Count - 1,
    ( Fewer =:= 0 -> NowReady = [Vertex|Ready] ; NowReady = Ready ).
