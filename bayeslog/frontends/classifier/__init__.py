"""The model behind scikit-learn's interface."""
