% Sending a message to whichever parts of a program listen for it.

%! listen(?Message, :Goal) is det.
%! listen(+Listener, ?Message, :Goal) is det.
%  From now on, Goal runs for each broadcast term that unifies with Message. Listener is a name to
%  give to unlisten/1, and is otherwise the module.
%
%  ?- listen(tick(_N), writeln(_N)), broadcast(tick(1)).
%  1
listen(Message, Goal) :- strip_module(Goal, Module, _), listen(Module, Message, Goal).
listen(Listener, Message, Qualified) :-
    strip_module(Qualified, Module, Goal),
    (   \+ \+ listening(Listener, Message, Module:Goal)
    ->  true
    ;   recorda('$listener', listens(Listener, Message, Module:Goal))
    ).

%! listening(?Listener, ?Message, ?Goal) is nondet.
%  True for each call of listen/3 that still holds, the latest first.
%
%  ?- listen(clock, tick, true), listening(Listener, tick, _).
%  Listener = clock
listening(Listener, Message, Goal) :- recorded('$listener', listens(Listener, Message, Goal)).

%! unlisten(?Listener) is det.
%! unlisten(?Listener, ?Message) is det.
%! unlisten(?Listener, ?Message, :Goal) is det.
%  Takes back each call of listen/3 that fits.
%
%  ?- listen(clock, tick, true), unlisten(clock), listening(_, tick, _).
%  No
unlisten(Listener) :- stop_listening(Listener, _, _).
unlisten(Listener, Message) :- stop_listening(Listener, Message, _).
unlisten(Listener, Message, Qualified) :-
    strip_module(Qualified, Module, Goal),
    stop_listening(Listener, Message, Module:Goal).

stop_listening(Listener, Message, Goal) :-
    forall(recorded('$listener', listens(Listener, Message, Goal), Reference), erase(Reference)).

%! broadcast(+Message) is det.
%  Runs the goal of everyone who listens for Message, to its last solution.
%
%  ?- broadcast(unheard).
%  Yes
broadcast(Message) :- forall(broadcast_request(Message), true).

%! broadcast_request(?Message) is nondet.
%  True for each solution of each goal that listens for Message.
%
%  ?- listen(age(_X), _X = 20), broadcast_request(age(Age)).
%  Age = 20
broadcast_request(Message) :- listening(_, Message, Goal), call(Goal).
