"""Runs goals: the machine, its interpreter, arithmetic, streams and flags."""
