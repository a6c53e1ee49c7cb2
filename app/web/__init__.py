"""FastAPI: pages, the JSON API, errors and headers. Thin, with no arithmetic."""
