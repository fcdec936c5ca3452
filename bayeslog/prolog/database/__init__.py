"""Predicates, their clauses and indexes, and the logical update view."""
