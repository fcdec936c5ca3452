"""Lists, sorting and lambdas."""
