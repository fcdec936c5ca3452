"""Atoms, strings and characters."""
