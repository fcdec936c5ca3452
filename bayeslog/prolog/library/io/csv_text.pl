% Comma-separated rows, one at a time or in a grammar rule. They build on csv_files.py.

%! csv(?Rows)// is semidet.
%! csv(?Rows, +Options)// is semidet.
%  All the remaining codes, as the Rows of csv_read_file/3. Given Rows, it makes the codes.
%
%  ?- phrase(csv(Rows), `a,1\nb,2`).
%  Rows = [row(a, 1), row(b, 2)]
csv(Rows) --> csv(Rows, []).
csv(Rows, Options, Codes, Rest) :-
    (   var(Codes)
    ->  with_output_to(codes(Codes, Rest), csv_write_stream(current_output, Rows, Options))
    ;   csv_rows_in(Codes, Options, Rows), Rest = []
    ).

csv_rows_in(Text, Options, Rows) :-
    setup_call_cleanup(
        open_string(Text, Stream), csv_read_stream(Stream, Rows, Options), close(Stream)
    ).

%! csv_options(-Prepared, +Options) is det.
%! csv_read_row(+Stream, -Row, +Prepared) is det.
%  Reads the next Row of Stream, or `end_of_file`. The Options are those of csv_read_file/3.
%
%  ?- open_string("a,1\nb,2", _S), csv_options(_Options, []), csv_read_row(_S, Row, _Options).
%  Row = row(a, 1)
csv_options(Options, Options).
csv_read_row(Stream, Row, Options) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   csv_record(Stream, [], Codes),
        csv_rows_in(Codes, Options, Rows),
        ( Rows = [First] -> Row = First ; csv_read_row(Stream, Row, Options) )
    ).

% A record goes on to the next line while a quote is open.
csv_record(Stream, SoFar, Codes) :-
    read_line_to_codes(Stream, Line, []),
    append(SoFar, Line, Longer),
    include(==(0'"), Longer, Quotes),
    length(Quotes, Count),
    (   Count mod 2 =:= 1, Line \== []
    ->  csv_record(Stream, Longer, Codes)
    ;   Codes = Longer
    ).
