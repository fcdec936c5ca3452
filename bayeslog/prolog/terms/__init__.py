"""Terms: their types, order, traversal, unification and errors."""
