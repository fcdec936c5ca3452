"""Reading and writing Prolog text."""
