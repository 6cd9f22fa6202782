#!/usr/bin/env python3
"""Uses a page's map with mouse and keyboard, and holds what it shows to the JSON report.

    map_user.py alpha-1|selene|names PAGE.html REPORT.json [NAME...]
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from browser import Browser

TITLE = "#map-panel > header b"
PANEL = "#map-panel"


def same(actual: object, expected: object) -> None:
    assert actual == expected, f"got {actual!r}, expected {expected!r}"


def shows(browser: Browser, selector: str, *parts: str) -> None:
    text = browser.text(selector)
    for part in parts:
        assert part in text, f"{part!r} is not in {text[:2000]!r}"


def lit_cells(browser: Browser) -> int:
    """Outside the overview, which is the first grid."""
    return int(browser.evaluate("""[...document.querySelectorAll(
        '[data-grid]:not([data-grid="0"]) .map-lit')]
        .reduce((sum, path) => sum + path.getAttribute("d").split("M").length - 1, 0)"""))


def finding(report: Any, rule: str) -> Any:
    return next(found for found in report["findings"] if found["rule"] == rule)


def search(browser: Browser, query: str, links: int) -> None:
    browser.fill("#map-search", query)
    same(browser.text(TITLE), f"“{query}”: {links} links")
    same(lit_cells(browser), links)


def fact(browser: Browser, name: str, side: int) -> str:
    text = browser.text(f".map-ends > div:nth-child({side + 1})")
    found = re.search(f"^{name}\n(.+)$", text, re.MULTILINE)
    assert found, f"no {name} in {text!r}"
    return found[1]


def fits_a_phone(browser: Browser) -> None:
    browser.resize(360)
    same(browser.evaluate("""[...document.querySelectorAll("#map, #map svg, #map figure")]
        .filter((element) => element.getBoundingClientRect().right > innerWidth).length"""), 0)


def alpha_1(browser: Browser, report: Any) -> None:
    for rule in ("miswired", "dark", "high-ber"):
        found = finding(report, rule)
        browser.click(f'[data-finding="{found["id"]}"]')
        same(lit_cells(browser), found["count"])
        shows(browser, PANEL, *(item["detail"] for item in found["items"]))
        browser.press("Escape")
        same(lit_cells(browser), 0)

    # The first mark among the uplinks is found by its place on the screen alone.
    browser.click('[data-grid="9"] path[fill="#c26a00"]')
    shows(browser, PANEL, "Up at 4x NDR", finding(report, "high-ber")["id"], "Rx (dBm)",
          "Module part", "Receive power, weakest lane (dBm)", "Raw BER between", "limit ")
    same(browser.count("#map-panel .map-plot .map-limit"), 4)
    ends = [re.sub(r" port .*", "", end) for end in browser.text(TITLE).split(" ↔ ")]
    assert any(all(f"{end} port" in item["subject"] for end in ends)
               for item in finding(report, "high-ber")["items"]), ends

    guid, serial = fact(browser, "GUID", 1), fact(browser, "Module serial", 0)
    browser.press("Escape")
    search(browser, "gpu-007", 8)
    search(browser, guid.upper(), 64)
    search(browser, serial, 2)  # a module has two ports
    search(browser, "no such thing", 0)

    # A port as the report prints it; and port 1 comes before ports 10 to 19.
    browser.fill("#map-search", finding(report, "dark")["items"][0]["subject"].split(" <-> ")[1])
    shows(browser, PANEL, finding(report, "dark")["items"][0]["detail"])
    browser.fill("#map-search", "leaf-su01-r0 port 1")
    same(lit_cells(browser), 1)
    shows(browser, "#map-panel li", "gpu-001 mlx5_0")
    unread = finding(report, "unscheduled-optic")["items"][0]["detail"].split()[-1]
    browser.fill("#map-search", unread)
    shows(browser, PANEL, f"{unread} is on the collateral schedule")

    browser.fill("#map-search", "gpu-002")
    for key in ("Enter", "Tab", "Tab", "Enter"):
        browser.press(key)
    shows(browser, TITLE, "gpu-002 ")
    browser.press("Escape")
    browser.evaluate("document.querySelector('[data-grid=\"1\"]').focus()")
    for key in ("Enter", "ArrowDown", "ArrowDown", "ArrowRight"):
        browser.press(key)
    shows(browser, TITLE, "gpu-003 ", "leaf-su01-r1 ")
    fits_a_phone(browser)


def selene(browser: Browser, report: Any) -> None:
    found = finding(report, "uneven-uplinks")
    browser.click(f'[data-finding="{found["id"]}"]')
    shows(browser, TITLE, f"{found['count']} switches short of uplinks")
    assert lit_cells(browser) > found["count"]
    listed = browser.evaluate('document.querySelectorAll("#map-panel li").length')
    assert listed == found["count"], f"{listed} rows for {found['count']} switches"
    browser.click("#map-panel li button")
    shows(browser, PANEL, " uplinks; ")
    browser.click("#map-panel li button")
    shows(browser, PANEL, "Up at 4x HDR", "uplinks; ", "The evidence holds no readings.")
    browser.press("Escape")
    search(browser, "luna-0001", 8)
    fits_a_phone(browser)


def names(browser: Browser, _: Any) -> None:
    labels = browser.evaluate(
        '[...document.querySelectorAll("#map text")].map((label) => label.textContent)')
    for name in sys.argv[4:]:
        assert name in labels, f"{name!r} is not among {labels}"
        browser.fill("#map-search", name)
        browser.click("#map-panel li button")
        shows(browser, TITLE, name)
        browser.press("Escape")
    same(browser.count("script"), 2)  # the data and the page's own
    same(browser.count("img"), 0)


def main() -> None:
    use = {"alpha-1": alpha_1, "selene": selene, "names": names}[sys.argv[1]]
    with Browser() as browser:
        browser.open(sys.argv[2])
        browser.wait_for(".map-controls:not([hidden])")
        grids = browser.count("#map svg[data-grid]")
        use(browser, json.loads(Path(sys.argv[3]).read_text()))
        browser.open(sys.argv[2], scripts=False)
        same(browser.count("#map svg[data-grid]"), grids)
        same(browser.count(".map-controls[hidden]"), 1)
        same(browser.problems, [])
        same(browser.requests, [])


if __name__ == "__main__":
    main()
