"""Constraints over the integers: library(clpfd)."""

# Names such as sum/3 and label/1 mean nothing until a program imports one of these libraries.
IMPORTED_AS = ("clpfd", "bounds")
