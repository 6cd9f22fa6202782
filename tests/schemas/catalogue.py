"""Makes docs/schemas/catalogue.json from the program: its presets, rules and fault kinds.

Fails if the file differs from that. With --write, writes it.
"""

import json
import sys
import textwrap
from typing import Any

import product
from product import NONSENSE
from schema import FOLDER, read_yaml

WIDTH = 100
# By the words in which the program refuses another value.
TEXT_FORMS: dict[str, dict[str, Any]] = {
    "ASCII": {"type": ["string", "number"], "pattern": "^[!-~]([ -~]{0,14}[!-~])?$"},
    "a version": {"type": "string", "pattern": r"^[1-9]\d{0,3}\.\d{1,4}\.\d{1,4}$"},
    "such as 20": {"$ref": "values.json#/$defs/date"},
}


def laid_out(value: Any, indent: str = "", lead: int = 0) -> str:
    """JSON with as much on a line as fits. `lead` is the length of what is on the line already."""
    line = json.dumps(value)
    inner = indent + "  "
    if len(indent) + lead + len(line) < WIDTH or not isinstance(value, (dict, list)):
        return line
    if isinstance(value, dict):
        rows = [f'"{key}": {laid_out(part, inner, len(key) + 4)}' for key, part in value.items()]
    elif all(isinstance(part, str) and " " not in part for part in value):
        words = textwrap.wrap(line[1:-1], WIDTH - len(inner), break_on_hyphens=False)
        rows = [row.rstrip(",") for row in words]
    else:
        rows = [laid_out(part, inner) for part in value]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{line[-1]}"


def refusal_of(kind: str, key: str, value: Any) -> str:
    scenario = {"fabric": product.TWO_NODES, "faults": [{"kind": kind, key: value}]}
    return product.refusal("scenario", scenario) or sys.exit(f"{kind} takes {key}: {value}")


def parameter_schema(kind: str, parameter: dict[str, str]) -> dict[str, Any]:
    summary = parameter["summary"]
    description = f"{summary[0].upper()}{summary[1:]}."
    if parameter["default"] == "unchanged":
        message = refusal_of(kind, parameter["name"], NONSENSE)
        form = next(form for words, form in TEXT_FORMS.items() if words in message)
        return {"description": description, **form}
    default = read_yaml(parameter["default"])
    is_pair = isinstance(default, list)
    message = refusal_of(kind, parameter["name"], [NONSENSE, 0] if is_pair else NONSENSE)
    schema = product.range_in(message)
    if choices := product.choices_in(message):
        schema = {"enum": [read_yaml(choice) for choice in choices[0]]}
    elif "must be a duration" in message:
        schema = {"$ref": "values.json#/$defs/duration"}
    elif not schema:
        sys.exit(f"no schema can be made of: {message}")
    if is_pair:
        schema = {"type": "array", "items": schema, "minItems": 2, "maxItems": 2, "uniqueItems": True}
    return {"description": description, **schema, "default": default}


def kind_schema(kind: dict[str, Any]) -> dict[str, Any]:
    name = kind["name"]
    choices = product.choices_in(refusal_of(name, NONSENSE, 1))
    if not choices or choices[1]:
        sys.exit(f"the program does not list all the keys of {name}")
    then: dict[str, Any] = {"propertyNames": {"enum": choices[0]}}
    if kind["parameters"]:
        then["properties"] = {p["name"]: parameter_schema(name, p) for p in kind["parameters"]}
    return {"if": {"properties": {"kind": {"const": name}}, "required": ["kind"]}, "then": then}


def rule_schema(rule: dict[str, str], shipped: dict[str, Any]) -> dict[str, Any]:
    limits = list(shipped.get("limits", {}))
    return {
        "description": rule["summary"],
        "$ref": "rules.json#/$defs/rule",
        "properties": {"limits": {"propertyNames": {"enum": limits}} if limits else False},
    }


def one_of(entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {"anyOf": [{"const": e["name"], "description": e["summary"]} for e in entries]}


def catalogue() -> dict[str, Any]:
    listed = json.loads(product.output("list", "presets", "faults", "rules", "--json"))
    shipped = read_yaml(product.output("new", "rules"))["rules"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The presets, rules and fault kinds of ibtwin",
        "$comment": "Made from the program by `cmake --build build --target catalogue`.",
        "$defs": {
            "preset": one_of(listed["presets"]),
            "rule": {"enum": [rule["name"] for rule in listed["rules"]]},
            "kind": one_of(listed["faults"]),
            "keys-by-kind": {"allOf": [kind_schema(kind) for kind in listed["faults"]]},
            "rules": {
                "properties": {
                    rule["name"]: rule_schema(rule, shipped[rule["name"]])
                    for rule in listed["rules"]
                },
                "additionalProperties": {"$ref": "rules.json#/$defs/own-rule"},
            },
        },
    }


def compare_or_write() -> list[str]:
    path = FOLDER / "catalogue.json"
    text = laid_out(catalogue()) + "\n"
    if sys.argv[1:] == ["--write"]:
        path.write_text(text)
    if path.read_text() == text:
        return []
    return [f"{path} is out of date: run `cmake --build build --target catalogue`"]


if __name__ == "__main__":
    product.test(compare_or_write)
