"""Sets, maps, heaps and graphs."""
