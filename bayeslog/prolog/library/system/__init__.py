"""Flags, time and the rest."""
