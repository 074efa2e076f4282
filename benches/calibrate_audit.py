"""Audits sound and faulty machines, and checks that each gets its verdict for the right reason.

python3 benches/calibrate_audit.py [EFFORT [SEEDS [PROGRAM]]]
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness import ROOT, SCRATCH, fairground, run

SKETCHES = ROOT / "crates" / "fairground" / "tests" / "audit"
EXPECT = {"analog_seed": "d14", "jackpot": "pick([0, 1000], [99, 1])", "noise_seed": "pick([0, 1])"}
SOUND_BUILT_INS = ["led-die"]
# An animation makes the one a hundred times as dear as the rest, and the other prints nothing.
LEFT_OUT = {"chatty", "slow_scan"}


def wanted(sketch: Path) -> str:
    """A sketch's first line says what is wrong with it, as in `// Cold start: …`."""
    label = sketch.read_text().removeprefix("// ").replace(",", ":").split(":")[0]
    return label.lower().replace(" ", "-")


def outcome(command: list[str | Path]) -> str:
    report = json.loads(subprocess.run([*command, "--json"], stdout=subprocess.PIPE).stdout)
    kinds = sorted({finding["kind"] for finding in report["findings"]})
    return " and ".join(kinds) or str(report["verdict"])


def main(effort: str = "normal", seeds: str = "8", program: str = "") -> None:
    machines: list[tuple[str, str, list[str | Path]]] = [
        (name, "sound", [name]) for name in SOUND_BUILT_INS
    ]
    for sketch in sorted(SKETCHES.glob("*.ino"), key=wanted, reverse=True):
        if sketch.stem not in LEFT_OUT:
            run([ROOT / "scripts" / "build-sketch", sketch, SCRATCH])
            flags = ["--button", "D2", "--expect", EXPECT.get(sketch.stem, "d6")]
            machines.append((sketch.stem, wanted(sketch), [SCRATCH / f"{sketch.stem}.hex", *flags]))
    print("| Machine | It is | Audits |\n|---|---|---|")
    for name, truth, target in machines:
        audit = [program or fairground(), "audit", *target, "--effort", effort]
        runs = range(int(seeds) if truth == "sound" else 1)
        found = Counter(outcome([*audit, "--seed", str(seed + 1)]) for seed in runs)
        counts = ", ".join(f"{count} {what}" for what, count in found.most_common())
        print(f"| `{name}` | {truth} | {counts} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
