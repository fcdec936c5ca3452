% Throwing the standard errors.

%! instantiation_error(+Culprit) is det.
%  Throws the error for an argument that should have had a value.
%
%  ?- catch(instantiation_error(_), error(E, _), true).
%  E = instantiation_error
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%! uninstantiation_error(+Culprit) is det.
%  Throws the error for an argument that should have been unbound.
%
%  ?- catch(uninstantiation_error(3), error(E, _), true).
%  E = uninstantiation_error(3)
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%! type_error(+Type, +Culprit) is det.
%  Throws the error for an argument of the wrong type.
%
%  ?- catch(type_error(integer, a), error(E, _), true).
%  E = type_error(integer, a)
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%! domain_error(+Domain, +Culprit) is det.
%  Throws the error for an argument of the right type but with a wrong value.
%
%  ?- catch(domain_error(probability, 2), error(E, _), true).
%  E = domain_error(probability, 2)
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%! existence_error(+Kind, +Culprit) is det.
%! existence_error(+Kind, +Culprit, +Where) is det.
%  Throws the error for something that does not exist.
%
%  ?- catch(existence_error(class, maybe), error(E, _), true).
%  E = existence_error(class, maybe)
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).
existence_error(Kind, Culprit, Where) :-
    throw(error(existence_error(Kind, Culprit, Where), _)).

%! permission_error(+Action, +Kind, +Culprit) is det.
%  Throws the error for an action that is not allowed.
%
%  ?- catch(permission_error(modify, model, loan), error(E, _), true).
%  E = permission_error(modify, model, loan)
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%! representation_error(+Limit) is det.
%  Throws the error for a value past a limit of the program.
%
%  ?- catch(representation_error(max_depth), error(E, _), true).
%  E = representation_error(max_depth)
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%! resource_error(+Resource) is det.
%  Throws the error for something that has run out.
%
%  ?- catch(resource_error(examples), error(E, _), true).
%  E = resource_error(examples)
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%! syntax_error(+Cause) is det.
%  Throws the error for text that cannot be read.
%
%  ?- catch(syntax_error(missing_class), error(E, _), true).
%  E = syntax_error(missing_class)
syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).
