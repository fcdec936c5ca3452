% Finding out how a goal has ended.

%! setup_call_catcher_cleanup(:Setup, :Goal, ?Ending, :Cleanup) is nondet.
%! call_cleanup(:Goal, ?Ending, :Cleanup) is nondet.
%  As setup_call_cleanup/3, but Cleanup runs only if Ending unifies with the way in which Goal has
%  ended: `exit`, `fail`, `!` or `exception(Ball)`.
%
%  ?- setup_call_catcher_cleanup(true, fail, _Ending, writeln(_Ending)) ; true.
%  fail
setup_call_catcher_cleanup(Setup, Goal, Ending, Cleanup) :-
    duplicate_term(ending(!), State),
    setup_call_cleanup(Setup, noting_ending(Goal, State), clean_up_if(State, Ending, Cleanup)).
call_cleanup(Goal, Ending, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Ending, Cleanup).

noting_ending(Goal, State) :-
    catch(call_cleanup(Goal, Last = true), Ball, noting_exception(Ball, State)),
    ( Last == true -> !, nb_setarg(1, State, exit) ; true ).
noting_ending(_, State) :- nb_setarg(1, State, fail), fail.

noting_exception(Ball, State) :- nb_setarg(1, State, exception(Ball)), throw(Ball).

clean_up_if(ending(Ending), Ending, Cleanup) :- call(Cleanup).
