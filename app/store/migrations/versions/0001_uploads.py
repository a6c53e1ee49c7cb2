"""Format 1: uploaded files, and versions of them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "uploads",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source", sa.String(32), nullable=False),
        sa.Column("family", sa.String(32), nullable=False, index=True),
        sa.Column("parent", sa.String(32)),
        sa.Column("reading", sa.JSON),
        sa.Column("edits", sa.JSON, nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False, index=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("content", sa.LargeBinary),
    )
