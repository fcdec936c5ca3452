"""What is guessed about a delimited file or a sheet."""
