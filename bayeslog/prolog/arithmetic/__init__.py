"""Evaluating arithmetic."""
