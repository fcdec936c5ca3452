% Scripts.

%! main is semidet.
%  Calls your main/1 with the list of command-line arguments. Start a script with
%  `:- initialization(main, main).`
%
%  ?- assertz((main(_) :- writeln(started))), main.
%  started
main :-
    current_prolog_flag(argv, Arguments),
    ( current_predicate(Module:main/1) -> true ; Module = user ),
    Module:main(Arguments).
