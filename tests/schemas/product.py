"""Runs the program that $IBTWIN names, and reads what it says of a file."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any, Callable, NoReturn

PROGRAM = os.environ["IBTWIN"]
ROOT = Path(__file__).resolve().parents[2]
TWO_NODES = {"preset": "h100-ndr", "nodes": 2}

# So far from every key and choice that the program lists them all, instead of the nearest.
NONSENSE = "z" * 30

# What reads each kind of file, given its name last.
READERS = {
    "answer": "drill submit",
    "columns": "inspect two.yaml --columns",
    "costs": "plan two.yaml --costs",
    "equivalents": "test two.yaml --mutate --equivalents",
    "platform": "bench --nodes 2 -e 8 --platform",
    "rules": "inspect two.yaml --rules",
    "scenario": "run",
    "site": "inspect two.yaml --site",
}


def run(*arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


def output(*arguments: str) -> str:
    """What a command prints, even if it finds fault with the fabric."""
    done = run(*arguments)
    if done.returncode not in (0, 1):
        sys.exit(f"ibtwin {' '.join(arguments)} exited {done.returncode}: {done.stderr}")
    return done.stdout


def write_log(scenario: str) -> None:
    """Writes run.log, which passes for a measured nccl-tests run on the scenario's fabric."""
    lines = output("bench", scenario, "-b", "1M", "-e", "8G").splitlines(keepends=True)
    Path("run.log").write_text("".join(line for line in lines if "Modelled" not in line))


def refusal(kind: str, document: Any) -> str | None:
    """Why the program refuses the document as a file of this kind, or None if it takes it."""
    if kind == "answer" and not Path("drill").exists():
        output("drill", "start", "two.yaml", "-o", "drill")
    path = Path("drill/answer.yaml" if kind == "answer" else "given.yaml")
    path.write_text(json.dumps(document, indent=1))  # JSON is YAML
    done = run(*READERS[kind].split(), "drill" if kind == "answer" else str(path))
    if done.returncode in (0, 1):
        return None
    if done.returncode != 2 or not re.search(rf"{path.name}:\d+: ", done.stderr):
        sys.exit(f"the program did not name a line of {path}, but said: {done.stderr}")
    return done.stderr.strip()


def choices_in(message: str) -> tuple[list[str], int] | None:
    """The choices that a refusal names, and how many more it leaves out."""
    listed = re.search(r"the choices are (.*?)(?: and (\d+) more)?$", message)
    return (re.split(", | and ", listed[1]), int(listed[2] or 0)) if listed else None


def range_in(message: str) -> dict[str, Any] | None:
    """The range that a refusal names, as a schema."""
    named = re.search(r"must be a (whole )?number from (\S+) to (\S+), not", message)
    if not named:
        return None
    least, most = (json.loads(end.replace(",", "")) for end in named.group(2, 3))
    return {"type": "integer" if named[1] else "number", "minimum": least, "maximum": most}


def test(find_faults: Callable[[], list[str]]) -> NoReturn:
    """Runs a test in a scratch folder that holds two.yaml, and fails if it finds any fault."""
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("two.yaml").write_text(
            "fabric: {preset: h100-ndr, nodes: 2}\nduration: 1d\nexpect: {total: 100}\n"
        )
        faults = find_faults()
    sys.exit("\n".join(dict.fromkeys(faults)) or None)
