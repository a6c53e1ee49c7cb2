"""Uploaded files and table versions, each under an ID that cannot be guessed."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any

import sqlalchemy as sa

from app.errors import DatabaseBusyError, Forbidden, NotFound, StoreFull
from app.store import blocks
from app.store.codec import decode_table, encode_table
from app.store.database import Database, DiskFullError
from app.store.schema import BLOCKS, PENDING_COLLECTIONS, VERSIONS
from app.store.versions import Version, hash_token
from app.tables.reading import Reading
from app.tables.table import Table

NOT_FOUND_MESSAGE = "There is no such dataset. Check the link; if it was an upload, it may have been deleted."
VERSION_OVERHEAD_BYTES = 600

_FIRST_VERSIONS = VERSIONS.alias("first_versions")
_WITH_FIRST_VERSION = VERSIONS.outerjoin(_FIRST_VERSIONS, _FIRST_VERSIONS.c.id == VERSIONS.c.family)
_VERSION_FIELDS = [field.name for field in fields(Version) if field.name in VERSIONS.c]
_SELECT_VERSION = sa.select(
    *(VERSIONS.c[name] for name in _VERSION_FIELDS), _FIRST_VERSIONS.c.token_hash.label("family_token_hash")
).select_from(_WITH_FIRST_VERSION)


@dataclass(frozen=True, kw_only=True)
class FamilySummary:
    """One entry of "Your tables". The ID, name and shape are those of the version that its owner last selected."""

    id: str
    name: str
    row_count: int
    column_count: int
    selected_at: datetime
    is_undone: bool
    version_count: int
    file_size: int | None  # bytes; None if the family has no uploaded file


class Store:
    def __init__(self, url: str, max_bytes: int | None = None) -> None:
        self.database = Database(url)
        self.max_bytes = max_bytes

    def add_version(self, version: Version, table: Table, file_content: bytes | None = None) -> None:
        """Store `version` whole or not at all. Only blocks that its lineage lacks are written."""
        has_stored_parent = version.lineage != version.id
        parent_digests = self._get_columns(str(version.parent), "table_digests")[0] if has_stored_parent else b""
        row, contents = encode_version(version, table, file_content, parent_digests)
        with self.database.begin_write() as connection:
            self.database.require_disk_space(row["size"] + sum(map(len, contents.values())))
            if has_stored_parent:
                _fetch_row(connection, sa.select(VERSIONS.c.id), str(version.parent))  # its blocks must still exist
            connection.execute(VERSIONS.insert(), row)
            blocks.insert_blocks(connection, version.lineage, contents)
            if self.max_bytes and _sum_sizes(connection) > self.max_bytes:
                raise StoreFull(
                    "This server has no room for another table. Delete one of yours, or tell whoever runs it."
                )

    def get_version(self, version_id: str) -> Version:
        with self.database.engine.connect() as connection:
            row = _fetch_row(connection, _SELECT_VERSION, version_id)
        reading = row.reading and Reading(**row.reading)
        return Version(**row._asdict() | {"reading": reading, "notes": (*row.notes,), "history": (*row.history,)})

    def get_history(self, version: Version, token: str) -> tuple[str, ...]:
        """Return the edits that led to `version`, oldest first, back through the ancestors that `token` owns."""
        columns = VERSIONS.c["parent", "history"]
        chain = sa.select(*columns, sa.literal(0).label("depth")).filter_by(id=version.id).cte(recursive=True)
        ancestors = sa.select(*columns, chain.c.depth + 1).where(
            VERSIONS.c.id == chain.c.parent,
            VERSIONS.c.family == version.family,
            _is_created_by(token) | (hash_token(token) == version.family_token_hash),
        )
        chain = chain.union_all(ancestors)
        with self.database.engine.connect() as connection:
            histories = connection.scalars(sa.select(chain.c.history).order_by(chain.c.depth)).all()
        return tuple(entry for history in reversed(list(takewhile(bool, histories))) for entry in history)

    def get_cell_count(self, version_id: str) -> int:
        row_count, column_count = self._get_columns(version_id, "row_count", "column_count")
        return int(row_count * column_count)

    def load_table(self, version: Version) -> Table:
        return decode_table(version.name, self._read_blocks(version.id, "table_digests"))

    def load_file(self, version: Version) -> bytes:
        return b"".join(self._read_blocks(version.family, "file_digests"))

    def find_deleted(self, version_ids: Collection[str]) -> set[str]:
        """Return the members of `version_ids` that are not stored."""
        if not version_ids:
            return set()
        with self.database.engine.connect() as connection:
            stored = connection.scalars(sa.select(VERSIONS.c.id).where(VERSIONS.c.id.in_(version_ids)))
            return set(version_ids) - set(stored)

    def list_names(self, token: str) -> set[str]:
        with self.database.engine.connect() as connection:
            return set(connection.scalars(sa.select(VERSIONS.c.name).where(_is_created_by(token)).distinct()))

    def count_families(self, token: str) -> int:
        query = sa.select(sa.func.count(VERSIONS.c.family.distinct())).where(_is_created_by(token))
        with self.database.engine.connect() as connection:
            return connection.scalar(query) or 0

    def list_families(
        self, token: str, *, offset: int = 0, limit: int = 1, family: str | None = None
    ) -> list[FamilySummary]:
        """Return the families in which `token` created versions, most recently selected first."""
        conditions = [_is_created_by(token), *([VERSIONS.c.family == family] if family else [])]
        rank = sa.func.row_number().over(partition_by=VERSIONS.c.family, order_by=VERSIONS.c.selected_at.desc())
        ranked = (
            sa.select(
                *VERSIONS.c["id", "name", "row_count", "column_count", "selected_at", "is_undone"],
                sa.func.count().over(partition_by=VERSIONS.c.family).label("version_count"),
                sa.func.max(VERSIONS.c.file_size).over(partition_by=VERSIONS.c.family).label("file_size"),
                rank.label("rank"),
            )
            .where(*conditions)
            .subquery()
        )
        query = (
            sa.select(*(ranked.c[field.name] for field in fields(FamilySummary)))
            .where(ranked.c.rank == 1)
            .order_by(ranked.c.selected_at.desc(), ranked.c.id)
        )
        with self.database.engine.connect() as connection:
            return [FamilySummary(**row._asdict()) for row in connection.execute(query.offset(offset).limit(limit))]

    def rename(self, version_id: str, token: str, name: str) -> None:
        """Rename `version_id`, and every version that `token` created in its family."""
        family = self._get_owned_version(version_id, token).family
        self._update((VERSIONS.c.family == family) & (_is_created_by(token) | (VERSIONS.c.id == version_id)), name=name)

    def record_undo(self, version_id: str, token: str) -> None:
        """Make `list_families` return the parent of `version_id`, or mark the family undone if it lies outside."""
        version = self._get_owned_version(version_id, token)
        is_first = version.id == version.family
        if version.parent:
            selected_id = version.id if is_first else version.parent
            self._update(VERSIONS.c.id == selected_id, selected_at=datetime.now(UTC), is_undone=is_first)

    def transfer_versions(self, old_token: str, new_token: str) -> None:
        self._update(_is_created_by(old_token), token_hash=hash_token(new_token))

    def delete_version(self, version_id: str, token: str) -> None:
        """Delete one version, or its whole family if it is the first."""
        version = self._get_owned_version(version_id, token)
        self._delete(VERSIONS.c.family == version.id if version.id == version.family else VERSIONS.c.id == version.id)

    def delete_family(self, version_id: str, token: str) -> None:
        """Delete every version that `token` created in the family of `version_id`."""
        family = self._get_owned_version(version_id, token).family
        self._delete((VERSIONS.c.family == family) & _is_created_by(token))

    def expire(self, days: int) -> None:
        """Delete the families that have had no new version for `days` days."""
        is_expired = sa.func.max(VERSIONS.c.created_at) < datetime.now(UTC) - timedelta(days)
        self._delete(VERSIONS.c.family.in_(sa.select(VERSIONS.c.family).group_by(VERSIONS.c.family).having(is_expired)))

    def erase_deleted_data(self) -> None:
        """Delete unreferenced blocks and empty the log. What a lock or a full disk prevents, the next call does."""
        with self.database.engine.connect() as connection:
            lineages = connection.scalars(sa.select(PENDING_COLLECTIONS.c.lineage)).all()
        with suppress(DatabaseBusyError, DiskFullError, sa.exc.OperationalError):
            self.database.truncate_log()
            for lineage in lineages:
                is_complete = False
                while not is_complete:
                    with self.database.begin_write() as connection:
                        self.database.release_reserve()
                        if is_complete := blocks.delete_unreferenced_blocks(connection, lineage):
                            connection.execute(PENDING_COLLECTIONS.delete().filter_by(lineage=lineage))
                    self.database.truncate_log()
            if not self.database.has_reserve():
                with self.database.begin_write():
                    self.database.create_reserve()

    def _delete(self, condition: sa.ColumnElement[bool]) -> None:
        deleted_ids = sa.select(VERSIONS.c.id).where(condition).correlate(None)
        lineages = sa.select(VERSIONS.c.lineage).where(condition).except_(sa.select(PENDING_COLLECTIONS.c.lineage))
        with self.database.begin_write() as connection:
            self.database.release_reserve()
            connection.execute(PENDING_COLLECTIONS.insert().from_select(["lineage"], lineages))
            survivors = VERSIONS.update().where(VERSIONS.c.id.not_in(deleted_ids))
            connection.execute(survivors.where(VERSIONS.c.parent.in_(deleted_ids)).values(parent=None))
            connection.execute(survivors.where(VERSIONS.c.family.in_(deleted_ids)).values(reading=None))
            connection.execute(VERSIONS.delete().where(condition))
        self.erase_deleted_data()

    def _update(self, condition: sa.ColumnElement[bool], **values: Any) -> None:
        with self.database.begin_write() as connection:
            connection.execute(VERSIONS.update().where(condition).values(values))

    def _get_owned_version(self, version_id: str, token: str) -> Version:
        version = self.get_version(version_id)
        if not version.is_owned_by(token):
            raise Forbidden("Only whoever made this dataset can change or delete it, with the token they were given.")
        return version

    def _get_columns(self, version_id: str, *names: str) -> tuple[Any, ...]:
        with self.database.engine.connect() as connection:
            return tuple(_fetch_row(connection, sa.select(*VERSIONS.c[names]), version_id))

    def _read_blocks(self, version_id: str, digests_column: str) -> list[bytes]:
        lineage, digests = self._get_columns(version_id, "lineage", digests_column)
        with self.database.engine.connect() as connection:
            if (contents := blocks.read_blocks(connection, lineage, digests)) is None:
                raise NotFound(NOT_FOUND_MESSAGE, "dataset")
        return contents


def encode_version(
    version: Version, table: Table, file_content: bytes | None, stored_digests: bytes
) -> tuple[dict[str, Any], dict[bytes, bytes]]:
    """Return the row for VERSIONS, and the compressed blocks that are not in `stored_digests`."""
    table_blocks = encode_table(table)
    file_blocks = blocks.split_bytes(file_content or b"")
    table_digests = blocks.compute_digests(table_blocks)
    file_digests = blocks.compute_digests(file_blocks)
    row = {name: getattr(version, name) for name in _VERSION_FIELDS}
    row["reading"] = version.reading and version.reading.model_dump(mode="json")
    contents = blocks.compress_blocks([*table_blocks, *file_blocks], table_digests + file_digests, stored_digests)
    # The store's limit counts a file at its uploaded size, however well it compresses.
    file_savings = len(file_content or b"") - sum(len(contents[key]) for key in {*blocks.split_digests(file_digests)})
    now = datetime.now(UTC)
    row |= {
        "size": VERSION_OVERHEAD_BYTES + len(json.dumps(row)) + len(table_digests + file_digests) + file_savings,
        "created_at": now,
        "selected_at": now,
        "is_undone": False,
        "row_count": table.row_count,
        "column_count": len(table.columns),
        "table_digests": table_digests,
        "file_digests": file_digests or None,
        "file_size": len(file_content) if file_content else None,
    }
    return row, contents


def _is_created_by(token: str) -> sa.ColumnElement[bool]:
    return VERSIONS.c.token_hash == hash_token(token)


def _fetch_row(connection: sa.Connection, query: Any, version_id: str) -> Any:
    is_valid = version_id.isascii() and version_id.isalnum()  # PostgreSQL rejects a NUL in a parameter
    if not (row := is_valid and connection.execute(query.where(VERSIONS.c.id == version_id)).first()):
        raise NotFound(NOT_FOUND_MESSAGE, "dataset")
    return row


def _sum_sizes(connection: sa.Connection) -> int:
    return sum(connection.scalar(sa.select(sa.func.sum(table.c.size))) or 0 for table in (VERSIONS, BLOCKS))
