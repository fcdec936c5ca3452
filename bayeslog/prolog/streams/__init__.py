"""Streams of text and bytes."""
