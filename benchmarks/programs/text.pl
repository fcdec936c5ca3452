% Atom and string work: make 1,500 words, join and split them, and find the commonest ending.
syllable(0, ba). syllable(1, ke). syllable(2, li). syllable(3, mo).
syllable(4, nu). syllable(5, ra). syllable(6, so).

word(I, Word) :-
    A is I mod 7, B is I//7 mod 7, C is I*I mod 7,
    syllable(A, X), syllable(B, Y), syllable(C, Z),
    atom_concat(X, Y, Stem), atom_concat(Stem, Z, Plain),
    ( I mod 5 =:= 0 -> upcase_atom(Plain, Word) ; Word = Plain ).

ending(Text, Ending) :-
    string_lower(Text, Lower), string_chars(Lower, Chars), reverse(Chars, Backwards),
    atom_chars(Reversed, Backwards), sub_atom(Reversed, 0, 3, _, Front),
    atom_length(Reversed, N), format(atom(Ending), "~a_~d", [Front, N]).

answer(Best) :-
    numlist(1, 1500, Is), maplist(word, Is, Words), atomic_list_concat(Words, ' ', Line),
    split_string(Line, " ", "", Texts), maplist(ending, Texts, Endings),
    msort(Endings, Sorted), clumped(Sorted, Counts), sort(2, @>=, Counts, [Best|_]).

bench :- answer(A), A == eka_6-122.
