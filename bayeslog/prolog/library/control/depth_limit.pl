% Searching to a limited depth.

%! call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%  Runs Goal, but fails each call that is nested more than Limit deep. Result is the greatest depth
%  tried since the last solution, or `depth_limit_exceeded` if the search ends after such a failure.
%  A built-in or library predicate counts as one level, whatever it calls.
%
%  ?- assertz((forever :- forever)), call_with_depth_limit(forever, 10, Result).
%  Result = depth_limit_exceeded
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    flag('$depth_searches', Search, Search + 1),
    atom_concat('$deepest', Search, Deepest),
    (   limited_call(Goal, 1, Limit-Deepest),
        flag(Deepest, Reached, 0),
        Result is max(1, Reached)
    ;   get_flag(Deepest, Reached),
        Reached > Limit,
        Result = depth_limit_exceeded
    ).

limited_call(Body, Depth, Bound) :-
    up_to_cut(Body, Depth, Bound, Outcome),
    ( Outcome = cut(Rest) -> !, limited_call(Rest, Depth, Bound) ; true ).

% Runs a body until it is done, or until it meets a cut, which is for the caller to make.
up_to_cut(Goal, _, _, _) :- var(Goal), !, instantiation_error(Goal).
up_to_cut(true, _, _, done) :- !.
up_to_cut(!, _, _, cut(true)) :- !.
up_to_cut((First, Second), Depth, Bound, Outcome) :- !,
    up_to_cut(First, Depth, Bound, SoFar),
    (   SoFar = cut(Rest)
    ->  Outcome = cut((Rest, Second))
    ;   up_to_cut(Second, Depth, Bound, Outcome)
    ).
up_to_cut((Either ; Or), Depth, Bound, Outcome) :- !,
    (   nonvar(Either), Either = (If -> Then)
    ->  ( limited_call(If, Depth, Bound) -> Branch = Then ; Branch = Or )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  ( limited_call(If, Depth, Bound) *-> Branch = Then ; Branch = Or )
    ;   ( Branch = Either ; Branch = Or )
    ),
    up_to_cut(Branch, Depth, Bound, Outcome).
up_to_cut((If -> Then), Depth, Bound, Outcome) :- !,
    up_to_cut((If -> Then ; fail), Depth, Bound, Outcome).
up_to_cut(\+ Goal, Depth, Bound, done) :- !, \+ limited_call(Goal, Depth, Bound).
up_to_cut(call(Goal), Depth, Bound, done) :- !, limited_call(Goal, Depth, Bound).
up_to_cut(Goal, Depth, Limit-Deepest, done) :-
    flag(Deepest, Reached, max(Reached, Depth)),
    Depth =< Limit,
    (   predicate_property(Goal, number_of_clauses(_))
    ->  Deeper is Depth + 1,
        limited_clauses(Goal, Deeper, Limit-Deepest)
    ;   call(Goal)
    ).

limited_clauses(Goal, Depth, Bound) :-
    clause(Goal, Body),
    up_to_cut(Body, Depth, Bound, Outcome),
    ( Outcome = cut(Rest) -> !, limited_call(Rest, Depth, Bound) ; true ).
