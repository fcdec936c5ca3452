% Reading a typed sentence as a list of words.

%! readln(-Words) is det.
%! readln(-Words, -Last) is det.
%! readln(-Words, -Last, ?Stops, ?WordCodes, ?Case) is det.
%  Reads a line as a list of words, numbers and single punctuation marks. `Is it 5?` gives
%  `['Is', it, 5, ?]`, and the end of the input gives `[]`. Stops lists other codes to read up to,
%  and Last is the one that was met, or `end_of_file`. WordCodes may stand in a word beside letters
%  and digits, and Case may be `lowercase`.
%
%  ?- tell('a.txt'), writeln('Is it 5?'), told, see('a.txt'), readln(Words), seen.
%  Words = ['Is', it, 5, ?]
readln(Words) :- readln(Words, _).
readln(Words, Last) :- readln(Words, Last, _, _, _).
readln(Words, Last, Stops, WordCodes, Case) :-
    current_input(Stream),
    ( var(Stops) -> Separators = "\n" ; Separators = Stops ),
    ( var(WordCodes) -> Extra = `_` ; string_codes(WordCodes, Extra) ),
    read_string(Stream, Separators, "", Stop, Typed),
    ( Case == lowercase -> string_lower(Typed, Text) ; Text = Typed ),
    string_codes(Text, Read),
    ( Stop == -1 -> Codes = Read, Met = end_of_file ; append(Read, [Stop], Codes), Met = Stop ),
    words_of_line(Extra, Found, Codes, []),
    Words-Last = Found-Met.

words_of_line(Extra, Words) --> [Code], { code_type(Code, space) }, !, words_of_line(Extra, Words).
words_of_line(Extra, [Word|Words]) -->
    one_word(Extra, Codes), !, { name(Word, Codes) }, words_of_line(Extra, Words).
words_of_line(_, []) --> [].

one_word(_, [Code|Codes]) -->
    digit(Code), !, digits(Whole),
    (   ".", digit(Tenths)
    ->  digits(Rest), { append(Whole, [0'., Tenths|Rest], Codes) }
    ;   { Codes = Whole }
    ).
one_word(Extra, [Code|Codes]) --> word_code(Extra, Code), !, rest_of_word(Extra, Codes).
one_word(_, [Code]) --> [Code].

rest_of_word(Extra, [Code|Codes]) --> word_code(Extra, Code), !, rest_of_word(Extra, Codes).
rest_of_word(_, []) --> [].

word_code(Extra, Code) --> [Code], { code_type(Code, alnum) -> true ; memberchk(Code, Extra) }.
