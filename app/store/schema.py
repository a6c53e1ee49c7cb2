"""The tables of the current storage format. The migrations create them."""

import sqlalchemy as sa

METADATA = sa.MetaData()

VERSIONS = sa.Table(
    "versions",
    METADATA,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("family", sa.String(32), nullable=False, index=True),
    sa.Column("lineage", sa.String(32), nullable=False, index=True),
    sa.Column("parent", sa.String(32), index=True),
    sa.Column("token_hash", sa.String(64), nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("selected_at", sa.DateTime(timezone=True), nullable=False),  # creation, or the last Undo back to it
    sa.Column("is_undone", sa.Boolean, nullable=False),  # Undo left the family from this version
    sa.Column("row_count", sa.Integer, nullable=False),
    sa.Column("column_count", sa.Integer, nullable=False),
    sa.Column("size", sa.Integer, nullable=False, index=True),  # bytes counted towards the limit, besides its blocks
    sa.Column("file_size", sa.Integer),
    sa.Column("reading", sa.JSON),
    sa.Column("notes", sa.JSON, nullable=False),
    sa.Column("questions", sa.JSON, nullable=False),
    sa.Column("history", sa.JSON, nullable=False),
    sa.Column("table_digests", sa.LargeBinary, nullable=False),
    sa.Column("file_digests", sa.LargeBinary),  # only on the first version of an upload
)

BLOCKS = sa.Table(
    "blocks",
    METADATA,
    sa.Column("lineage", sa.String(32), primary_key=True),
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column("size", sa.Integer, nullable=False, index=True),  # indexed, so that a sum reads no content
    sa.Column("content", sa.LargeBinary, nullable=False),
)

# Lineages that lost a version and may still hold unreferenced blocks.
PENDING_COLLECTIONS = sa.Table("pending_collections", METADATA, sa.Column("lineage", sa.String(32), primary_key=True))
