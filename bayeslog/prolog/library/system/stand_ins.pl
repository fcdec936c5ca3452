% Predicates that tune or inspect parts of SWI-Prolog which bayeslog does not have. Each does as much
% as a program needs in order to go on.

%! catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%  As catch/3. No backtrace is kept.
%
%  ?- catch_with_backtrace(throw(oops), Ball, true).
%  Ball = oops
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

%! set_prolog_stack(+Stack, +Setting) is det.
%! set_prolog_gc_thread(+Setting) is det.
%! garbage_collect_clauses is det.
%! index(+Head) is det.
%  These tune other Prologs, and do nothing here. The flag `stack_limit` sets the room for a query,
%  and clauses are indexed on whichever arguments a call binds.
%
%  ?- set_prolog_stack(global, limit(2 * 10**9)).
%  Yes
set_prolog_stack(_, _).
set_prolog_gc_thread(_).
garbage_collect_clauses.
index(Head) :- must_be(compound, Head).

%! blob(?Term, ?Type) is semidet.
%  True if Term is an atom, whose Type is `text`.
%
%  ?- blob(sunny, Type).
%  Type = text
blob(Term, text) :- atom(Term).

%! is_dict(?Term) is semidet.
%  Always fails, as dicts are not included.
%
%  ?- is_dict(point(1, 2)).
%  No
is_dict(_) :- fail.

%! profile(:Goal) is semidet.
%  Runs Goal once, as time/1 does. There is no report for each predicate.
%
%  ?- profile(numlist(1, 1000, _)).
%  Yes
profile(Goal) :- time(once(Goal)).

%! portray_text(+Switch) is det.
%  Accepted. Lists of codes are still shown as numbers.
%
%  ?- portray_text(true).
%  Yes
portray_text(Switch) :- must_be(boolean, Switch).

%! notrace(:Goal) is semidet.
%  As once/1. The tracer shows the goals inside it all the same.
%
%  ?- notrace(member(X, [a, b])).
%  X = a
notrace(Goal) :- once(Goal).

%! shell(+Command) is det.
%! shell(+Command, -Status) is det.
%  The commands `clear` and `cls` clear the screen. Any other is an error, as bayeslog runs no other
%  programs.
%
%  ?- shell(clear).
%  Yes
shell(Command) :- shell(Command, 0).
shell(Command, Status) :-
    text_to_string(Command, Text),
    (   memberchk(Text, ["clear", "cls"])
    ->  tty_clear, Status = 0
    ;   Advice = "bayeslog runs no other programs, except to clear the screen",
        throw(error(permission_error(run, command, Command), context(shell/1, Advice)))
    ).
