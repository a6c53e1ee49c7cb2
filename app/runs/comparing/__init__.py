"""Several runs, or several steps of one, played as one."""
