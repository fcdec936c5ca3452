"""The predicates written in Python, one file per topic."""
