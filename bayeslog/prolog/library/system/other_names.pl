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

%! concat(?Front, ?Back, ?Whole) is nondet.
%  The old name of atom_concat/3.
%
%  ?- concat(data, '.pl', File).
%  File = 'data.pl'
concat(Front, Back, Whole) :- atom_concat(Front, Back, Whole).

%! string_to_list(?String, ?Codes) is semidet.
%  The old name of string_codes/2.
%
%  ?- string_to_list(String, [111, 107]).
%  String = "ok"
string_to_list(String, Codes) :- string_codes(String, Codes).

%! atom_char(?Char, ?Code) is semidet.
%  The old name of char_code/2.
%
%  ?- atom_char(Char, 97).
%  Char = a
atom_char(Char, Code) :- char_code(Char, Code).

%! free_variables(?Term, -Variables) is det.
%  The old name of term_variables/2.
%
%  ?- free_variables(f(X, a), [1]).
%  X = 1
free_variables(Term, Variables) :- term_variables(Term, Variables).

%! write_ln(?Term) is det.
%  The old name of writeln/1.
%
%  ?- write_ln(done).
%  done
write_ln(Term) :- writeln(Term).

%! flush is det.
%  The old name of flush_output/0.
%
%  ?- flush.
%  Yes
flush :- flush_output.

%! genarg(?N, +Term, ?Argument) is nondet.
%  As arg/3.
%
%  ?- genarg(N, point(4, 7), 7).
%  N = 2
genarg(N, Term, Argument) :- arg(N, Term, Argument).

%! simple(?Term) is semidet.
%  True if Term is a variable or atomic.
%
%  ?- simple(f(x)).
%  No
simple(Term) :- \+ compound(Term).
