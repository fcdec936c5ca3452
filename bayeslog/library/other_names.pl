% Other names and forms of built-ins, which older and newer programs use.

%! abolish(+Name, +Arity) is det.
%  As abolish/1.
%
%  ?- assertz(old(1)), abolish(old, 1), current_predicate(old/_).
%  No
abolish(Name, Arity) :- abolish(Name/Arity).

%! prolog_flag(?Flag, ?Value) is nondet.
%! prolog_flag(+Flag, ?Old, +New) is semidet.
%  As current_prolog_flag/2, and then set_prolog_flag/2 if there is a New value.
%
%  ?- prolog_flag(unknown, Old, fail).
%  Old = error
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
prolog_flag(Flag, Old, New) :- current_prolog_flag(Flag, Old), set_prolog_flag(Flag, New).

%! unknown(?Old, +New) is semidet.
%  Reads and sets the flag `unknown`.
%
%  ?- unknown(_, fail), undefined_here.
%  No
unknown(Old, New) :- prolog_flag(unknown, Old, New).

%! atomic_concat(+Front, +Back, -Atom) is det.
%  Atom joins two atoms, strings or numbers.
%
%  ?- atomic_concat(fold, 3, Atom).
%  Atom = fold3
atomic_concat(Front, Back, Atom) :- atomic_list_concat([Front, Back], Atom).

%! catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%  As catch/3. No backtrace is kept.
%
%  ?- catch_with_backtrace(throw(oops), Ball, true).
%  Ball = oops
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).
