% Lists of options, each written Name(Value) or Name=Value.

%! option(?Option, +Options) is semidet.
%! option(?Option, +Options, +Default) is semidet.
%  Unifies Option, written Name(Value), with the first of that name in Options. If there is none,
%  Value is Default.
%
%  ?- option(depth(D), [depth(3)]), option(k(K), [depth(3)], 5).
%  D = 3
%  K = 5
option(Option, Options) :- select_option(Option, Options, _).
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

%! select_option(?Option, +Options, -Rest) is semidet.
%! select_option(?Option, +Options, -Rest, +Default) is semidet.
%  Like option/2 and option/3. Rest has the other options.
%
%  ?- select_option(k(K), [depth(3), k=1], Rest).
%  K = 1
%  Rest = [depth(3)]
select_option(Option, Options, Rest) :-
    take_option(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.
select_option(Option, Options, Rest, Default) :-
    (   take_option(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

take_option(Option, Options, Found, Rest) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   selectchk(Found, Options, Rest)
    ->  true
    ;   Found =.. [Name, Value],
        selectchk(Name=Value, Options, Rest)
    ).

%! merge_options(+New, +Old, -Merged) is det.
%  Merged has the New options, and the Old ones of other names.
%
%  ?- merge_options([k(1)], [depth=3, k(5)], Options).
%  Options = [depth(3), k(1)]
merge_options(New, Old, Merged) :-
    append(New, Old, All),
    maplist(named_option, All, Pairs),
    ( ( New == [] ; Old == [] ) -> Kept = Pairs ; sort(1, @<, Pairs, Kept) ),
    pairs_values(Kept, Merged).

named_option(Given, Name-Option) :-
    must_be(nonvar, Given),
    ( Given = (Name=Value) -> Option =.. [Name, Value] ; Option = Given, functor(Option, Name, _) ).
