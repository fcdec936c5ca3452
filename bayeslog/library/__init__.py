"""The predicates that read best in Prolog, loaded one at a time on first use."""
