"""Questions, practice problems and lessons, all made from runs."""
