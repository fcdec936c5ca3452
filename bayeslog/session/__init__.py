"""A query in, answers out: for the front ends, and as the Python API."""
