% Comparing and transforming whole terms.

%! subsumes_chk(?General, ?Specific) is semidet.
%  The old name of subsumes_term/2.
%
%  ?- subsumes_chk(f(_), f(a)).
%  Yes
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! subsumes(?General, ?Specific) is semidet.
%  Unifies the terms, if that binds only variables of General.
%
%  ?- subsumes(f(X), f(a)).
%  X = a
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! variant(?Term, ?Other) is semidet.
%  True if the terms differ only in the names of their variables, as with =@=/2.
%
%  ?- variant(f(_, _), f(X, X)).
%  No
variant(Term, Other) :- Term =@= Other.

%! same_functor(?Term, ?Other) is semidet.
%  True if the terms have the same name and arity. One of them may be unbound.
%
%  ?- same_functor(f(a), f(b)).
%  Yes
same_functor(Term, Other) :-
    (   nonvar(Term)
    ->  functor(Term, Name, Arity), functor(Other, Name, Arity)
    ;   functor(Other, Name, Arity), functor(Term, Name, Arity)
    ).

%! functor(?Term, ?Name, ?Arity, ?Type) is semidet.
%  As functor/3. Type is `compound`, `atom` or `atomic`, and so tells `f()` from `f`.
%
%  ?- functor(Term, f, 0, compound).
%  Term = f()
functor(Term, Name, Arity, Type) :-
    (   ( compound(Term) ; var(Term), Type == compound )
    ->  compound_name_arity(Term, Name, Arity)
    ;   functor(Term, Name, Arity)
    ),
    (   compound(Term)
    ->  memberchk(Type, [compound, callable])
    ;   atom(Term)
    ->  memberchk(Type, [atom, callable, atomic])
    ;   Type = atomic
    ).

%! term_size(?Term, -Cells) is det.
%  A measure of Term: a cell for each name and argument of a compound, and three for each float or
%  string. A part that comes twice counts twice.
%
%  ?- term_size(f(a, g(b)), Cells).
%  Cells = 5
term_size(Term, Cells) :-
    aggregate_all(sum(Own), (sub_term(Part, Term), own_cells(Part, Own)), Cells).

own_cells(Term, Cells) :- compound(Term), compound_name_arity(Term, _, Arity), Cells is Arity + 1.
own_cells(Term, 3) :- ( float(Term) ; string(Term) ).

%! mapargs(:Goal, ?Term, ?NewTerm) is nondet.
%  Like maplist/3, over the arguments of two terms with the same name.
%
%  ?- mapargs(succ, point(1, 2), P).
%  P = point(2, 3)
mapargs(Goal, Term, NewTerm) :-
    same_functor(Term, NewTerm),
    Term =.. [_|Arguments],
    NewTerm =.. [_|NewArguments],
    maplist(Goal, Arguments, NewArguments).

%! mapsubterms(:Goal, +Term, -NewTerm) is det.
%  NewTerm is Term with New in place of each outermost part for which `call(Goal, Part, New)`.
%
%  ?- mapsubterms([x, 2]>>true, x * (x + y), Term).
%  Term = 2*(2+y)
mapsubterms(Goal, Term, NewTerm) :-
    (   var(Term)
    ->  NewTerm = Term
    ;   call(Goal, Term, Replacement)
    ->  NewTerm = Replacement
    ;   mapargs(mapsubterms(Goal), Term, NewTerm)
    ).

%! foldsubterms(:Goal, +Term, ?Start, ?End) is det.
%  Like foldl/4, over each outermost part of Term for which `call(Goal, Part, Before, After)`.
%
%  ?- foldsubterms([N, A, B]>>(number(N), B is A + N), f(1, g(2)), 0, Sum).
%  Sum = 3
foldsubterms(Goal, Term, Start, End) :-
    (   var(Term)
    ->  End = Start
    ;   call(Goal, Term, Start, After)
    ->  End = After
    ;   Term =.. [_|Arguments],
        foldl(foldsubterms(Goal), Arguments, Start, End)
    ).

%! nonground(?Term, -Variable) is semidet.
%  Variable is the first unbound variable in Term.
%
%  ?- nonground(f(a, X), V), V = b.
%  X = b
%  V = b
nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

%! term_singletons(?Term, -Variables) is det.
%  Variables lists the variables that occur just once in Term.
%
%  ?- term_singletons(f(_X, Y, _X), [once]).
%  Y = once
term_singletons(Term, Variables) :-
    ( acyclic_term(Term) -> true ; representation_error(acyclic_term) ),
    term_variables(Term, All),
    include(occurs_once_in(Term), All, Variables).

occurs_once_in(Term, Variable) :- occurrences_of_var(Variable, Term, 1).

%! term_subsumer(?Term, ?Other, -General) is det.
%  General is the least general term that subsumes both terms.
%
%  ?- term_subsumer(likes(ann, ann, tea), likes(bob, bob, tea), General), numbervars(General).
%  General = likes(A, A, tea)
term_subsumer(Term, Other, General) :- generalised(Term, Other, Least, [], _), General = Least.

generalised(Term, Other, General, Seen0, Seen) :-
    (   Term == Other
    ->  General = Term, Seen = Seen0
    ;   compound(Term), compound(Other), same_functor(Term, Other)
    ->  Term =.. [Name|Arguments],
        Other =.. [_|Others],
        foldl(generalised, Arguments, Others, Generals, Seen0, Seen),
        General =.. [Name|Generals]
    ;   member(Pair-General, Seen0), Pair == Term-Other
    ->  Seen = Seen0
    ;   Seen = [Term-Other-General|Seen0]
    ).
