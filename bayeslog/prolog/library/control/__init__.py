"""Control and errors."""
