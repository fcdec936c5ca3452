"""The Python API. `bayeslog` itself exports its public names."""
