"""The facts format: example/3 terms as a Dataset and back, and the files that hold them."""
