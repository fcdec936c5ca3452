"""Naive Bayes: counts, estimators, explanations and validation. Knows no Prolog."""
