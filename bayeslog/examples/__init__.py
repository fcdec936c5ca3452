"""Keeps Naive Bayes counts in step with example/3."""
