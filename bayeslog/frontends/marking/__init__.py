"""Marks programs against a handout, each in a process and a scratch folder of its own."""
