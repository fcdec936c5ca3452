% Reading from and writing to lists of codes, from library(codesio) and library(charsio).

%! format_to_codes(+Format, +Arguments, -Codes) is det.
%! format_to_codes(+Format, +Arguments, -Codes, ?Tail) is det.
%! format_to_chars(+Format, +Arguments, -Codes) is det.
%! format_to_chars(+Format, +Arguments, -Codes, ?Tail) is det.
%  Codes spell what format/2 would write. The old names with `chars` give codes too.
%
%  ?- format_to_codes("~w!", [a], Codes).
%  Codes = [97, 33]
format_to_codes(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).
format_to_codes(Format, Arguments, Codes, Tail) :- format(codes(Codes, Tail), Format, Arguments).
format_to_chars(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).
format_to_chars(Format, Arguments, Codes, Tail) :- format(codes(Codes, Tail), Format, Arguments).

%! write_to_codes(?Term, -Codes) is det.
%! write_to_codes(?Term, -Codes, ?Tail) is det.
%! write_to_chars(?Term, -Codes) is det.
%! write_to_chars(?Term, -Codes, ?Tail) is det.
%! write_term_to_codes(?Term, -Codes, +Options) is det.
%! atom_to_chars(+Atom, -Codes) is det.
%! number_to_chars(+Number, -Codes) is det.
%  Codes spell what write/1 or write_term/2 would write.
%
%  ?- write_to_codes(1 + 2, Codes).
%  Codes = [49, 43, 50]
write_to_codes(Term, Codes) :- format(codes(Codes), "~w", [Term]).
write_to_codes(Term, Codes, Tail) :- format(codes(Codes, Tail), "~w", [Term]).
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_to_chars(Term, Codes, Tail) :- write_to_codes(Term, Codes, Tail).
write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), "~W", [Term, Options]).
atom_to_chars(Atom, Codes) :- atom_codes(Atom, Codes).
number_to_chars(Number, Codes) :- number_codes(Number, Codes).

%! with_output_to_codes(:Goal, -Codes) is semidet.
%! with_output_to_codes(:Goal, -Codes, ?Tail) is semidet.
%! with_output_to_chars(:Goal, -Codes) is semidet.
%! with_output_to_chars(:Goal, -Codes, ?Tail) is semidet.
%  Runs Goal once. Codes spell what it writes.
%
%  ?- with_output_to_codes(write(a), Codes).
%  Codes = [97]
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_codes(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_chars(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).

%! read_from_codes(+Codes, -Term) is semidet.
%! read_from_chars(+Codes, -Term) is semidet.
%! read_term_from_codes(+Codes, -Term, +Options) is semidet.
%! read_term_from_chars(+Codes, -Term, +Options) is semidet.
%  Reads Term from its text, with the options of read_term/2.
%
%  ?- read_from_codes(`age(sam, 20)`, Term).
%  Term = age(sam, 20)
read_from_codes(Codes, Term) :- read_term_from_codes(Codes, Term, []).
read_from_chars(Codes, Term) :- read_term_from_codes(Codes, Term, []).
read_term_from_codes(Codes, Term, Options) :-
    text_to_string(Codes, Text),
    read_term_from_atom(Text, Term, Options).
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).

%! open_codes_stream(+Codes, -Stream) is det.
%! open_chars_stream(+Codes, -Stream) is det.
%  The old names of open_string/2.
%
%  ?- open_codes_stream(`hi`, _S), get_char(_S, Char).
%  Char = h
open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).
open_chars_stream(Codes, Stream) :- open_string(Codes, Stream).

%! swritef(-String, +Format) is det.
%! swritef(-String, +Format, +Arguments) is det.
%  String is what writef/2 would write.
%
%  ?- swritef(String, '%w rows', [12]).
%  String = "12 rows"
swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

%! write_length(?Term, -Length, +Options) is semidet.
%  Length is how many characters write_term/2 would write. It fails past the option max_length(N).
%
%  ?- write_length('A b', Length, [quoted(true)]).
%  Length = 5
write_length(Term, Length, Options) :-
    select_option(max_length(Most), Options, WriteOptions, inf),
    format(string(Text), "~W", [Term, WriteOptions]),
    string_length(Text, Length),
    Length =< Most.

%! stream_to_lazy_list(+Stream, -Codes) is det.
%  Codes are all that is left in Stream. They are read at once.
%
%  ?- open_string("hi", _S), stream_to_lazy_list(_S, Codes).
%  Codes = [104, 105]
stream_to_lazy_list(Stream, Codes) :- read_stream_to_codes(Stream, Codes).
