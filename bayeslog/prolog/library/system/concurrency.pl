% What programs that are written for several threads mean when there is one.

%! concurrent_maplist(:Goal, +List) is semidet.
%! concurrent_maplist(:Goal, +List1, ?List2) is semidet.
%! concurrent_maplist(:Goal, +List1, ?List2, ?List3) is semidet.
%  Like maplist, with the first solution for each item. There is only one thread, so the items take
%  turns.
%
%  ?- concurrent_maplist(succ, [1, 2], L).
%  L = [2, 3]
concurrent_maplist(Goal, Xs) :- maplist(first_call(Goal), Xs), !.
concurrent_maplist(Goal, Xs, Ys) :- maplist(first_call(Goal), Xs, Ys), !.
concurrent_maplist(Goal, Xs, Ys, Zs) :- maplist(first_call(Goal), Xs, Ys, Zs), !.

first_call(Goal, X) :- call(Goal, X), !.
first_call(Goal, X, Y) :- call(Goal, X, Y), !.
first_call(Goal, X, Y, Z) :- call(Goal, X, Y, Z), !.

%! concurrent_forall(:Condition, :Action) is semidet.
%! concurrent_forall(:Condition, :Action, +Options) is semidet.
%  As forall/2.
%
%  ?- concurrent_forall(member(X, [1, 2]), X > 0).
%  Yes
concurrent_forall(Condition, Action) :- forall(Condition, Action).
concurrent_forall(Condition, Action, _) :- forall(Condition, Action).

%! concurrent_and(:Generator, :Test) is nondet.
%! concurrent_and(:Generator, :Test, +Options) is nondet.
%  As `(Generator, Test)`.
%
%  ?- concurrent_and(member(X, [1, 2]), X > 1).
%  X = 2
concurrent_and(Generator, Test) :- call(Generator), call(Test).
concurrent_and(Generator, Test, _) :- call(Generator), call(Test).

%! concurrent(+Threads, :Goals, +Options) is semidet.
%  Runs each of a list of Goals once.
%
%  ?- concurrent(2, [X is 1 + 1, atom_length(abc, N)], []).
%  X = 2
%  N = 3
concurrent(Threads, Qualified, _) :-
    must_be(positive_integer, Threads),
    strip_module(Qualified, Module, Goals),
    must_be(list, Goals),
    maplist(once_in(Module), Goals).

once_in(Module, Goal) :- once(Module:Goal).

%! first_solution(?Template, :Goals, +Options) is semidet.
%  Template is as the first of a list of Goals leaves it. With the option on_fail(continue), a goal
%  that fails gives way to the next.
%
%  ?- first_solution(X, [member(X, []), member(X, [a, b])], [on_fail(continue)]).
%  X = a
first_solution(Template, Qualified, Options) :-
    strip_module(Qualified, Module, Goals),
    must_be(list, Goals),
    ( option(on_fail(continue), Options) -> Tried = Goals ; Goals = [First|_], Tried = [First] ),
    findall(Template, once((member(Goal, Tried), Module:Goal)), [Template]).

%! with_mutex(+Mutex, :Goal) is semidet.
%  As once/1.
%
%  ?- with_mutex(counter, member(X, [a, b])).
%  X = a
with_mutex(_, Goal) :- once(Goal).

%! mutex_create(?Mutex) is det.
%! mutex_lock(+Mutex) is det.
%! mutex_unlock(+Mutex) is det.
%! mutex_destroy(+Mutex) is det.
%  The one thread never has to wait, so these only give a new Mutex a name.
%
%  ?- mutex_create(_M), mutex_lock(_M), mutex_unlock(_M).
%  Yes
mutex_create(Mutex) :- ( var(Mutex) -> gensym('$mutex', Mutex) ; true ).
mutex_lock(Mutex) :- must_be(nonvar, Mutex).
mutex_unlock(Mutex) :- must_be(nonvar, Mutex).
mutex_destroy(Mutex) :- must_be(nonvar, Mutex).

%! thread_self(?Thread) is det.
%  The one thread is called `main`.
%
%  ?- thread_self(Thread).
%  Thread = main
thread_self(main).

%! thread_initialization(:Goal) is semidet.
%  Runs Goal once, for the one thread.
%
%  ?- thread_initialization(nb_setval(count, 0)), nb_getval(count, N).
%  N = 0
thread_initialization(Goal) :- once(Goal).
