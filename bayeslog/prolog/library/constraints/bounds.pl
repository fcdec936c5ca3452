% An older name for library(clpfd), with older spellings of three connectives.
:- module(bounds, [
    op(760, yfx, #<=>), op(750, xfy, #=>), op(750, yfx, #<=),
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
    op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
    op(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins, in_set]), op(450, xfx, ..)
]).
