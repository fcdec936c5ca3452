"""Text, JSON and HTML from results."""
