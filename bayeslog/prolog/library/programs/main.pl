% Scripts.

%! main is semidet.
%  Calls your main/1 with the list of command-line arguments. Start a script with
%  `:- initialization(main, main).`
%
%  ?- assertz((main(_) :- writeln(started))), main.
%  started
main :- current_prolog_flag(argv, Arguments), user:main(Arguments).
