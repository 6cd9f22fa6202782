#!/usr/bin/env python3
"""Holds the manual to the product. Prints each fault that it finds, and then exits 1.

    manual.py run PAGE...       runs each page's examples, in an empty folder of its own
    manual.py links ROOT        every relative link resolves, and the README lists every page
    manual.py references ROOT   the references have every command, option, fault kind and rule

docs/architecture.md says how an example is marked. `ibtwin` is the one on PATH.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

OPTION = r"(?<![\w-])--?[A-Za-z][\w-]*"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def parse(page: Path) -> Element:
    return ElementTree.fromstring(
        output_of("cmark-gfm", "--extension", "table", "--to", "xml", "--sourcepos", str(page))
    )


def line_of(element: Element) -> int:
    return int(element.get("sourcepos", "0:").split(":")[0])


def words_of(element: Element) -> str:
    leaves = (leaf for leaf in element.iter() if len(leaf) == 0)
    return "".join(leaf.text or " " for leaf in leaves)


@dataclass
class Step:
    line: int
    command: str
    shown: list[str] = field(default_factory=list)


def steps_of(page: Path) -> list[Step]:
    steps = []
    for block in parse(page).iterfind(".//{*}code_block"):
        info, text = block.get("info", ""), block.text or ""
        if name := re.search(r"\bfile=(\S+)", info):
            command = f"mkdir -p \"$(dirname {name[1]})\"; cat >{name[1]} <<'END'\n{text}END"
            steps.append(Step(line_of(block), command))
        elif info == "console":
            for number, line in enumerate(text.splitlines(), line_of(block) + 1):
                if line.startswith("$ "):
                    steps.append(Step(number, line[2:]))
                elif steps[-1].command.endswith(("\\", "|")):
                    steps[-1].command += "\n" + line
                else:
                    steps[-1].shown.append(line)
    return steps


def first_missing(shown: list[str], printed: str) -> str | None:
    """Lines must come in order. Spacing does not count, and `...` stands for any text."""
    remaining = iter(" ".join(line.split()) for line in printed.splitlines())
    for line in shown:
        if line.strip() in ("", "..."):
            continue
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
        if not any(re.fullmatch(pattern, candidate) for candidate in remaining):
            return line.strip()
    return None


def run(page: Path) -> Iterator[str]:
    steps = steps_of(page)
    if not steps:
        yield f"{page}: has no example"
    with tempfile.TemporaryDirectory() as records, tempfile.TemporaryDirectory() as folder:
        # One shell for the page, so that a `cd` lasts.
        script = "".join(
            f"{{ {step.command}\n}} >{records}/{i}.out 2>&1; echo $? >{records}/{i}.status\n"
            for i, step in enumerate(steps)
        )
        shell = ["bash", "-o", "pipefail", "-c", script]
        subprocess.run(shell, cwd=folder, stdin=subprocess.DEVNULL, check=True)
        for i, step in enumerate(steps):
            printed = Path(records, f"{i}.out").read_text()
            status = int(Path(records, f"{i}.status").read_text())
            stated = re.search(r"# exits (\d+)$", step.command)
            expected = int(stated[1]) if stated else 0
            if status != expected:
                yield f"{page}:{step.line}: exits {status}, not {expected}:\n{printed}"
            elif missing := first_missing(step.shown, printed):
                yield f"{page}:{step.line}: does not print '{missing}':\n{printed}"


def anchors_of(document: Element) -> set[str]:
    """As GitHub makes them."""
    titles = (words_of(heading).lower() for heading in document.iterfind(".//{*}heading"))
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}


def links(root: Path) -> Iterator[str]:
    readme = root / "README.md"
    documents = {page: parse(page) for page in [readme, *sorted(root.glob("docs/**/*.md"))]}
    indexed = {readme}
    for page, document in documents.items():
        for link in document.iterfind(".//*[@destination]"):
            destination = link.attrib["destination"]
            if re.match(r"\w+:", destination):
                continue
            path, _, anchor = destination.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists():
                yield f"{page}:{line_of(link)}: {destination}: no such file"
            elif anchor and anchor not in anchors_of(documents.get(target, Element(""))):
                yield f"{page}:{line_of(link)}: {destination}: no such heading"
    for link in documents[readme].iterfind(".//{*}table//{*}link"):
        indexed.add((root / link.attrib["destination"]).resolve())
    for page in sorted(documents.keys() - indexed):
        yield f"{page}: is not in the README's index"


def rows_of(page: Path) -> Iterator[tuple[str, list[str]]]:
    """Each heading by itself and with each table row below it, as the text of the cells."""
    heading = ""
    for block in parse(page):
        if block.tag.endswith("heading"):
            heading = words_of(block)
            yield heading, [""]
        for row in block.iterfind("{*}table_row"):
            yield heading, [words_of(cell) for cell in row]


def documented_options(page: Path, command: str) -> set[str] | None:
    """Those in the command's own section, and the shared ones whose second cell names it."""
    rows = list(rows_of(page))
    if not any(heading == command for heading, _ in rows):
        return None
    return {
        option
        for heading, cells in rows
        if heading == command
        or (heading == "Shared options" and command in "".join(cells[1:2]).split(", "))
        for option in re.findall(OPTION, cells[0])
    }


def commands(page: Path) -> Iterator[str]:
    names = re.findall(r"^  ([a-z]+)  ", output_of("ibtwin", "--help"), re.MULTILINE)
    if not names:
        yield "ibtwin --help lists no command"
    for command in names:
        usage = output_of("ibtwin", command, "--help")
        listed = " ".join(re.findall(r"^  ((?:-\w, )?--[\w-]+)", usage, re.MULTILINE))
        taken = set(re.findall(OPTION, listed)) - {"-h", "--help"}
        documented = documented_options(page, command)
        if documented is None:
            yield f"{page}: has no section on {command}"
            continue
        yield from (f"{page}: lacks {command} {option}" for option in sorted(taken - documented))
        yield from (f"{page}: {command} takes no {option}" for option in sorted(documented - taken))


def catalogue(page: Path, entries: list[dict[str, Any]]) -> Iterator[str]:
    """Each entry has a row that starts with its name, and names its parameters."""
    rows = [cells for _, cells in rows_of(page)]
    for entry in entries:
        own = " ".join(" ".join(cells) for cells in rows if entry["name"] in cells[0].split(", "))
        if not own:
            yield f"{page}: lacks {entry['name']}"
        for parameter in entry.get("parameters", []):
            if f"{parameter['name']}: {parameter['default']}" not in own:
                yield f"{page}: lacks {entry['name']}'s {parameter['name']}: {parameter['default']}"


def references(root: Path) -> Iterator[str]:
    shipped = json.loads(output_of("ibtwin", "list", "--json"))
    yield from commands(root / "docs/commands.md")
    yield from catalogue(root / "docs/fabrics.md", shipped["presets"])
    yield from catalogue(root / "docs/scenarios.md", shipped["faults"])
    yield from catalogue(root / "docs/rules.md", shipped["rules"])


def main() -> None:
    check = {"run": run, "links": links, "references": references}[sys.argv[1]]
    faults = [fault for path in sys.argv[2:] for fault in check(Path(path).resolve())]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
