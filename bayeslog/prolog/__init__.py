"""A complete Prolog, which knows nothing of Naive Bayes."""
