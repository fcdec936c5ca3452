"""Arithmetic and random numbers."""
