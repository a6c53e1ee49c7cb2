"""Steps, runs and papers as files: pictures, slides, scripts and documents."""
