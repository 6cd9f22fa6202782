"""The schemas are sound, and every file that ships or that the program writes meets its own."""

from pathlib import Path

from jsonschema import Draft202012Validator

import product
from schema import FILES, Schema, read_yaml

SHIPPED = {
    "scenario": ["scenarios/library/*.yaml", "scenarios/drill/course/*.yaml", "docs/examples/scenarios/*.yaml"],
    "rules": ["inspector/rules/*.yaml", "docs/examples/*.yaml"],
    "costs": ["inspector/repair/costs.yaml"],
}


def written_files() -> list[tuple[str, Path]]:
    starters = product.output("new", "--help").splitlines()[1].split()[-1].split("|")
    for kind in starters:
        product.output("new", kind, "-o", f"{kind}.yaml")
    product.output("export", "scenario.yaml", "-o", "exported")
    product.write_log("two.yaml")
    product.output("bench", "two.yaml", "--calibrate", "run.log", "-o", "fitted.yaml")
    Path("drawn.yaml").write_text(product.output("campaign", "--show", "1"))
    return [(kind, Path(f"{kind}.yaml")) for kind in starters] + [
        ("site", Path("exported/site.yaml")),
        ("platform", Path("fitted.yaml")),
        ("scenario", Path("drawn.yaml")),
    ]


def undescribed() -> list[str]:
    return [
        f"{part} has no description"
        for uri in FILES
        if not uri.endswith("/catalogue.json")
        for part in Schema(f"{uri}#").properties()
        if not any("description" in schema.body for schema in part.in_force(None))
    ]


def find_faults() -> list[str]:
    for body in FILES.values():
        Draft202012Validator.check_schema(body)
    faults = undescribed()
    files = written_files()
    for kind, patterns in SHIPPED.items():
        for pattern in patterns:
            found = sorted(product.ROOT.glob(pattern))
            faults += [] if found else [f"no file matches {pattern}"]
            files += [(kind, path) for path in found]
    for kind, path in files:
        faults += [f"{path}: {e}" for e in Schema.named(kind).errors(read_yaml(path.read_text()))]
    print(f"{len(files)} files against {len(FILES)} schemas")
    return faults


product.test(find_faults)
