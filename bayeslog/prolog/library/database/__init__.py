"""Clauses and global values."""
