"""What algorithms share: their settings, a table prepared for learning, distances, and a row to predict."""
