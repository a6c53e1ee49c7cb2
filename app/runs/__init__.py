"""A run, resolved to its table and its trace."""
