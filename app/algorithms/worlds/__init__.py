"""What the algorithms that learn in a grid world show alike."""
