% PlayTennis: Tom Mitchell's 14 days (Machine Learning, 1997), after J. R. Quinlan.
%table: attribute(outlook, 'Outlook', [sunny, overcast, rain]).
%table: attribute(temperature, 'Temperature', [hot, mild, cool]).
%table: attribute(humidity, 'Humidity', [high, normal]).
%table: attribute(wind, 'Wind', [weak, strong]).
%table: class('Play_Tennis', [no, yes]).
:- dynamic(example/3).
example(1, no, [outlook=sunny, temperature=hot, humidity=high, wind=weak]).
example(2, no, [outlook=sunny, temperature=hot, humidity=high, wind=strong]).
example(3, yes, [outlook=overcast, temperature=hot, humidity=high, wind=weak]).
example(4, yes, [outlook=rain, temperature=mild, humidity=high, wind=weak]).
example(5, yes, [outlook=rain, temperature=cool, humidity=normal, wind=weak]).
example(6, no, [outlook=rain, temperature=cool, humidity=normal, wind=strong]).
example(7, yes, [outlook=overcast, temperature=cool, humidity=normal, wind=strong]).
example(8, no, [outlook=sunny, temperature=mild, humidity=high, wind=weak]).
example(9, yes, [outlook=sunny, temperature=cool, humidity=normal, wind=weak]).
example(10, yes, [outlook=rain, temperature=mild, humidity=normal, wind=weak]).
example(11, yes, [outlook=sunny, temperature=mild, humidity=normal, wind=strong]).
example(12, yes, [outlook=overcast, temperature=mild, humidity=high, wind=strong]).
example(13, yes, [outlook=overcast, temperature=hot, humidity=normal, wind=weak]).
example(14, no, [outlook=rain, temperature=mild, humidity=high, wind=strong]).
