"""Streams and files."""
