"""A stored version's metadata, and what its owner may see that others may not."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field, replace

from app.tables.builtin import BUILT_IN
from app.tables.reading import Reading
from app.tables.table import Table

_TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
_BUILT_IN_CREDITS = {entry.credit for entry in BUILT_IN.values()}
_QUOTATION = re.compile(r"“(.*?)”(?=[\s.,:;)]|$)", re.DOTALL)


def create_id() -> str:
    return secrets.token_hex(16)


def create_token() -> str:
    return secrets.token_urlsafe(24)


def parse_token(text: str | None) -> str | None:
    """Return `text` if it has the form of a token from `create_token`, and otherwise None."""
    return text if text and _TOKEN.fullmatch(text) else None


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Version:
    """One immutable table.

    A family is the versions that are listed, renamed and deleted together. Its ID is that of its first version, which
    holds the uploaded file if there is one. An edit by another owner starts a new family in the same lineage.
    """

    id: str
    name: str
    family: str
    lineage: str
    token_hash: str
    family_token_hash: str | None  # None once the family's first version is deleted
    parent: str | None = None
    reading: Reading | None = None  # None unless the family has a file
    notes: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)
    history: tuple[str, ...] = ()  # the edits since `parent`; empty for a version parsed from the file

    def is_owned_by(self, token: str | None) -> bool:
        return token is not None and hash_token(token) in (self.token_hash, self.family_token_hash)

    def is_file_owned_by(self, token: str | None) -> bool:
        return token is not None and self.reading is not None and hash_token(token) == self.family_token_hash

    def redact(self, table: Table, token: str | None) -> "Version":
        """Return what the holder of `token` may see of this version, whose cells are those of `table`."""
        if self.is_file_owned_by(token):
            return self
        file_contents = {"sheet": None, "sheets": (), "unsure_number": ""}
        redacted = replace(
            self,
            reading=self.reading and self.reading.model_copy(update=file_contents),
            notes=tuple(note for note in self.notes if _is_public(note, table)),
            questions={topic: text for topic, text in self.questions.items() if _is_public(text, table)},
        )
        return redacted if self.is_owned_by(token) else replace(redacted, parent=None, history=())


def _is_public(note: str, table: Table) -> bool:
    """Return False if `note` quotes text that `table` lacks, such as another sheet's name or a deleted cell."""
    return note in _BUILT_IN_CREDITS or all(
        any(quotation == column.name or quotation in (column.labels or ()) for column in table.columns)
        for quotation in _QUOTATION.findall(note)
    )
