"""Watching a program run, port by port."""
