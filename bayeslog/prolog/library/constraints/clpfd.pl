% The operators of library(clpfd), and what can be asked of a domain.
:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
    op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
    op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins, in_set]), op(450, xfx, ..)
]).

%! fdset_member(?Integer, +Domain) is nondet.
%! fdset_size(+Domain, -Size) is det.
%! fdset_min(+Domain, -Least) is semidet.
%! fdset_max(+Domain, -Greatest) is semidet.
%  The members of a Domain from fd_set/2, their number, and its bounds.
%
%  ?- use_module(library(clpfd)).
%  Yes
%  ?- fdset_size(1..3 \/ 7, Size), fdset_max(1..3 \/ 7, Greatest).
%  Size = 4
%  Greatest = 7
fdset_member(Integer, Domain) :- Integer in Domain, indomain(Integer).
fdset_size(Domain, Size) :- ( X in Domain -> fd_size(X, Size) ; Size = 0 ).
fdset_min(Domain, Least) :- X in Domain, fd_inf(X, Least).
fdset_max(Domain, Greatest) :- X in Domain, fd_sup(X, Greatest).
