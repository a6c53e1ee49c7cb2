"""Compressed, content-addressed blocks. Versions that descend from one upload (a lineage) share theirs."""

import hashlib
from collections.abc import Sequence
from itertools import accumulate

import sqlalchemy as sa
import zstandard

from app.store.schema import BLOCKS, VERSIONS

DIGEST_BYTES = 16
FILE_BLOCK_BYTES = 250_000
ROW_OVERHEAD_BYTES = 150
MAX_COLLECTION_BYTES = 500_000  # per transaction: SQLite logs every page that it erases


def compute_digests(blocks: Sequence[bytes]) -> bytes:
    """Return the concatenated digests of `blocks`, which is how a version refers to them."""
    return b"".join(hashlib.sha256(block).digest()[:DIGEST_BYTES] for block in blocks)


def split_digests(digests: bytes) -> list[bytes]:
    return split_bytes(digests, DIGEST_BYTES)


def split_bytes(content: bytes, length: int = FILE_BLOCK_BYTES) -> list[bytes]:
    return [content[start : start + length] for start in range(0, len(content), length)]


def compress_blocks(blocks: Sequence[bytes], digests: bytes, stored_digests: bytes = b"") -> dict[bytes, bytes]:
    """Return the compressed content by digest, for each block that is not in `stored_digests`."""
    stored = set(split_digests(stored_digests))
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    pairs = zip(split_digests(digests), blocks, strict=True)
    return {digest: compressor.compress(block) for digest, block in pairs if digest not in stored}


def insert_blocks(connection: sa.Connection, lineage: str, contents: dict[bytes, bytes]) -> None:
    """Insert the entries of `contents`, as `compress_blocks` returns them, that `lineage` does not have yet."""
    stored = set(connection.scalars(sa.select(BLOCKS.c.digest).where(BLOCKS.c.lineage == lineage)))
    rows = [
        {"lineage": lineage, "digest": digest, "size": ROW_OVERHEAD_BYTES + len(content), "content": content}
        for digest, content in contents.items()
        if digest not in stored
    ]
    if rows:
        connection.execute(BLOCKS.insert(), rows)


def read_blocks(connection: sa.Connection, lineage: str, digests: bytes) -> list[bytes] | None:
    """Return the decompressed blocks in the order of `digests`, or None if any has been deleted."""
    requested = split_digests(digests)
    query = sa.select(BLOCKS.c.digest, BLOCKS.c.content).where(
        BLOCKS.c.lineage == lineage, BLOCKS.c.digest.in_(requested)
    )
    decompressor = zstandard.ZstdDecompressor()
    blocks = {digest: decompressor.decompress(content) for digest, content in connection.execute(query)}
    return [blocks[digest] for digest in requested] if blocks.keys() == set(requested) else None


def delete_unreferenced_blocks(connection: sa.Connection, lineage: str) -> bool:
    """Delete about MAX_COLLECTION_BYTES of the blocks that no version uses. Return whether none remain."""
    referenced: set[bytes] = set()
    for table_digests, file_digests in connection.execute(
        sa.select(VERSIONS.c.table_digests, VERSIONS.c.file_digests).where(VERSIONS.c.lineage == lineage)
    ):
        referenced.update(split_digests(table_digests + (file_digests or b"")))
    stored = connection.execute(sa.select(BLOCKS.c.digest, BLOCKS.c.size).where(BLOCKS.c.lineage == lineage))
    sizes = {digest: size for digest, size in stored if digest not in referenced}
    preceding_sizes = accumulate(sizes.values(), initial=0)
    batch = [digest for digest, total in zip(sizes, preceding_sizes, strict=False) if total < MAX_COLLECTION_BYTES]
    connection.execute(BLOCKS.delete().where(BLOCKS.c.lineage == lineage, BLOCKS.c.digest.in_(batch)))
    return len(batch) == len(sizes)
