% Grammar rules that take other rules as arguments.

%! sequence(:Element, ?Items)// is nondet.
%  `call(Element, Item)` for each of Items, the longest list first.
%
%  ?- phrase(sequence(xdigit, Weights), `1a`).
%  Weights = [1, 10]
sequence(Element, [Item|Items]) --> call(Element, Item), sequence(Element, Items).
sequence(_, []) --> [].

%! sequence(:Element, :Separator, ?Items)// is nondet.
%! sequence(:Open, :Element, :Separator, :Close, ?Items)// is nondet.
%  Like sequence//2, with Separator between the items. An item must follow each Separator.
%
%  ?- phrase(sequence("[", integer, ",", "]", Numbers), `[1,22]`).
%  Numbers = [1, 22]
sequence(Element, Separator, Items) -->
    (   { Items = [Item|Later] }, call(Element, Item)
    *-> separated_items(Element, Separator, Later)
    ;   { Items = [] }
    ).
sequence(Open, Element, Separator, Close, Items) -->
    Open, sequence(Element, Separator, Items), Close, !.

separated_items(Element, Separator, [Item|Items]) -->
    Separator, !, call(Element, Item), separated_items(Element, Separator, Items).
separated_items(_, _, []) --> [].

%! optional(:Match, :Default)// is nondet.
%  Match if it is there, and otherwise Default.
%
%  ?- phrase(optional(integer(N), {N = 1}), ``).
%  N = 1
optional(Match, Default) --> ( Match -> [] ; Default ).

%! foreach(:Generator, :Element)// is nondet.
%! foreach(:Generator, :Element, :Separator)// is nondet.
%  Element for each solution of Generator, with Separator between them.
%
%  ?- phrase(foreach(between(1, 3, N), [N], [and]), L).
%  L = [1, and, 2, and, 3]
foreach(Generator, Element) --> foreach(Generator, Element, []).
foreach(Generator, Element, Separator) -->
    { for_each_solution(Generator, phrase(Element), Closure, Rows) },
    sequence(Closure, Separator, Rows).

%! call_dcg(:Body, ?Before, ?After) is nondet.
%  As phrase/3, for a grammar rule whose state need not be a list.
%
%  ?- call_dcg((succ, succ), 0, N).
%  N = 2
call_dcg(Qualified, Before, After) :-
    strip_module(Qualified, Module, Body),
    must_be(callable, Body),
    dcg_translate_rule((state --> Body), (state(Start, End) :- Goal)),
    Start-End = Before-After,
    call(Module:Goal).
