% The older tests on character codes, from library(ctypes).

%! is_alnum(?Code) is nondet.
%! is_alpha(?Code) is nondet.
%! is_ascii(?Code) is nondet.
%! is_cntrl(?Code) is nondet.
%! is_csym(?Code) is nondet.
%! is_csymf(?Code) is nondet.
%! is_digit(?Code) is nondet.
%! is_graph(?Code) is nondet.
%! is_lower(?Code) is nondet.
%! is_newline(?Code) is nondet.
%! is_period(?Code) is nondet.
%! is_print(?Code) is nondet.
%! is_punct(?Code) is nondet.
%! is_quote(?Code) is nondet.
%! is_space(?Code) is nondet.
%! is_upper(?Code) is nondet.
%! is_white(?Code) is nondet.
%! is_endfile(?Code) is nondet.
%! is_endline(?Code) is nondet.
%  As code_type/2, for the type in the name.
%
%  ?- is_digit(0'7), is_upper('Q').
%  Yes
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_digit(Code) :- code_type(Code, digit).
is_graph(Code) :- code_type(Code, graph).
is_lower(Code) :- code_type(Code, lower).
is_newline(Code) :- code_type(Code, newline).
is_period(Code) :- code_type(Code, period).
is_print(Code) :- code_type(Code, print).
is_punct(Code) :- code_type(Code, punct).
is_quote(Code) :- code_type(Code, quote).
is_space(Code) :- code_type(Code, space).
is_upper(Code) :- code_type(Code, upper).
is_white(Code) :- code_type(Code, white).
is_endfile(Code) :- code_type(Code, end_of_file).
is_endline(Code) :- code_type(Code, end_of_line).

%! is_digit(?Code, +Base, ?Weight) is nondet.
%  True if Code is the digit for Weight in a Base up to 16.
%
%  ?- is_digit(0'f, 16, Weight).
%  Weight = 15
is_digit(Code, Base, Weight) :-
    (   var(Code), integer(Weight)
    ->  nth0(Weight, `0123456789abcdef`, Code)
    ;   code_type(Code, xdigit(Weight))
    ),
    Weight < Base.

%! is_paren(?Open, ?Close) is nondet.
%  True if these are the codes of a pair of brackets.
%
%  ?- is_paren(0'(, Close).
%  Close = 41
is_paren(Open, Close) :- code_type(Open, paren(Close)).

%! to_lower(?Code, ?Lower) is semidet.
%! to_upper(?Code, ?Upper) is semidet.
%  Gives the code of a character in small letters, or in capitals.
%
%  ?- to_lower(0'A, Code), char_code(Char, Code).
%  Code = 97
%  Char = a
to_lower(Code, Lower) :- code_type(Code, to_upper(Lower)).
to_upper(Code, Upper) :- code_type(Code, to_lower(Upper)).

%! upper_lower(?Upper, ?Lower) is nondet.
%  True if these are the codes of a capital and of its small letter.
%
%  ?- upper_lower(Upper, 0'a).
%  Upper = 65
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).
