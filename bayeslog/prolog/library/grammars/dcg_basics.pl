% Grammar rules for the everyday parts of a text, given as a list of codes.

%! string(?Codes)// is nondet.
%  Any codes: none at first, and one more at each backtracking.
%
%  ?- phrase((string(_Codes), "=", remainder(_)), `k=v=w`), atom_codes(Key, _Codes).
%  Key = k
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Stops, -Codes)// is det.
%  As many codes as come before any of Stops, a string or a list of codes.
%
%  ?- phrase(string_without(",", _Codes), `ab,c`, _), atom_codes(Field, _Codes).
%  Field = ab
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, StopCodes) ; StopCodes = Stops },
    codes_before(StopCodes, Codes).

codes_before(Stops, [Code|Codes]) -->
    [Code], { \+ memberchk(Code, Stops) }, !, codes_before(Stops, Codes).
codes_before(_, []) --> [].

%! remainder(?Codes)// is det.
%  All that is left of the input.
%
%  ?- phrase(([a], remainder(Rest)), [a, b, c]).
%  Rest = [b, c]
remainder(Codes, Codes, []).

%! eos// is semidet.
%  The end of the input.
%
%  ?- phrase(eos, `a`, _).
%  No
eos([], []).

%! eol// is semidet.
%  The end of a line or of the input.
%
%  ?- phrase(("a", eol, "b", eol), `a\nb`).
%  Yes
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%! blank// is semidet.
%! blanks// is det.
%  One white-space character, or as many as there are. Line ends count.
%
%  ?- phrase((blanks, integer(N)), ` \n 7`).
%  N = 7
blank --> known_code(_, space).
blanks --> ( blank -> blanks ; [] ).

known_code(Code, Type) --> [Code], { nonvar(Code), code_type(Code, Type) }.

%! white// is semidet.
%! whites// is det.
%  One space or tab, or as many as there are.
%
%  ?- phrase(whites, ` \n`).
%  No
white --> known_code(_, white).
whites --> ( white -> whites ; [] ).

%! blanks_to_nl// is semidet.
%  White space up to and including the end of the line, or to the end of the input.
%
%  ?- phrase((blanks_to_nl, "a"), `  \na`).
%  Yes
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%! nonblank(?Code)// is semidet.
%! nonblanks(?Codes)// is det.
%  One visible character, or as many as there are.
%
%  ?- phrase(nonblanks(_Codes), `two words`, _), atom_codes(Word, _Codes).
%  Word = two
nonblank(Code) --> [Code], { code_type(Code, graph) }.
nonblanks([Code|Codes]) --> nonblank(Code), !, nonblanks(Codes).
nonblanks([]) --> [].

%! alpha_to_lower(?Lower)// is semidet.
%  A letter of either case, whose lower-case code is Lower.
%
%  ?- phrase(alpha_to_lower(_Code), `Q`), char_code(Char, _Code).
%  Char = q
alpha_to_lower(Lower) -->
    [Code],
    {   nonvar(Code), code_type(Code, upper(Small))
    ->  Lower = Small
    ;   Lower = Code,
        code_type(Code, lower)
    }.

%! digit(?Code)// is semidet.
%! digits(?Codes)// is det.
%  One decimal digit, or as many as there are.
%
%  ?- phrase(digits(Codes), `12a`, _).
%  Codes = [49, 50]
digit(Code) --> [Code], { code_type(Code, digit) }.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%! integer(?Integer)// is semidet.
%  Digits with an optional sign. If Integer is given, its text.
%
%  ?- phrase(integer(N), `-12`).
%  N = -12
integer(Integer) -->
    (   { var(Integer) }
    ->  signed_digits(Codes), { number_codes(Integer, Codes) }
    ;   { must_be(integer, Integer) }, atom(Integer)
    ).

signed_digits(Codes) -->
    ( "-" -> { Codes = [0'-, First|Rest] } ; ( "+" -> [] ; [] ), { Codes = [First|Rest] } ),
    digit(First),
    digits(Rest).

%! number(?Number)// is semidet.
%  An integer, with an optional fraction and exponent. If Number is given, its text.
%
%  ?- phrase(number(N), `1.5e3`).
%  N = 1500.0
number(Number) -->
    (   { var(Number) }
    ->  signed_digits(Whole),
        fraction_codes(Fraction),
        exponent_codes(Exponent),
        { append([Whole, Fraction, Exponent], Codes), number_codes(Number, Codes) }
    ;   { must_be(number, Number) }, atom(Number)
    ).

fraction_codes(Codes) -->
    ( ".", digit(First) -> digits(Rest), { Codes = [0'., First|Rest] } ; { Codes = [] } ).

exponent_codes(Codes) -->
    ( ( "e" ; "E" ) -> signed_digits(Power), { Codes = [0'e|Power] } ; { Codes = [] } ).

%! float(?Float)// is semidet.
%  Like number//1, for a number with a fraction or an exponent.
%
%  ?- phrase(float(X), `2.5`).
%  X = 2.5
float(Float) --> number(Float), { float(Float) }.

%! xdigit(?Weight)// is semidet.
%! xdigits(?Weights)// is det.
%  One hexadecimal digit, or as many as there are, each as its value from 0 to 15.
%
%  ?- phrase(xdigits(Weights), `1F`).
%  Weights = [1, 15]
xdigit(Weight) -->
    [Code],
    {   var(Code), integer(Weight)
    ->  nth0(Weight, `0123456789abcdef`, Code)
    ;   code_type(Code, xdigit(Weight))
    }.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)// is semidet.
%  Hexadecimal digits with an optional sign. If Integer is given, its text.
%
%  ?- phrase(xinteger(N), `ff`).
%  N = 255
xinteger(Integer) -->
    (   { var(Integer) }
    ->  ( "-" -> { Sign = -1 } ; ( "+" -> [] ; [] ), { Sign = 1 } ),
        xdigit(First),
        xdigits(Rest),
        { foldl(shift_in_xdigit, Rest, First, Size), Integer is Sign * Size }
    ;   { format(codes(Codes), "~16r", [Integer]) }, string(Codes)
    ).

shift_in_xdigit(Weight, Before, After) :- After is 16 * Before + Weight.

%! atom(+Term)// is semidet.
%  The text that write/1 gives for Term.
%
%  ?- phrase((atom(x), atom(1)), _Codes), atom_codes(Name, _Codes).
%  Name = x1
atom(Term) --> { must_be(nonvar, Term), format(codes(Codes), "~w", [Term]) }, string(Codes).

%! prolog_var_name(-Name)// is semidet.
%  The name of a Prolog variable, as an atom.
%
%  ?- phrase(prolog_var_name(Name), `Item_1 = a`, _).
%  Name = 'Item_1'
prolog_var_name(Name) -->
    ( "_" -> { First = 0'_ } ; known_code(First, upper) ),
    name_codes(Rest),
    { atom_codes(Name, [First|Rest]) }.

name_codes([Code|Codes]) --> known_code(Code, csym), !, name_codes(Codes).
name_codes([]) --> [].
