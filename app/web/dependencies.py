"""FastAPI dependencies for the routes that work on stored datasets."""

from typing import Annotated

from fastapi import Depends

from app.runs.datasets import DatasetService
from app.web.rendering import TheLibrary


async def _create_dataset_service(library: TheLibrary) -> DatasetService:
    return DatasetService(library)


Datasets = Annotated[DatasetService, Depends(_create_dataset_service)]
