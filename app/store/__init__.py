"""Uploaded tables, kept in SQL."""
