"""The ways in: commands, the prompt, transcripts, notebooks and scikit-learn's interface."""
