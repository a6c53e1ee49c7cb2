"""The API page, written from the OpenAPI document so that it needs no other host and cannot fall behind."""

import json
from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse

from app.web import api_schema
from app.web.rendering import page

router = APIRouter(include_in_schema=False)
Schema = dict[str, Any]


@router.get("/openapi.json")
def openapi(request: Request) -> JSONResponse:
    return JSONResponse(api_schema.document(request.app))


@router.get("/docs")
def api_page(request: Request) -> HTMLResponse:
    document = api_schema.document(request.app)
    reader = _Reader(document["components"]["schemas"])
    sections = defaultdict(list)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            sections[operation["tags"][0]].append(reader.call(method.upper(), path, operation))
    return page("api.html", sections=sections)


class _Reader:
    def __init__(self, schemas: dict[str, Schema]) -> None:
        self.schemas = schemas

    def call(self, method: str, path: str, operation: Schema) -> dict[str, Any]:
        body: Schema = next(iter(operation.get("requestBody", {}).get("content", {}).values()), {})
        fields = self._fields(body.get("schema", {}))
        named = {field["name"] for field in fields}
        parameters = [
            self._field(each["name"], each["schema"])
            for each in operation.get("parameters", ())
            if each["name"] not in named
        ]
        status, answer = next(iter(operation["responses"].items()))
        example = next(iter(body.get("examples", {}).values()), None)
        values = {
            parameter["name"]: parameter["schema"].get("examples", [f"{{{parameter['name']}}}"])[0]
            for parameter in operation.get("parameters", ())
        }
        is_upload = "multipart/form-data" in operation.get("requestBody", {}).get("content", {})
        return operation | {
            "method": method,
            "path": path,
            "fields": [*parameters, *fields],
            "status": status,
            "answer": self._shape(answer.get("content", {}).get("application/json", {}).get("schema", {})),
            "example_path": path.format_map(values),
            "example_body": example and not is_upload and json.dumps(example["value"], ensure_ascii=False),
            "example_file": example and is_upload and example["value"]["file"],
        }

    def _resolved(self, schema: Schema) -> Schema:
        return self.schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def _fields(self, schema: Schema, prefix: str = "") -> list[dict[str, str]]:
        fields = []
        for name, part in self._resolved(schema).get("properties", {}).items():
            fields += self._fields(part, f"{name}.") or [self._field(prefix + name, part)]
        return fields

    def _field(self, name: str, schema: Schema) -> dict[str, str]:
        default = "" if schema.get("default") is None else json.dumps(schema["default"])
        return {"name": name, "type": self._shape(schema), "default": default, "about": schema.get("description", "")}

    def _shape(self, schema: Schema, depth: int = 0) -> str:
        schema = self._resolved(schema)
        if "enum" in schema:
            return " | ".join(map(json.dumps, schema["enum"]))
        if "discriminator" in schema:
            tag = schema["discriminator"]
            return " | ".join(f'{{{tag["propertyName"]}: "{name}", …}}' for name in tag["mapping"])
        if members := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(dict.fromkeys(self._shape(part, depth) for part in members if part.get("type") != "null"))
        if "items" in schema:
            return f"[{self._shape(schema['items'], depth)}]"
        if "properties" in schema and depth < 2:
            inner = {name: self._shape(part, depth + 1) for name, part in schema["properties"].items()}
            return (
                "{"
                + ", ".join(f"{name}: {shape}" if "{" in shape and not depth else name for name, shape in inner.items())
                + "}"
            )
        return "file" if "contentMediaType" in schema else str(schema.get("type", ""))
