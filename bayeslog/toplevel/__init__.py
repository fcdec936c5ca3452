"""A query in, answer events out."""
