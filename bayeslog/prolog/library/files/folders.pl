% Copying files, and walking through folders.

%! copy_file(+From, +To) is det.
%  Copies a file. If To is a folder, the copy goes inside it.
%
%  ?- tell('a.txt'), write(hi), told, copy_file('a.txt', 'b.txt'), size_file('b.txt', N).
%  N = 2
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name), directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    setup_call_cleanup(
        open(From, read, In, [type(binary)]),
        setup_call_cleanup(
            open(Target, write, Out, [type(binary)]), copy_stream_data(In, Out), close(Out)
        ),
        close(In)
    ).

%! make_directory_path(+Folder) is det.
%  Makes Folder and the folders above it, as far as they are missing.
%
%  ?- make_directory_path('results/fold1'), exists_directory(results).
%  Yes
make_directory_path(Folder) :-
    (   exists_directory(Folder)
    ->  true
    ;   file_directory_name(Folder, Above),
        ( Above == Folder -> true ; make_directory_path(Above) ),
        make_directory(Folder)
    ).

%! directory_member(+Folder, -Path, +Options) is nondet.
%  True for each Path in Folder. The options are recursive(true), extensions(List), matches(Pattern)
%  and hidden(false).
%
%  ?- make_directory(data), tell('data/a.csv'), told, directory_member(data, Path, []).
%  Path = 'data/a.csv'
directory_member(Folder, Path, Options) :-
    directory_files(Folder, [_, _|Names]),
    member(Name, Names),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    directory_file_path(Folder, Name, Here),
    (   is_wanted_file(Name, Options), Path = Here
    ;   option(recursive(true), Options),
        exists_directory(Here),
        directory_member(Here, Path, Options)
    ).

is_wanted_file(Name, Options) :-
    (   option(extensions(Extensions), Options)
    ->  file_name_extension(_, Extension, Name), memberchk(Extension, Extensions)
    ;   true
    ),
    ( option(matches(Pattern), Options) -> wildcard_match(Pattern, Name) ; true ).

%! same_file(+File, +Other) is semidet.
%  True if both names lead to the same full path.
%
%  ?- same_file('a.pl', './a.pl').
%  Yes
same_file(File, Other) :- absolute_file_name(File, Path), absolute_file_name(Other, Path).

%! chdir(+Folder) is det.
%  The old name of cd/1.
%
%  ?- chdir('.').
%  Yes
chdir(Folder) :- cd(Folder).
