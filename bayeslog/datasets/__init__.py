"""Data sets by file or name: example/3 facts and tables, each as the other."""
