"""The built-in predicates, in Python and in Prolog, with one folder for each help topic."""
