% Building goals and taking them apart, from library(prolog_code).

%! comma_list(?Conjunction, ?Goals) is semidet.
%! semicolon_list(?Disjunction, ?Goals) is semidet.
%  True if Goals lists what the commas, or the semicolons, join. Either gives the other.
%
%  ?- comma_list((a, b, c), Goals), semicolon_list(Either, Goals).
%  Goals = [a, b, c]
%  Either = (a;b;c)
comma_list(Conjunction, Goals) :- joined_by(',', Conjunction, Goals).
semicolon_list(Disjunction, Goals) :- joined_by(;, Disjunction, Goals).

joined_by(Operator, Joined, Goals) :-
    (   var(Joined), is_list(Goals)
    ->  reverse(Goals, [Last|Earlier]), foldl(joined_pair(Operator), Earlier, Last, Joined)
    ;   joined_parts(Operator, Joined, Parts, []), Goals = Parts
    ).

joined_pair(Operator, Left, Right, Joined) :- Joined =.. [Operator, Left, Right].

joined_parts(Operator, Joined, Parts, Tail) :-
    (   compound(Joined), joined_pair(Operator, Left, Right, Pair), Joined = Pair
    ->  joined_parts(Operator, Left, Parts, Middle), joined_parts(Operator, Right, Middle, Tail)
    ;   Parts = [Joined|Tail]
    ).

%! mkconj(?First, ?Second, -Both) is det.
%! mkdisj(?First, ?Second, -Either) is det.
%  Joins two goals with a comma, leaving out `true`, or with a semicolon, leaving out `fail`.
%
%  ?- mkconj(true, a, Both), mkdisj(a, b, Either).
%  Both = a
%  Either = (a;b)
mkconj(First, Second, Both) :-
    ( First == true -> Both = Second ; Second == true -> Both = First ; Both = (First, Second) ).
mkdisj(First, Second, Either) :-
    (   ( First == fail ; First == false )
    ->  Either = Second
    ;   ( Second == fail ; Second == false )
    ->  Either = First
    ;   Either = (First ; Second)
    ).

%! pi_head(?Indicator, ?Head) is det.
%  True if Head is a goal of the predicate Name/Arity. Either gives the other.
%
%  ?- pi_head(Indicator, likes(ann, tea)).
%  Indicator = likes/2
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:Plain, Head = Module:Goal, pi_head(Plain, Goal)
    ;   nonvar(Indicator), Indicator = Name//Count
    ->  Arity is Count + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity, functor(Head, Name, Arity)
    ).

%! most_general_goal(+Goal, -General) is det.
%  General is Goal with a new variable for each argument.
%
%  ?- most_general_goal(likes(ann, tea), likes(bob, _)).
%  Yes
most_general_goal(Goal, General) :-
    pi_head(Indicator, Goal),
    pi_head(Indicator, Found),
    General = Found.

%! extend_goal(+Closure, +Arguments, -Goal) is det.
%  Goal is Closure with more Arguments, as call/N would add them.
%
%  ?- extend_goal(likes(ann), [tea], Goal).
%  Goal = likes(ann, tea)
extend_goal(Closure, Arguments, Goal) :-
    (   var(Closure)
    ->  Goal =.. [call, Closure|Arguments]
    ;   Closure = Module:Plain
    ->  Goal = Module:Extended, extend_goal(Plain, Arguments, Extended)
    ;   Closure =.. Given, append(Given, Arguments, All), Goal =.. All
    ).
