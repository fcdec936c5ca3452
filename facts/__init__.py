"""The data sets that ship with bayeslog."""
