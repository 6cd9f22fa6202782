"""The schema of one kind of input file agrees with the program. Usage: inputs.py KIND

The files full/KIND*.yaml use every key of the schema, and both must take them. Then each is spoilt,
one place at a time. Both must refuse that, and name the same keys, choices or range.
"""

import copy
import re
import shutil
import sys
from pathlib import Path
from typing import Any, Iterator

import product
from product import NONSENSE
from schema import Keys, Place, Schema, places, read_yaml, spelt

KIND = sys.argv[1]
SCHEMA = Schema.named(KIND)
ABSENT = object()
FULL = Path(__file__).resolve().parent / "full"

# The program takes an unknown rule here, and says so in its report. An editor can say so sooner.
ONLY_THE_SCHEMA_REFUSES = {".closing.fix[]", ".waivers[].rule"}


def changed(document: Any, keys: Keys, value: Any) -> Any:
    document = holder = copy.deepcopy(document)
    for key in keys[:-1]:
        holder = holder[key]
    if value is ABSENT:
        del holder[keys[-1]]
    else:
        holder[keys[-1]] = value
    return document


def takes_any_name(place: Place) -> bool:
    patterns = (schema.body.get("pattern") for schema in place.schemas)
    return any(pattern and re.search(pattern, NONSENSE) for pattern in patterns)


def spoilings(place: Place) -> Iterator[tuple[Keys, Any]]:
    if isinstance(place.value, dict):
        if not is_free(place):
            key = f"{NONSENSE}!" if place.keys[-1:] == ("findings",) else NONSENSE
            yield (*place.keys, key), next(iter(place.value.values()), 1)
        for schema in place.schemas:
            for key in schema.body.get("required", []):
                yield (*place.keys, key), ABSENT
    elif not isinstance(place.value, list) and not is_free(place):
        yield place.keys, f"{NONSENSE}!" if takes_any_name(place) else NONSENSE


def lists_at(place: Place) -> Iterator[set[str]]:
    """The keys or the choices that the schemas allow there, where they have a plain list."""
    for body in (schema.body for schema in place.schemas):
        if "enum" in body.get("propertyNames", {}):
            yield set(body["propertyNames"]["enum"])
        elif body.get("additionalProperties") is False:
            # Beside a preset, the program also suggests the key of the other sort of fabric.
            yield set(body["properties"]) | ({"from"} if "preset" in body["properties"] else set())
        elif "enum" in body:
            yield set(body["enum"])


def differs(place: Place, message: str) -> bool:
    """Whether the refusal names other keys, choices or bounds than the schemas have."""
    if (lists := list(lists_at(place))) and (listed := product.choices_in(message)):
        named, more = listed
        return not any(set(named) <= ours and len(named) + more == len(ours) for ours in lists)
    is_number = isinstance(place.value, (int, float)) and place.keys[-1] != "format"
    if is_number and (stated := product.range_in(message)):
        return not any(stated.items() <= schema.body.items() for schema in place.schemas)
    return False


def spoil(document: Any, place: Place) -> Iterator[str]:
    for keys, value in spoilings(place):
        spoilt = changed(document, keys, value)
        what = f"{spelt(keys)} {'left out' if value is ABSENT else 'as nonsense'}"
        message = product.refusal(KIND, spoilt)
        if not SCHEMA.errors(spoilt):
            yield f"{what}: the schema takes it; {message or 'so does the program'}"
        elif not message:
            if value is ABSENT or spelt(keys) not in ONLY_THE_SCHEMA_REFUSES:
                yield f"{what}: the program takes it"
        elif value is not ABSENT and differs(place, message):
            yield f"{what}: the schema differs from this: {message}"


def is_free(place: Place) -> bool:
    """Whether the schema says that a value is any text, or that a mapping's keys are."""
    text = "values.json#/$defs/text"
    return any(
        str(schema) == text or schema.body.get("propertyNames") == {"$ref": text}
        for schema in place.schemas
    )


def write_recording() -> None:
    """The files that the scenarios name."""
    product.output("export", "two.yaml", "-o", "recorded")
    product.output("inspect", "two.yaml", "--write-mapping", "mapping.csv")
    shutil.copy(FULL / "columns.yaml", ".")


def find_faults() -> list[str]:
    write_recording()
    faults: list[str] = []
    tried: set[tuple[Schema, ...]] = set()
    shipped = [product.ROOT / "inspector/rules/standard.yaml"] if KIND == "rules" else []
    for path in sorted(FULL.glob(f"{KIND}*.yaml")) + shipped:
        document = read_yaml(path.read_text())
        if errors := SCHEMA.errors(document):
            return [f"{path}: {error}" for error in errors]
        for place in places(document, [SCHEMA]):
            if tuple(place.schemas) not in tried:
                tried.add(tuple(place.schemas))
                faults += spoil(document, place)
        if message := product.refusal(KIND, document):
            return [f"{path}: {message}"]
    used = {schema for schemas in tried for schema in schemas}
    print(f"{len(tried)} places were tried")
    return faults + [f"no file in full/ uses {key}" for key in SCHEMA.properties() if key not in used]


product.test(find_faults)
