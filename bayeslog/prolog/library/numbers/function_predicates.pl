% Arithmetic functions as the predicates that older programs call.

%! sqrt(+X, -Root) is det.
%! log(+X, -Logarithm) is det.
%! log10(+X, -Logarithm) is det.
%! pow(+X, +Y, -Power) is det.
%  The last argument is the value of the function of that name, or of `X ** Y`.
%
%  ?- sqrt(9, Root), log10(100, Logarithm), pow(2, 3, Power).
%  Root = 3.0
%  Logarithm = 2.0
%  Power = 8
sqrt(X, Root) :- Root is sqrt(X).
log(X, Logarithm) :- Logarithm is log(X).
log10(X, Logarithm) :- Logarithm is log10(X).
pow(X, Y, Power) :- Power is X ** Y.

%! sin(+Angle, -X) is det.
%! cos(+Angle, -X) is det.
%! tan(+Angle, -X) is det.
%! asin(+X, -Angle) is det.
%! acos(+X, -Angle) is det.
%! atan(+X, -Angle) is det.
%! atan2(+Y, +X, -Angle) is det.
%  The last argument is the value of the function of that name. Angles are in radians.
%
%  ?- cos(0, X).
%  X = 1.0
sin(Angle, X) :- X is sin(Angle).
cos(Angle, X) :- X is cos(Angle).
tan(Angle, X) :- X is tan(Angle).
asin(X, Angle) :- Angle is asin(X).
acos(X, Angle) :- Angle is acos(X).
atan(X, Angle) :- Angle is atan(X).
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%! floor(+X, -Integer) is det.
%! ceiling(+X, -Integer) is det.
%! round(+X, -Integer) is det.
%! sign(+X, -Sign) is det.
%  The last argument is the value of the function of that name.
%
%  ?- round(2.5, N), sign(-4, Sign).
%  N = 3
%  Sign = -1
floor(X, Integer) :- Integer is floor(X).
ceiling(X, Integer) :- Integer is ceiling(X).
round(X, Integer) :- Integer is round(X).
sign(X, Sign) :- Sign is sign(X).
