"""Collecting solutions."""
