"""The file formats: each read into a grid of columns, and some written."""
