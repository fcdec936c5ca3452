"""bayeslog: a Prolog with Naive Bayes built in."""
