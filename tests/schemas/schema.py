"""The schemas in docs/schemas. A reference is only ever resolved to one of those files."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import urldefrag, urljoin

import yaml
from jsonschema import Draft202012Validator, RefResolver

FOLDER = Path(__file__).resolve().parents[2] / "docs/schemas"
FILES = {path.as_uri(): json.loads(path.read_text()) for path in sorted(FOLDER.rglob("*.json"))}

Keys = tuple[str | int, ...]


class LocalResolver(RefResolver):
    def resolve_remote(self, uri: str) -> Any:
        raise LookupError(f"{uri} is not in {FOLDER}")


@dataclass(frozen=True)
class Schema:
    """A schema, or a part of one, by its address."""

    uri: str

    @staticmethod
    def named(name: str) -> "Schema":
        return Schema(f"{FOLDER.as_uri()}/{name}.json#")

    def __str__(self) -> str:
        return self.uri.removeprefix(f"{FOLDER.as_uri()}/")

    def __truediv__(self, step: str | int) -> "Schema":
        return Schema(f"{self.uri}/{step}")

    @property
    def body(self) -> dict[str, Any]:
        file, pointer = urldefrag(self.uri)
        body = FILES[file]
        for step in pointer.split("/")[1:]:
            body = body[int(step) if isinstance(body, list) else step]
        return body if isinstance(body, dict) else {}

    def errors(self, value: Any) -> list[str]:
        file = urldefrag(self.uri).url
        resolver = LocalResolver(file, FILES[file], store=FILES)
        return [
            f"{spelt(tuple(error.absolute_path))}: {error.message[:200]}"
            for error in Draft202012Validator(self.body, resolver=resolver).iter_errors(value)
        ]

    def in_force(self, value: Any) -> Iterator["Schema"]:
        """Itself, and the schemas that it applies to the same value, which must be valid."""
        yield self
        body = self.body
        parts = [self / "allOf" / i for i in range(len(body.get("allOf", [])))]
        options = [self / "anyOf" / i for i in range(len(body.get("anyOf", [])))]
        parts += [option for option in options if not option.errors(value)]
        if "$ref" in body:
            file, pointer = urldefrag(urljoin(self.uri, body["$ref"]))
            parts.append(Schema(f"{file}#{pointer}"))
        if "if" in body:
            branch = "else" if (self / "if").errors(value) else "then"
            parts += [self / branch] if branch in body else []
        for part in parts:
            yield from part.in_force(value)

    def of_member(self, key: str | int) -> "Schema | None":
        body = self.body
        if isinstance(key, int):
            return self / "items" if "items" in body else None
        if key in body.get("properties", {}):
            return self / "properties" / key
        return self / "additionalProperties" if body.get("additionalProperties") else None

    def properties(self) -> Iterator["Schema"]:
        """Every key that it describes, at any depth, without following references."""
        for keyword, inner in self.body.items():
            if keyword in ("properties", "$defs"):
                parts = [self / keyword / name for name in inner]
                yield from parts if keyword == "properties" else []
            elif keyword in ("allOf", "anyOf"):
                parts = [self / keyword / i for i in range(len(inner))]
            elif keyword in ("items", "additionalProperties", "then", "else"):
                parts = [self / keyword]
            else:
                continue
            for part in parts:
                yield from part.properties()


@dataclass
class Place:
    """A value in a document, and the schemas that hold for it."""

    keys: Keys
    value: Any
    schemas: list[Schema]


def places(value: Any, schemas: list[Schema], keys: Keys = ()) -> Iterator[Place]:
    in_force = [part for schema in schemas for part in schema.in_force(value)]
    yield Place(keys, value, in_force)
    if in_force and isinstance(value, (dict, list)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            inner = [found for schema in in_force if (found := schema.of_member(key))]
            yield from places(member, inner, (*keys, key))


def spelt(keys: Keys) -> str:
    return "".join("[]" if isinstance(key, int) else f".{key}" for key in keys) or "."


def read_yaml(text: str) -> Any:
    """By YAML 1.2, as editors do. To PyYAML's 1.1, `off` is false, 2:1 is 121 and 1e-6 is text."""

    def plain(node: Any) -> Any:
        if isinstance(node, yaml.MappingNode):
            return {key.value: plain(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [plain(element) for element in node.value]
        if node.style:
            return node.value
        if re.fullmatch(r"0x[0-9a-fA-F]+", node.value):
            return int(node.value, 16)
        if re.fullmatch(r"true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", node.value):
            return json.loads(node.value)
        return None if node.value in ("", "~") else node.value

    return plain(yaml.BaseLoader(text).get_single_node())
