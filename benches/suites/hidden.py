"""Games with hidden information, read from `.efg` files, beside Gambit, HiGHS and OpenSpiel."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness import BASELINES, SCRATCH, Row, Run, agree, fairground, measure, python_with, run

TITLE = "Hidden information"

# Seconds after which a peer is stopped. Its row then gives a lower bound on the ratio.
GAMBIT_CAP, CFR_CAP = 120, 60
EXPLOITABILITY = 0.001
LEDUC, LIARS_DICE = "leduc_poker", "liars_dice(dice_sides=6)"


def peer_command(*arguments: str | Path) -> list[str | Path]:
    python = python_with("open-spiel", "pygambit", "scipy")
    return [python, BASELINES / "peers.py", *arguments]


def peer(*arguments: str | Path) -> Any:
    return json.loads(run(peer_command(*arguments))[1])


def export(game: str, name: str) -> Path:
    file = SCRATCH / name
    if not file.exists():
        file.write_text(run(peer_command("export", game))[1])
    return file


def solve(game: Path | str, *flags: str) -> Run:
    return measure([fairground(), "solve", game, "--json", "--no-strategy", *flags])


def exact_value(ours: Run) -> Fraction:
    return Fraction(ours.json()["value"]["exact"])


def near(work: str, ours: float, theirs: float, tolerance: float) -> None:
    if abs(ours - theirs) > tolerance:
        sys.exit(f"{work}: {ours} is not within {tolerance} of {theirs}")


def beside_gambit(work: str, file: Path, ours: Run) -> Row:
    peer_name, seconds = "Gambit's exact LP", float(GAMBIT_CAP)
    try:
        output = subprocess.check_output(peer_command("gambit", file), timeout=GAMBIT_CAP)
    except subprocess.TimeoutExpired:
        peer_name += " (stopped unfinished)"
        near(work, float(exact_value(ours)), peer("highs", file)["value"], 1e-7)
    else:
        theirs = json.loads(output)
        agree(work, exact_value(ours), Fraction(theirs["exact"]))
        seconds = theirs["seconds"]
    return Row(work, ours, peer_name, seconds, "at least 100×")


def beside_highs(work: str, file: Path, ours: Run) -> Row:
    theirs = peer("highs", file)
    near(work, float(exact_value(ours)), theirs["value"], 1e-7)
    return Row(work, ours, "HiGHS in floats", theirs["seconds"], "at least 0.2×, under 1 GB")


def beside_cfr(name: str, game: str, file: Path, exact: Run) -> Row:
    work = f"{name}, to an exploitability of {EXPLOITABILITY}"
    ours = solve(file, "--approx", str(EXPLOITABILITY))
    near(work, ours.json()["exploitability"]["approx"], 0, EXPLOITABILITY)
    near(work, ours.json()["value"]["approx"], float(exact_value(exact)), EXPLOITABILITY)
    theirs = peer("cfr", game, "--target", str(EXPLOITABILITY), "--cap", str(CFR_CAP))
    stopped = " (stopped unfinished)" if theirs["exploitability"] > EXPLOITABILITY else ""
    return Row(work, ours, f"OpenSpiel's CFR+{stopped}", theirs["seconds"], "at least 50×")


def from_rules(row: Row, game: str) -> Row:
    """The same work, starting from the built-in rules instead of a finished tree."""
    work, ours = f"{row.work}, from its rules", solve(game)
    agree(work, exact_value(ours), exact_value(row.ours))
    return replace(row, work=work, ours=ours)


def rows() -> Iterator[Row]:
    leduc, dice = export(LEDUC, "leduc.efg"), export(LIARS_DICE, "liars_dice_6.efg")
    exact_leduc, exact_dice = solve(leduc), solve(dice)
    leduc_row = beside_gambit("Leduc poker, exact", leduc, exact_leduc)
    yield from (leduc_row, from_rules(leduc_row, "leduc-poker"))
    dice_row = beside_highs("Liar's dice with six sides, exact", dice, exact_dice)
    yield from (dice_row, from_rules(dice_row, "liars-dice"))
    yield beside_cfr("Leduc poker", LEDUC, leduc, exact_leduc)
    yield beside_cfr("Liar's dice with six sides", LIARS_DICE, dice, exact_dice)
