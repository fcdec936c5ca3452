"""Runs goals: the trampoline, its interpreter, and the state of a session."""
