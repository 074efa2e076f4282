"""Netlists and circuit machines, beside ngspice."""

import csv
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import BASELINES, ROOT, SCRATCH, Row, fairground, measure, run

TITLE = "Circuits"

NETLISTS = BASELINES / "spice"
HOT_SLOT = ROOT / "crates" / "api" / "built-in" / "hot-slot.cir"
CYCLES = "t_100_cycles TRIG v(out) VAL=4 FALL=10 TARG v(out) VAL=4 FALL=110"


def ngspice_value(output: str, name: str) -> float:
    found = re.search(rf"^{name}\s*=\s*(\S+)", output, re.MULTILINE)
    if found is None:
        sys.exit(f"ngspice did not measure {name}")
    return float(found[1])


def within(work: str, value: float, expected: float, share: float) -> None:
    if abs(value - expected) > share * abs(expected):
        sys.exit(f"{work}: {value} is not within {share:.1%} of {expected}")


def netlist(file: Path, references: list[dict[str, str]]) -> Row:
    ours = measure([fairground(), "circuit", file, "--json"])
    theirs = measure(["ngspice", "-b", file])
    for row in references:
        name, expected, share = row["measure"], float(row["value"]), row["relative_tolerance"]
        for value in ours.json()["measures"][name], ngspice_value(theirs.output, name):
            within(f"{file.name}, {name}", value, expected, float(share))
    return Row(file.name, ours, "ngspice", theirs.seconds, "at least 1×")


def hot_slot_round() -> Row:
    work = "One round of Hot Slot, with the button held 200 ms"
    ours = measure([fairground(), "run", "hot-slot", "--do", "at 0.001 s hold button for 0.2 s"])
    seconds, output = run(["ngspice", "-b", BASELINES / "hot_slot_round.cir"])
    # The slot depends on bounce and on the count at power-on, so it is the clocks that must agree.
    SCRATCH.mkdir(parents=True, exist_ok=True)
    timed = SCRATCH / "hot_slot_clock.cir"
    timed.write_text(HOT_SLOT.read_text().replace(".end", f".tran 1u 3m uic\n.meas tran {CYCLES}"))
    clock = measure([fairground(), "circuit", timed, "--json"], repeats=1).json()["measures"]
    within(work, clock["t_100_cycles"], ngspice_value(output, "t_100_cycles"), 0.005)
    return Row(work, ours, "ngspice", seconds, "at least 1,000×")


def relay_games(count: int, target: str) -> Row:
    work = f"{count:,} games on the relay machine"
    ours = measure([fairground(), "run", "believe-it-or-not", "--rounds", str(count), "--json"], 1)
    panel = ours.json()["panel"]
    edge = (panel["machine_points"] - panel["player_points"]) / count
    standard_error = (20 / 9 / count) ** 0.5
    within(work, edge, 1 / 3, 4 * standard_error / (1 / 3))
    return Row(work, ours, target=target)


def rows() -> Iterator[Row]:
    yield hot_slot_round()
    yield relay_games(200, "")
    yield relay_games(2000, "under a minute, in the same memory")
    with (NETLISTS / "expected.tsv").open() as table:
        references = list(csv.DictReader(table, delimiter="\t"))
    for name in sorted({row["file"] for row in references}):
        yield netlist(NETLISTS / name, [row for row in references if row["file"] == name])
