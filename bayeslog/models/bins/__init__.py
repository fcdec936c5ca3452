"""Numbers as categories: where to cut a column, and a model that learns its cuts."""
