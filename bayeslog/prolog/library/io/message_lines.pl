% Messages as lists of pieces.

%! print_message_lines(+Stream, +Prefix, +Pieces) is det.
%  Writes Pieces, which are `Format-Arguments`, text or `nl`, with Prefix before each line.
%
%  ?- print_message_lines(user_output, '> ', ['~w rows'-[12], nl, done]).
%  > 12 rows
%  > done
print_message_lines(Stream, Prefix, Pieces) :-
    must_be(list, Pieces),
    ( Prefix = kind(_) -> Start = '% ' ; Start = Prefix ),
    ( Pieces = [at_same_line|_] -> true ; format(Stream, Start, []) ),
    maplist(message_piece(Stream, Start), Pieces),
    ( last(Pieces, flush) -> flush_output(Stream) ; nl(Stream) ).

message_piece(Stream, Start, Piece) :-
    (   Piece == nl
    ->  nl(Stream), format(Stream, Start, [])
    ;   ( Piece == flush ; Piece == at_same_line )
    ->  true
    ;   ( Piece = Format-Arguments ; Piece = ansi(_, Format, Arguments) )
    ->  format(Stream, Format, Arguments)
    ;   format(Stream, Piece, [])
    ).

%! tty_clear is det.
%  Clears the screen, if the output goes to one.
%
%  ?- tty_clear.
%  Yes
tty_clear :- ( stream_property(user_output, tty(true)) -> write(user_output, '\e[H\e[2J') ; true ).
