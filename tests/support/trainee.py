#!/usr/bin/env python3
"""A scripted trainee. Run in a drill's folder, inside `ibtwin exec .` if there is access, it prints
an answer. It reads the papers and the tools' output, and never asks the inspector."""

import csv
import datetime
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

Port = tuple[str, int]  # a node's GUID, and a port number
Row = dict[str, str]
Cables = dict[Port, Port]


def run(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def sheet(path: str) -> list[Row]:
    return list(csv.DictReader(Path(path).read_text().splitlines())) if Path(path).exists() else []


def declared(key: str) -> str:
    found = re.search(rf"^ +{key}: (.*)", Path("papers/site.yaml").read_text(), re.M)
    return found[1] if found else ""


@dataclass
class Site:
    has_access: bool = not Path("evidence/fabric.db_csv").exists()
    database: str = ""
    plan: Cables = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    switches: set[str] = field(default_factory=set)
    found: dict[str, tuple[list[str], int]] = field(default_factory=dict)
    slows_a_host: bool = False

    def section(self, name: str) -> list[Row]:
        found = re.search(rf"^START_{name}\n(.*?)^END_", self.database, re.M | re.S)
        return list(csv.DictReader(found[1].splitlines())) if found else []

    def by_port(self, name: str) -> dict[Port, Row]:
        rows = {(row["NodeGuid"], int(row["PortNum"])): row for row in self.section(name)}
        return {port: row for port, row in rows.items() if port in self.plan}

    def report(self, rule: str, places: list[str], among: int = 1) -> None:
        if places:
            self.found[rule] = (places, among)

    def report_ports(self, rule: str, ports: list[Port], among: int) -> None:
        self.report(rule, [f"{self.names[guid]} port {number}" for guid, number in ports], among)

    def report_links(self, rule: str, ports: list[Port], cables: Cables) -> None:
        links = sorted({min(port, cables[port]) for port in ports})
        self.report_ports(rule, links, len(self.plan) // 2)
        if rule in ("dark", "reduced-width", "reduced-speed"):
            self.slows_a_host |= any(guid not in self.switches for guid, _ in ports)

    def report_if(self, rule: str, broken: bool) -> None:
        self.report(rule, [""] * broken)


def read_plan(site: Site) -> None:
    for row in sheet("papers/cabling-plan.csv"):
        a, z = ((row[f"{end}-GUID"], int(row[f"{end}-Port"])) for end in "AZ")
        site.plan |= {a: z, z: a}
        for end in "AZ":
            site.names[row[f"{end}-GUID"]] = row[f"{end}-Node"]
            if row[f"{end}-Type"] == "switch":
                site.switches.add(row[f"{end}-GUID"])


def read_links(site: Site) -> tuple[Cables, dict[Port, tuple[str, str]]]:
    """The cables that are up, and the width and speed at each port."""
    cables: Cables = {}
    rates: dict[Port, tuple[str, str]] = {}
    if site.has_access:
        link = r'^(0x\w+) ".*?" +\d+ +(\d+)\[.*?\( *(\d+X) +([\d.]+) Gbps'
        link += r".*?==> +(0x\w+) +\d+ +(\d+)"
        for guid, number, width, speed, far, far_number in re.findall(
            link, run("iblinkinfo", "-l"), re.M
        ):
            cables[guid, int(number)] = (far, int(far_number))
            rates[guid, int(number)] = (width, speed)
    else:
        for row in site.section("LINKS"):
            a, z = ((row[f"NodeGuid{end}"], int(row[f"PortNum{end}"])) for end in "12")
            cables |= {a: z, z: a}
        for port, row in site.by_port("PORTS").items():
            rates[port] = (row["LinkWidthActv"], row["LinkSpeedActv"])
    return {port: far for port, far in cables.items() if port in site.plan}, rates


def check_cabling(site: Site) -> Cables:
    cables, rates = read_links(site)
    lost = site.switches - {guid for guid, _ in cables}
    site.report("missing-switch", [site.names[guid] for guid in lost], len(site.switches))
    down = [port for port, far in site.plan.items() if not {port[0], far[0]} & lost]
    site.report_links("dark", [port for port in down if port not in cables], site.plan)
    site.report_links("miswired", [p for p in cables if cables[p] != site.plan[p]], cables)
    for index, rule in enumerate(["reduced-width", "reduced-speed"]):
        usual = Counter(rates[port][index] for port in cables).most_common(1)[0][0]
        site.report_links(rule, [p for p in cables if rates[p][index] != usual], cables)
    return cables


def check_health(site: Site, cables: Cables) -> None:
    errors = site.by_port("PHY_DB16")
    raw_ber = {p: int(errors[p]["field12"]) * 10.0 ** -int(errors[p]["field13"]) for p in cables}
    site.report_links("high-ber", [p for p in cables if raw_ber[p] > 1.01e-5], cables)
    downs = {
        (row["NodeGUID"], int(row["PortNumber"])): int(row["LinkDownedCounter"])
        for row in site.section("PM_INFO")
    }
    site.report_links("flapping", [p for p in cables if downs[p] > 4], cables)
    light = site.by_port("CABLE_INFO")

    def loss_db(port: Port) -> float:
        sent, received = light[cables[port]], light[port]
        return max(float(sent[f"TX{n}Power"]) - float(received[f"RX{n}Power"]) for n in "1234")

    site.report_links("light-loss", [p for p in cables if loss_db(p) > 3.5], cables)
    failed = [row["NodeGuid"] for row in site.section("POWER_SUPPLIES") if row["DCState"] != "OK"]
    site.report("failed-power-supply", [site.names[g] for g in failed], len(site.switches))
    past = defaultdict(list)
    for row in sheet("evidence/receive-power.csv"):
        past[f"{row['Device']} port {row['Port']}"].append(float(row["Weakest lane dBm"]))
    site.report("rx-power-drift", [p for p, dbm in past.items() if dbm[0] - dbm[-1] > 1], len(past))


def check_configuration(site: Site) -> None:
    releases = {
        row["NodeGUID"]: row["FWInfo_Extended_Minor"]
        for row in site.section("NODES_INFO")
        if row["NodeGUID"] in site.switches
    }
    usual = Counter(releases.values()).most_common(1)[0][0]
    odd = [site.names[guid] for guid, release in releases.items() if release != usual]
    site.report("firmware-drift", odd, len(releases))
    site.report_if("no-standby-manager", len(site.section("SM_INFO")) < 2)
    engine = Path("evidence/opensm.conf").read_text().split()[1]
    log = Path("evidence/opensm.log").read_text()
    site.report_if("routing-fallback", f"{engine} tables" not in log)


def check_papers(site: Site) -> None:
    scheduled = {row["Serial"] for row in sheet("papers/schedule.csv")}
    optics = {row["SN"]: port for port, row in site.by_port("CABLE_INFO").items()}
    strangers = [port for serial, port in optics.items() if scheduled and serial not in scheduled]
    site.report_ports("unscheduled-optic", strangers, len(optics))
    site.report_if("licence-not-assignable", declared("assignable") == "false")
    today = datetime.date.fromisoformat(site.section("RUN_INFO")[0]["Date"][:10])
    updated = datetime.date.fromisoformat(declared("runbooks") or today.isoformat())
    site.report_if("runbook-stale", (today - updated).days > 90)


def print_answer(site: Site) -> None:
    rules = run("ibtwin", "new", "rules")
    lost: Counter[str] = Counter()
    severities = set()
    print("findings:")
    for rule, (places, among) in site.found.items():
        entry = rf"^  {rule}:\n +layer: (\w+)\n +severity: (\w+).*?deductions: (.*?)$"
        layer, severity, bands = re.findall(entry, rules, re.M | re.S)[0]
        lost[layer] += max(
            int(points)
            for share, points in re.findall(r"([\d.]+)%: (\d+)", bands)
            if 100 * len(places) / among > float(share)
        )
        severities.add(severity)
        print(f"  - {{rule: {rule}, severity: {severity}, ports: [{', '.join(places)}]}}")
    unseen = 0 if sheet("evidence/receive-power.csv") else 4  # what fading light could cost
    if max(lost.values(), default=0) > 10 or lost.total() > 30:
        print("verdict: fail")
    elif not (sheet("papers/schedule.csv") and declared("assignable") and declared("runbooks")):
        print("verdict: incomplete")
    elif "high" in severities or site.slows_a_host or lost.total() + unseen > 10:
        print("verdict: pass-with-conditions")
    else:
        print("verdict: pass")


def main() -> None:
    site = Site()
    if site.has_access:
        run("ibtwin", "export", "-o", "today")
    site.database = Path("today" if site.has_access else "evidence", "fabric.db_csv").read_text()
    read_plan(site)
    check_health(site, check_cabling(site))
    check_configuration(site)
    check_papers(site)
    print_answer(site)


if __name__ == "__main__":
    main()
