"""Whole audits at the default effort. No other tool does this, so there is no peer."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SCRATCH, Row, fairground, measure, run

TITLE = "Audits"

SKETCH = ROOT / "crates" / "fairground" / "tests" / "audit" / "sound.ino"
# The harness takes any status but 0 as a failure, and 1 is a verdict here.
ALLOW_UNFAIR = ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh"]


def audit(work: str, target: list[str | Path], kinds: set[str], seconds: int) -> Row:
    ours = measure([*ALLOW_UNFAIR, fairground(), "audit", *target, "--json"], repeats=1)
    report = ours.json()
    found = {finding["kind"] for finding in report["findings"]}
    if found != kinds:
        sys.exit(f"{work}: the findings are {sorted(found)}, not {sorted(kinds)}")
    rate = report["rounds"] / ours.seconds
    work = f"{work}: {report['rounds']:,} rounds, {rate:,.0f} a second"
    return Row(work, ours, target=f"{seconds} s, under 1 GB")


def rows() -> Iterator[Row]:
    run([ROOT / "scripts" / "build-sketch", SKETCH, SCRATCH])
    die: list[str | Path] = [SCRATCH / "sound.hex", "--button", "D2", "--expect", "d6"]
    yield audit("A die sketch", die, set(), 30)
    yield audit("Hot Slot", ["hot-slot"], {"sequence"}, 30)
    yield audit("Believe it or not", ["believe-it-or-not"], {"timing", "sequence"}, 180)
    yield audit("The improved relay machine", ["believe-it-or-not-improved"], set(), 180)
    yield audit("Tin Can Alley", ["tin-can-alley"], set(), 180)
