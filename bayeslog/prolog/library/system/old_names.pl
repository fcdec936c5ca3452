% The names and forms of built-ins that programs for older Prologs use.

%! abolish(:Name, +Arity) is det.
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

%! proper_list(?Term) is semidet.
%  The old name of is_list/1.
%
%  ?- proper_list([a|_]).
%  No
proper_list(Term) :- is_list(Term).

%! hash_term(?Term, -Hash) is det.
%  The old name of term_hash/2.
%
%  ?- hash_term(f(a), _H), term_hash(f(a), _H).
%  Yes
hash_term(Term, Hash) :- term_hash(Term, Hash).

%! substring(+Text, +Start, +Length, -String) is semidet.
%  An old form of sub_string/5, which counts from 1.
%
%  ?- substring(hello, 2, 3, String).
%  String = "ell"
substring(Text, Start, Length, String) :-
    Before is Start - 1,
    sub_string(Text, Before, Length, _, String).

%! 'C'(?List, ?Terminal, ?Rest) is semidet.
%  How older Prologs translate a terminal of a grammar rule.
%
%  ?- 'C'([the, cat], Word, _).
%  Word = the
'C'([Terminal|Rest], Terminal, Rest).

%! on_exception(?Catcher, :Goal, :Recovery) is nondet.
%! raise_exception(+Ball) is det.
%  The old forms of catch/3 and throw/1.
%
%  ?- on_exception(Ball, raise_exception(oops), true).
%  Ball = oops
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).
raise_exception(Ball) :- throw(Ball).

%! setup_and_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%  The old name of setup_call_cleanup/3.
%
%  ?- setup_and_call_cleanup(true, write(use), nl).
%  use
setup_and_call_cleanup(Setup, Goal, Cleanup) :- setup_call_cleanup(Setup, Goal, Cleanup).

%! no_style_check(+Check) is det.
%  The Quintus way to switch off `single_var`, `discontiguous` or `all` warnings.
%
%  ?- no_style_check(single_var).
%  Yes
no_style_check(Check) :-
    must_be(atom, Check),
    forall(( member(Name-Style, [single_var-singleton, (discontiguous)-(discontiguous)]),
             memberchk(Check, [Name, all])
           ),
           style_check(-Style)).

%! displayq(?Term) is det.
%! displayq(+Stream, ?Term) is det.
%  Old names of display/1,2.
%
%  ?- displayq('A' + 1), nl.
%  +('A',1)
displayq(Term) :- display(Term).
displayq(Stream, Term) :- display(Stream, Term).

%! read_clause(?Term) is semidet.
%! read_clause(+Stream, ?Term) is semidet.
%! read_clause(+Stream, ?Term, +Options) is semidet.
%  As read_term/3, but it reports a syntax error and goes on to the next term.
%
%  ?- open_string("a(1).", _S), read_clause(_S, Term, []).
%  Term = a(1)
read_clause(Term) :- current_input(Stream), read_clause(Stream, Term, []).
read_clause(Stream, Term) :- read_clause(Stream, Term, []).
read_clause(Stream, Term, Options) :- read_term(Stream, Term, [syntax_errors(dec10)|Options]).

%! current_stream(?File, ?Mode, ?Stream) is nondet.
%  True if Stream is open on File, to `read` or to `write`.
%
%  ?- open('a.txt', write, _S), current_stream(File, Mode, _S), close(_S).
%  File = 'a.txt'
%  Mode = write
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)),
    ( stream_property(Stream, input) -> Mode = read ; Mode = write ).

%! compile(:Files) is det.
%  The old name of consult/1.
%
%  ?- compile(loandata).
%  Yes
compile(Files) :- consult(Files).

%! unix(+Command) is semidet.
%  The Quintus way to ask for `argv(Arguments)`, or to `cd(Folder)`. It runs no other programs.
%
%  ?- unix(argv(Arguments)).
%  Arguments = []
unix(Command) :-
    must_be(nonvar, Command),
    (   Command = argv(Arguments)
    ->  current_prolog_flag(argv, Arguments)
    ;   Command = cd(Folder)
    ->  cd(Folder)
    ;   domain_error(unix_command, Command)
    ).
