"""Naive Bayes, with no knowledge of Prolog.

One row at a time, without numpy: `counts`, `estimators`, `normal`, `model`, `explanation`, `flips`.
Whole tables, in numpy: `fitted` learns, `scoring` classifies, and `validation`, `metrics`, `curve`
and `ranking` judge. Both sides use the formulas in `estimators` and `normal`.
"""
