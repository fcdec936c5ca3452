"""Data sets, and reading them from files. Knows no Prolog."""
