"""One folder for each algorithm, the catalogue that lists them, and what their scenes have in common."""
