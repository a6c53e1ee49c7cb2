"""Tables: their columns, the files they are read from, and the built-in ones."""
