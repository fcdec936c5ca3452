"""The kinds of column. Each is one class, with its one-row and many-row forms side by side."""
