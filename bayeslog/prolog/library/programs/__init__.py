"""Help, loading and tracing."""
