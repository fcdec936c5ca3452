"""Clauses, their indexes and the logical update view."""
