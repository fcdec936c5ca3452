"""Turns the clauses of a busy predicate into Python functions."""
