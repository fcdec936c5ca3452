"""Where Prolog and learning meet: example/3, its predicates and the facts format."""
