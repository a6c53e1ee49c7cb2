"""What an operator can set, through CHALKTRACE_* variables."""

from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, DirectoryPath, Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 1_000_000


class Limits(BaseModel):
    max_file_mb: PositiveInt = 25
    max_unpacked_mb: PositiveInt = 250
    max_rows: PositiveInt = 200_000
    max_columns: PositiveInt = 200
    max_cells: PositiveInt = 5_000_000
    max_classes: PositiveInt = 50
    max_k: PositiveInt = 100


def _default_database() -> str:
    return f"sqlite:///{user_data_path('chalktrace', ensure_exists=True) / 'chalktrace.sqlite3'}"


class Config(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="CHALKTRACE_")

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65535)
    public_url: str = Field(default="", pattern=r"^(https?://[\w.:\[\]-]+(/[\w.~-]+)*/?)?$")
    lessons: DirectoryPath | None = None
    workers: PositiveInt = 1
    database_url: str = Field(default_factory=_default_database)
    max_store_mb: PositiveInt = 2000
    expire_days: PositiveInt | None = None
    cache_mb: PositiveInt = 512
    max_heavy: PositiveInt = 4

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url).path.rstrip("/")
