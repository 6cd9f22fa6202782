"""Every command's --json meets its schema. The schemas describe every key that is printed, and no
key that these runs never print."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any, Iterator

import product
from schema import FOLDER, Schema, places, spelt

FILES = {
    "faulty.yaml": """
fabric: {preset: h100-ndr, nodes: 4, unit_nodes: 4}
duration: 12d
benchmarks: [1d]
site:
  exclusions: [{devices: gpu-004, reason: It is no collateral.}]
  waivers: [{rule: failed-fan, reason: On order., author: the inspector, expires: 2027-12-31}]
  closing: {fix: [dark], bandwidth: 95%}
faults:
  - {kind: dark, ports: [gpu-001 mlx5_0]}
  - {kind: failed-fan, switches: [leaf-su01-r1]}
  - {kind: hot-switch, switches: [leaf-su01-r2], at: 2d}
  - {kind: mute-switch, switches: [leaf-su01-r5], at: 11d}
expect: {total: 100}
""",
    "late.yaml": """
fabric: {preset: h100-ndr, nodes: 4, unit_nodes: 4}
duration: 3d
faults: [{kind: dark, ports: [gpu-001 mlx5_0], at: 2d}]
""",
    "four.yaml": "fabric: {preset: h100-ndr, nodes: 4, unit_nodes: 4}\nduration: 1d\n",
    "roce.yaml": "fabric: {preset: h100-roce, nodes: 4}\nduration: 1h\n",
    "racks.yaml": "fabric: {preset: gb200-nvl72, nodes: 4, rack_nodes: 2}\nduration: 1d\n",
    "half.yaml": "fabric: {preset: h100-ndr, nodes: 2}\n"
    "faults: [{kind: half-width, ports: [gpu-002 mlx5_0]}]\n",
    "cold.yaml": "name: cold\nextends: standard\nrules: {overheating: {limits: {max_module_c: 45}}}",
    "exact.yaml": "name: exact\nextends: standard\ngates: {timing: {max_offset_ns: 10}}",
    "plan.csv": "Source,Source Port,Destination,Destination Port\n"
    "gpu-1,mlx5_0,leaf-1,1\ngpu-2,mlx5_0,leaf-1,1\n",
    "site.yaml": "licence: {assignable: false}\n",
    "answer.yaml": "verdict: pass\nfindings: [{rule: small-mtu, severity: low}]\n",
}

RUNS = """
run faulty.yaml --json
run late.yaml --json
run racks.yaml --json
bench half.yaml --collective all_gather -b 1M -e 1M --json
inspect faulty.trace run.log --since four.yaml --json
inspect {fixtures}/written/ibstat.txt {fixtures}/mstlink --json
query faulty.trace 'SELECT name, firmware, unit FROM devices' --json
query --schema --json
bench late.yaml -b 8G -e 8G --json
bench four.yaml --for 1m --json
bench four.yaml --compare run.log --json
bench four.yaml --calibrate run.log --json
traffic four.yaml --pattern incast --bytes 1M --json
traffic roce.yaml --pattern incast --bytes 1M --pause-at 60K --json
plan late.trace run.log --target 95% --json
accept faulty.yaml --json
test faulty.yaml --mutate --json
test four.yaml --rules cold.yaml --against standard --json
test four.yaml --rules exact.yaml --against standard --json
campaign --runs 1 --nodes 2 --rules cold.yaml --shrink 1 --json
exec faulty.yaml -- ibtwin link leaf-su01-r0 2 --json
exec faulty.yaml -- ibtwin collect -o collected.trace --rate 0 --json
exec faulty.yaml -- ibtwin advance 1h --json
exec faulty.yaml -- ibtwin repair replace-fan leaf-su01-r1 --json
exec faulty.yaml -- ibtwin inject 'kind: no-standby' --json
run recurring-incident --json
rehearse four.yaml --json
rehearse plan.csv --site site.yaml --json
drill submit drill --json
monitor faulty.yaml --json
monitor late.yaml --until 2026-09-13 --json
diff four.yaml faulty.yaml --json
list --json
"""

# No run can be made to print it: shrinking would have to crash.
NEVER_PRINTED = "output/campaign.json#/properties/failures/items/properties/not_shrunk"


def prepare() -> None:
    for name, text in FILES.items():
        Path(name).write_text(text)
    for name in "faulty", "late":
        product.output("import", f"{name}.yaml", "-o", f"{name}.trace")
    product.write_log("four.yaml")
    product.output("drill", "start", "late.yaml", "-o", "drill")
    Path("answer.yaml").replace("drill/answer.yaml")


def serve() -> Any:
    command = [product.PROGRAM, "serve", "two.yaml", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            text = ""
            for line in server.stdout or []:
                text += line
                if line.rstrip().endswith("}"):
                    break
            return json.loads(text)
        finally:
            server.terminate()


def outputs() -> Iterator[tuple[str, Any]]:
    fixtures = shlex.quote(str(product.ROOT / "tests/fixtures"))
    for line in RUNS.format(fixtures=fixtures).strip().splitlines():
        yield line.split("-- ibtwin ")[-1], json.loads(product.output(*shlex.split(line)))
    yield "serve", serve()


def commands_with_json() -> set[str]:
    commands = re.findall(r"^  ([a-z]+) ", product.output("--help"), re.MULTILINE)
    return {command for command in commands if "  --json " in product.output(command, "--help")}


def find_faults() -> list[str]:
    prepare()
    faults = []
    used = set()
    untried = commands_with_json()
    for line, printed in outputs():
        command = line.split()[0]
        untried.discard(command)
        schema = Schema.named(f"output/{command}")
        faults += [f"{line}: {error}" for error in schema.errors(printed)]
        for place in places(printed, [schema]):
            used.update(place.schemas)
            if not place.schemas:
                faults.append(f"{command}: no schema describes {spelt(place.keys)}")
    described = [
        key
        for path in sorted(FOLDER.glob("output/*.json"))
        for key in Schema.named(f"output/{path.stem}").properties()
    ]
    print(f"{len(described)} keys are described")
    faults += [f"no run prints {k}" for k in described if k not in used and str(k) != NEVER_PRINTED]
    return faults + [f"no run tries `{command} --json`" for command in sorted(untried)]


product.test(find_faults)
