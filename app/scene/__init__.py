"""What a step shows: words, arithmetic and figures. Nothing here knows any algorithm."""
