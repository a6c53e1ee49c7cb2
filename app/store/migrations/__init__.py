"""Alembic migrations, one for each storage format."""
