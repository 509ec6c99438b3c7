"""The built-in layers, a file for each family."""
