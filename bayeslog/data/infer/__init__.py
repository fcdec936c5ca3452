"""Every guess about a table, each a plain rule that docs/data-files.md states."""
