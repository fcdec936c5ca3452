"""Models in which an attribute depends on one other, as well as on the class."""
