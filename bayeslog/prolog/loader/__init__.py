"""Loads programs: consult, paths, grammar rules and the library."""
