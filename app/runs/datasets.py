"""Creating, describing and renaming stored datasets on behalf of a token's holder."""

from dataclasses import dataclass, replace
from itertools import count

from app.errors import Forbidden, Refusal
from app.runs.library import HEAVY_CELL_COUNT, Library, is_slow_to_read
from app.store.versions import Version, create_id, create_token, hash_token
from app.tables.build import check_size
from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.columns import tidy
from app.tables.edits import Edit, edited
from app.tables.reading import Choices, Reading, read_file
from app.tables.rebase import rebase_edit
from app.tables.table import Table
from app.words import shortened

MAX_NAME_LENGTH = 80


@dataclass(frozen=True, kw_only=True)
class DatasetView:
    """A dataset as one token's holder may see it. `table` has the notes, questions and history visible to them."""

    table: Table
    parent: str | None = None
    reading: Reading | None = None
    owned_family: str | None = None  # the ID of its family, if the token owns this version
    is_file_owner: bool = False


class DatasetService:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.store = library.store

    def get_view(self, dataset: str, token: str | None) -> DatasetView:
        if not (version := self.library.get_version(dataset)):
            return DatasetView(table=built_in_table(dataset))
        table = self.library.get_stored_table(version)
        visible = version.redact(table, token)
        history = self.store.get_history(version, token) if token and version.is_owned_by(token) else ()
        return DatasetView(
            table=replace(table, notes=visible.notes, doubts=visible.questions, history=history),
            parent=visible.parent,
            reading=visible.reading,
            owned_family=version.family if version.is_owned_by(token) else None,
            is_file_owner=version.is_file_owned_by(token),
        )

    def upload(self, filename: str, content: bytes, choices: Choices, token: str) -> Version:
        """Parse and store `content`. A file that cannot be parsed is not stored."""
        name = self._make_unique_name(_normalize_name(filename) or "Your table", token)
        table, reading = self._parse_file(name, content, choices)
        self.expire()
        return self._store(replace(_start_family(name, token), reading=reading), table, content)

    def reparse(self, dataset: str, choices: Choices, token: str) -> Version:
        """Parse the file of `dataset` with `choices` added. Edits are not carried over: the rows may differ."""
        parent = self.library.get_version(dataset)
        if parent is None:
            raise Refusal("A built-in dataset can be edited, but not read another way.")
        if parent.reading is None or not parent.is_file_owned_by(token):
            raise Forbidden("Only whoever uploaded this dataset’s file can read it again, with the upload’s token.")
        choices = parent.reading.choices().model_copy(update=choices.model_dump(exclude_unset=True))
        table, reading = self._parse_file(parent.name, self.store.load_file(parent), choices)
        return self._store(replace(_extend_family(parent, token), reading=reading), table)

    def edit(self, dataset: str, edits: list[Edit], token: str | None) -> tuple[Version, str]:
        """Store the edited table, and return its version and its owner's token.

        Without `token` the version gets a new token and joins the family of `dataset`, so that a script's versions
        are deleted with its upload. With a token that does not own `dataset`, it starts an independent family.
        """
        table = self.library.table(dataset)
        parent = self.library.get_version(dataset)
        owner_token = token or create_token()
        if parent and (token is None or parent.is_owned_by(token)):
            version = _extend_family(parent, owner_token)
        else:
            name = self._make_unique_name(f"{table.name.removesuffix(', edited')}, edited", owner_token)
            version = replace(_start_family(name, owner_token), parent=dataset)
        if parent:
            visible = parent.redact(table, token)
            table = replace(table, notes=visible.notes, doubts=visible.questions)
            version = replace(version, lineage=parent.lineage)
        with self.library.gate.passed(len(edits) * table.row_count * len(table.columns) > HEAVY_CELL_COUNT):
            table = edited(table, edits)
            check_size(table.row_count, len(table.columns), self.library.limits)
            return self._store(version, table), owner_token

    def rebase_edit(self, edit: Edit, displayed_dataset: str, dataset: str) -> Edit:
        """Return `edit`, which was made while `displayed_dataset` was on screen, in terms of `dataset`."""
        if displayed_dataset == dataset:
            return edit
        old, new = (self.library.get_version(version_id) for version_id in (displayed_dataset, dataset))
        if old and new and old.reading and new.reading and old.reading != new.reading:
            raise Refusal("The file was read again before this edit arrived, so the edit was not made.")
        is_related = old.lineage == new.lineage if old and new else bool(old or new)
        if not is_related:
            raise Refusal("Another table was opened before this edit arrived, so the edit was not made.")
        return rebase_edit(edit, self.library.table(displayed_dataset), self.library.table(dataset))

    def rename(self, dataset: str, name: str, token: str) -> None:
        if not (name := _normalize_name(name)):
            raise Refusal("“name” must not be blank.", "name")
        self.store.rename(_require_stored(dataset), token, name)

    def delete(self, dataset: str, token: str, *, whole_family: bool) -> None:
        (self.store.delete_family if whole_family else self.store.delete_version)(_require_stored(dataset), token)

    def expire(self) -> None:
        if days := self.library.limits.expire_days:
            self.store.expire(days)

    def _parse_file(self, name: str, content: bytes, choices: Choices) -> tuple[Table, Reading]:
        with self.library.gate.passed(is_slow_to_read(content)):
            return read_file(name, content, choices, self.library.limits)

    def _make_unique_name(self, name: str, token: str) -> str:
        existing_names = self.store.list_names(token)
        candidates = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(candidate for candidate in candidates if candidate not in existing_names)

    def _store(self, version: Version, table: Table, file_content: bytes | None = None) -> Version:
        version = replace(version, notes=table.notes, questions=table.doubts, history=table.history)
        self.store.add_version(version, table, file_content)
        self.library.cache_table(version, table)
        return version


def _start_family(name: str, token: str) -> Version:
    version_id = create_id()
    token_hash = hash_token(token)
    return Version(
        id=version_id,
        name=name,
        family=version_id,
        lineage=version_id,
        token_hash=token_hash,
        family_token_hash=token_hash,
    )


def _extend_family(parent: Version, token: str) -> Version:
    return replace(parent, id=create_id(), parent=parent.id, token_hash=hash_token(token))


def _normalize_name(name: str) -> str:
    return shortened(tidy("".join(filter(str.isprintable, name))), MAX_NAME_LENGTH)


def _require_stored(dataset: str) -> str:
    if dataset in BUILT_IN:
        raise Forbidden("Built-in datasets cannot be deleted or renamed.")
    return dataset
