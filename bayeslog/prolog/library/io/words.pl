% Reading a typed sentence as a list of words.

%! readln(-Words) is det.
%  Reads a line as a list of words, numbers and single punctuation marks. `Is it 5?` gives
%  `['Is', it, 5, ?]`, and the end of the input gives `[]`.
%
%  ?- tell('a.txt'), writeln('Is it 5?'), told, see('a.txt'), readln(Words), seen.
%  Words = ['Is', it, 5, ?]
readln(Words) :-
    current_input(Stream),
    read_line_to_codes(Stream, Codes),
    ( is_list(Codes) -> words_of_line(Found, Codes, []) ; Found = [] ),
    Words = Found.

words_of_line(Words) --> [Code], { code_type(Code, space) }, !, words_of_line(Words).
words_of_line([Word|Words]) --> one_word(Codes), !, { name(Word, Codes) }, words_of_line(Words).
words_of_line([]) --> [].

one_word([Code|Codes]) -->
    digit(Code), !, digits(Whole),
    (   ".", digit(Tenths)
    ->  digits(Rest), { append(Whole, [0'., Tenths|Rest], Codes) }
    ;   { Codes = Whole }
    ).
one_word([Code|Codes]) --> [Code], { code_type(Code, csym) }, !, rest_of_word(Codes).
one_word([Code]) --> [Code].

rest_of_word([Code|Codes]) --> [Code], { code_type(Code, csym) }, !, rest_of_word(Codes).
rest_of_word([]) --> [].
