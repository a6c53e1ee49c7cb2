"""Format 2: each version is its parsed, typed table, in blocks that it shares with related versions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from alembic import op

from app.store.blocks import insert_blocks
from app.store.migrations.format_1.edits import apply_edits
from app.store.migrations.format_1.tables import load_built_in_table, parse_table
from app.store.uploads import encode_version
from app.store.versions import Version
from app.tables.table import Table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    versions = _create_tables()
    connection = op.get_bind()
    uploads = sa.Table("uploads", sa.MetaData(), autoload_with=connection)
    # A script got a new token for each version, so a token with several versions is a browser's.
    browser_tokens = set(
        connection.scalars(sa.select(uploads.c.token_hash).group_by(uploads.c.token_hash).having(sa.func.count() > 1))
    )
    metadata_columns = [column for column in uploads.c if column.name != "content"]
    for family in connection.scalars(sa.select(uploads.c.id).where(uploads.c.id == uploads.c.family)).all():
        content = connection.scalar(sa.select(uploads.c.content).where(uploads.c.id == family))
        query = sa.select(*metadata_columns).where(uploads.c.family == family)
        rows = connection.execute(query.order_by(uploads.c.id != family, uploads.c.created_at)).all()
        for row, version, table in _convert_family(rows, content, browser_tokens):
            values, contents = encode_version(version, table, content if row.id == family else None, b"")
            reading = row.reading if version.family == family else None
            values |= {"reading": reading, "created_at": row.created_at, "selected_at": row.created_at}
            connection.execute(versions.insert(), values)
            insert_blocks(connection, family, contents)
    op.drop_table("uploads")


def _convert_family(rows: Any, content: Any, browser_tokens: set[str]) -> Iterator[tuple[Any, Version, Table]]:
    """Yield each format 1 row with its format 2 version and table. `rows[0]` is the family's first version."""
    first = rows[0]
    row_ids = {row.id for row in rows}
    families: dict[str, str] = {first.token_hash: first.id}  # by token hash
    converted: dict[str, tuple[Version, int]] = {}  # by ID, with the number of edits since the file
    for row, table in zip(rows, _replay_versions(rows, content), strict=True):
        parent, parent_edit_count = converted.get(row.parent, (None, 0))
        family = parent.family if parent else first.id
        if row.token_hash in browser_tokens:
            family = families.setdefault(row.token_hash, row.id)
        version = Version(
            id=row.id,
            name=row.name,
            family=family,
            lineage=first.id,
            token_hash=row.token_hash,
            family_token_hash=None,
            parent=row.parent if row is first or row.parent in row_ids else None,
            notes=table.notes,
            questions=table.doubts,
            history=table.history[parent_edit_count:],
        )
        if row.token_hash != first.token_hash:
            redacted = version.redact(table, None)
            version = replace(version, notes=redacted.notes, questions=redacted.questions)
        converted[row.id] = version, len(row.edits)
        yield row, version, table


def _replay_versions(rows: Any, content: Any) -> Iterator[Table]:
    """Yield the table of each row, parsing the file again only when the reading changes."""
    previous = None
    for row in rows:
        if previous is None or row.reading != previous.reading:
            source = table = parse_table(content, row.reading) if row.reading else load_built_in_table(row.source)
        elif row.edits[: len(previous.edits)] != previous.edits:
            table = source
        table = apply_edits(table, row.edits[len(table.history) :])
        previous = row
        yield table


def _create_tables() -> sa.Table:
    op.create_table(
        "blocks",
        sa.Column("lineage", sa.String(32), primary_key=True),
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False, index=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table("pending_collections", sa.Column("lineage", sa.String(32), primary_key=True))
    return op.create_table(
        "versions",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("family", sa.String(32), nullable=False, index=True),
        sa.Column("lineage", sa.String(32), nullable=False, index=True),
        sa.Column("parent", sa.String(32), index=True),
        sa.Column("token_hash", sa.String(64), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("selected_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("is_undone", sa.Boolean, nullable=False),
        sa.Column("row_count", sa.Integer, nullable=False),
        sa.Column("column_count", sa.Integer, nullable=False),
        sa.Column("size", sa.Integer, nullable=False, index=True),
        sa.Column("file_size", sa.Integer),
        sa.Column("reading", sa.JSON),
        sa.Column("notes", sa.JSON, nullable=False),
        sa.Column("questions", sa.JSON, nullable=False),
        sa.Column("history", sa.JSON, nullable=False),
        sa.Column("table_digests", sa.LargeBinary, nullable=False),
        sa.Column("file_digests", sa.LargeBinary),
    )
