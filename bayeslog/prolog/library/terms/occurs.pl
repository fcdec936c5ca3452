% Finding and counting the parts of a term.

%! sub_term(?Part, ?Term) is nondet.
%  True if Part unifies with Term or with any term inside it, from the top down and left to right.
%
%  ?- findall(Part, sub_term(Part, f(a, g(b))), Parts).
%  Parts = [f(a, g(b)), a, g(b), b]
sub_term(Part, Term) :- pending_part([Term], Part).

pending_part([Term|Pending], Part) :-
    (   Part = Term
    ;   (   compound(Term)
        ->  compound_name_arguments(Term, _, Arguments),
            append(Arguments, Pending, Next)
        ;   Next = Pending
        ),
        pending_part(Next, Part)
    ).

%! sub_var(?Part, ?Term) is nondet.
%  True for each place in Term that holds something identical to Part.
%
%  ?- sub_var(X, f(_, g(X))).
%  Yes
sub_var(Part, Term) :- sub_term(Found, Term), Found == Part.

%! contains_term(?Part, ?Term) is semidet.
%! contains_var(?Part, ?Term) is semidet.
%  True if something in Term unifies with Part or, for contains_var, is identical to it.
%
%  ?- contains_term(g(X), f(a, g(b))).
%  X = b
contains_term(Part, Term) :- sub_term(Part, Term), !.
contains_var(Part, Term) :- sub_var(Part, Term), !.

%! free_of_term(?Part, ?Term) is semidet.
%! free_of_var(?Part, ?Term) is semidet.
%  True if nothing in Term unifies with Part or, for free_of_var, is identical to it.
%
%  ?- free_of_var(x, 2 * y + 1).
%  Yes
free_of_term(Part, Term) :- \+ sub_term(Part, Term).
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%! occurrences_of_term(?Part, ?Term, -Count) is det.
%! occurrences_of_var(?Part, ?Term, -Count) is det.
%  Count things in Term unify with Part or, for occurrences_of_var, are identical to it.
%
%  ?- occurrences_of_term(x, x * x + 1, N).
%  N = 2
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).
occurrences_of_var(Part, Term, Count) :- aggregate_all(count, sub_var(Part, Term), Count).
