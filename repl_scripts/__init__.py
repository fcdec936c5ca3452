"""The transcripts that ship with bayeslog."""
