"""Examples for the dataset calls of the OpenAPI document, and the links from an upload to the calls that need one."""

from typing import Any

DATASETS = "/api/v1/datasets"
BUILT_IN_DATASET = "foods"
UPLOADED_FILE = "Food,Sweetness,Type\nApple,10,Fruit\nBacon,1,Protein\nGrape,8,Fruit\nWater,0,N/A\n"
# By (method, path after DATASETS).
REQUEST_BODIES = {
    ("post", ""): {"file": UPLOADED_FILE},
    ("post", "/{dataset}/reading"): {"na_in_text": "missing"},
    ("post", "/{dataset}/edits"): {"edits": [{"action": "set-cells", "row": 0, "cells": {"Sweetness": 9}}]},
    ("patch", "/{dataset}"): {"name": "Snacks"},
}
OWNER_ONLY_CALLS = {("post", "/{dataset}/reading"), ("patch", "/{dataset}"), ("delete", "/{dataset}")}


def add_dataset_examples(paths: dict[str, Any]) -> None:
    """Modify `paths`, the Paths Object of an OpenAPI document, in place."""
    links = paths[DATASETS]["post"]["responses"]["201"]["links"] = {}
    for path in filter(lambda path: path.startswith(DATASETS), paths):
        for method, operation in paths[path].items():
            call = method, path.removeprefix(DATASETS)
            if call in REQUEST_BODIES:
                (content,) = operation["requestBody"]["content"].values()
                content["examples"] = {operation["summary"]: {"value": REQUEST_BODIES[call]}}
            if call in OWNER_ONLY_CALLS:
                links[operation["operationId"]] = {
                    "operationId": operation["operationId"],
                    "parameters": {"dataset": "$response.body#/id"},
                    "description": "Send `delete_token` as `Authorization: Bearer`.",
                }
                continue
            if "security" in operation:
                operation["security"].append({})  # the token is optional
            for parameter in operation.get("parameters", ()):
                if parameter["name"] == "dataset":
                    parameter["schema"]["examples"] = [BUILT_IN_DATASET]
