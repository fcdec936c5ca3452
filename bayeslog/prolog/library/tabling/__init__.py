"""Tabling: predicates that remember their answers."""
