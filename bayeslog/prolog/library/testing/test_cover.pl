:- module(test_cover, []).

%! show_coverage(:Goal) is semidet.
%! show_coverage(:Goal, +Options) is semidet.
%  Runs Goal once, and notes that bayeslog does not measure which clauses it covers.
%
%  ?- show_coverage(run_tests).
%  Yes
show_coverage(Goal) :-
    format(user_error, "% coverage is not measured~n", []),
    once(Goal).
show_coverage(Goal, _) :-
    show_coverage(Goal).
