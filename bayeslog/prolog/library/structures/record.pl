% Terms whose arguments have names.

:- module(record, [op(1150, fx, record)]).

%! record(:Declarations) is det.
%  As a directive, after use_module(library(record)): for `point(x:integer=0, y)`, defines
%  point_x/2, set_x_of_point/3,2, nb_set_x_of_point/2 and the same for y, and default_point/1,
%  is_point/1, make_point/2, point_data/3, set_point_field/3 and set_point_fields/3.
%
%  ?- record(point(x = 0, y = 0)), make_point([y(5)], Point), point_y(Point, Y).
%  Point = point(0, 5)
%  Y = 5
record(Qualified) :-
    strip_module(Qualified, Module, Declarations),
    must_be(compound, Declarations),
    comma_list(Declarations, Each),
    findall(Clause, (member(Declared, Each), record_clause(Declared, Clause)), Clauses),
    % The file may have been loaded before.
    forall(member((Head :- _), Clauses), (most_general_goal(Head, Any), retractall(Module:Any))),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

record_clause(Declared, (Head :- Body)) :-
    Declared =.. [Name|Specs],
    maplist(record_field, Specs, Fields, Types, Defaults),
    same_length(Specs, Values),
    Record =.. [Name|Values],
    (   Default =.. [Name|Defaults],
        whole_record_clause(Name, Default, Types, Record, Parts, Arguments, Body)
    ;   nth1(Place, Fields, Field),
        nth1(Place, Types, Type),
        field_clause(Name, Field, Place, Type, Record, Parts, Arguments, Body)
    ),
    named_goal(Parts, Arguments, Head).

record_field(Spec, Field, Type, Default) :-
    must_be(nonvar, Spec),
    ( Spec = (Typed = Default) -> true ; Typed = Spec ),
    ( Typed = Field:Type -> true ; Field = Typed, Type = any ).

named_goal(Parts, Arguments, Goal) :-
    atomic_list_concat(Parts, '_', Name),
    Goal =.. [Name|Arguments].

whole_record_clause(Name, Default, _, _, [default, Name], [Default], true).
whole_record_clause(Name, _, Types, Record, [is, Name], [Term], Test) :-
    Record =.. [_|Values],
    Test = (nonvar(Term), Term = Record, maplist(system:fits_field, Types, Values)).
whole_record_clause(Name, Default, _, _, [make, Name], [Settings, New], Set) :-
    named_goal([set, Name, fields], [Settings, Default, New], Set).
whole_record_clause(Name, _, _, _, [set, Name, fields], [Settings, Old, New], Body) :-
    named_goal([set, Name, field], [], Set),
    Body = foldl(Set, Settings, Old, New).

fits_field(Type, Value) :- ( var(Value) -> true ; is_of_type(Type, Value) ).

field_clause(Name, Field, Place, _, Record, Parts, Arguments, true) :-
    arg(Place, Record, Value),
    (   Parts = [Name, Field], Arguments = [Record, Value]
    ;   Parts = [Name, data], Arguments = [Field, Record, Value]
    ).
field_clause(Name, Field, Place, Type, Old, Parts, Arguments, must_be(Type, Value)) :-
    Old =.. [_|Values],
    nth1(Place, Values, _, Others),
    nth1(Place, NewValues, Value, Others),
    New =.. [Name|NewValues],
    Setting =.. [Field, Value],
    (   Parts = [set, Field, of, Name], Arguments = [Value, Old, New]
    ;   Parts = [set, Name, field], Arguments = [Setting, Old, New]
    ).
field_clause(Name, Field, Place, Type, _, [Verb, Field, of, Name], [Value, Record], Body) :-
    member(Verb-Setter, [set-setarg, nb_set-nb_setarg]),
    Body = (must_be(Type, Value), call(Setter, Place, Record, Value)).
