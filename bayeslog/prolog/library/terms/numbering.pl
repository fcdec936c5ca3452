% Variables as numbered terms, and back.

%! numbervars(?Term, +Start, -End, +Options) is det.
%  As numbervars/3. With singletons(true), a variable that comes once becomes `'$VAR'('_')`, and
%  functor_name(Name) replaces `'$VAR'`. attvar(skip) and attvar(bind) allow attributed variables.
%
%  ?- _T = f(_X, _, _X), numbervars(_T, 0, _, [singletons(true)]), print(_T), nl.
%  f(A,_,A)
numbervars(Term, Start, End, Options) :-
    must_be(integer, Start),
    option(functor_name(Name), Options, '$VAR'),
    (   option(singletons(true), Options)
    ->  term_singletons(Term, Singletons), Nameless =.. [Name, '_'], maplist(=(Nameless), Singletons)
    ;   true
    ),
    term_variables(Term, All),
    (   option(attvar(skip), Options) -> exclude(attvar, All, Variables)
    ;   option(attvar(bind), Options) -> maplist(del_attrs, All), Variables = All
    ;   term_attvars(All, [_|_]) -> type_error(free_of_attvar, Term)
    ;   Variables = All
    ),
    foldl(numbered_as(Name), Variables, Start, End).

numbered_as(Name, Variable, Number, Next) :- Variable =.. [Name, Number], Next is Number + 1.

%! varnumbers(?Numbered, -Term) is det.
%! varnumbers(?Numbered, +Start, -Term) is det.
%  Term has a variable for each `'$VAR'(N)` of Numbered, for N from Start or 0.
%
%  ?- varnumbers(f('$VAR'(0), '$VAR'(0)), f(a, X)).
%  X = a
varnumbers(Numbered, Term) :- varnumbers(Numbered, 0, Term).
varnumbers(Numbered, Start, Term) :-
    findall(N-_, numbered_part(Numbered, Start, N), Found),
    sort(1, @<, Found, Pairs),
    ord_list_to_assoc(Pairs, Variables),
    mapsubterms(variable_numbered(Variables), Numbered, Term).

numbered_part(Term, Start, N) :- sub_term(Part, Term), var_number(Part, N), integer(N), N >= Start.

variable_numbered(Variables, '$VAR'(N), Variable) :- get_assoc(N, Variables, Variable).

%! max_var_number(?Term, +Least, -Greatest) is det.
%  Greatest is the greatest N of a `'$VAR'(N)` in Term, or Least if that is greater.
%
%  ?- max_var_number(f('$VAR'(3)), 0, N).
%  N = 3
max_var_number(Term, Least, Greatest) :-
    findall(N, numbered_part(Term, Least, N), Numbers),
    max_list([Least|Numbers], Greatest).

%! var_number(?Term, -N) is semidet.
%  True if Term is `'$VAR'(N)`.
%
%  ?- numbervars(_X, 5, _), var_number(_X, N).
%  N = 5
var_number(Term, N) :- nonvar(Term), Term = '$VAR'(N).

%! is_most_general_term(?Term) is semidet.
%  True if Term is an atom, or a compound or list of variables that all differ.
%
%  ?- is_most_general_term(f(X, X)).
%  No
is_most_general_term(Term) :-
    ( is_list(Term) -> Parts = Term ; callable(Term), Term =.. [_|Parts] ),
    term_variables(Parts, Variables),
    Variables == Parts.
