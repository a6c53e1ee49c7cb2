"""A trace: a tree of steps whose top level is recorded and whose details open on demand."""
