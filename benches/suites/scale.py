"""Each engine at a usual size and at ten times that, to show how time and memory grow."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import BENCHES, SCRATCH, Row, fairground, measure

TITLE = "Ten times the size"

KUHN = BENCHES / "games" / "kuhn.fair"


def saved(name: str, lines: list[str]) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / name).write_text("\n".join(lines) + "\n")
    return SCRATCH / name


def long_rules(lines: int) -> Path:
    steps = [f"if d6 > {1 + line % 5} {{ total += 1 }}" for line in range(lines)]
    return saved("long.fair", ["var total = 0", *steps, "report total"])


def ladder(sections: int) -> Path:
    cards = [f"R{at} n{at} n{at + 1} 1k\nC{at} n{at + 1} 0 1n" for at in range(sections)]
    source = "V1 n0 0 PULSE(0 5 0 1u 1u 1m 2m)"
    return saved(
        "ladder.cir", ["Ladder", source, *cards, ".tran 10u 10m", ".meas tran top MAX v(n5)"]
    )


def tally(rolls: int) -> Path:
    luck = random.Random(1)
    return saved("rolls.csv", [str(luck.randint(1, 6)) for _ in range(rolls)])


# What is measured, its usual size, and the arguments for a size.
WORK: list[tuple[str, int, Callable[[int], list[str | Path]]]] = [
    ("Means of rules with {} lines", 1000, lambda n: ["odds", long_rules(n), "--means"]),
    ("Odds of {} cans", 32, lambda n: ["odds", "tin-can-alley", f"--set=cells={n}"]),
    ("Solitaire Pig to {}", 100, lambda n: ["solve", "pig-solitaire", f"--set=goal={n}"]),
    ("Kuhn poker with {} cards", 13, lambda n: ["solve", KUHN, f"--set=cards={n}"]),
    (
        "A match of {} rounds",
        200,
        lambda n: ["match", "hot-slot", f"--rounds={n}", "--bankroll=100"],
    ),
    ("A sweep of {} settings", 20, lambda n: ["sweep", "hot-slot", f"--vary=slots=1..{n}"]),
    ("{} simulated rounds", 1_000_000, lambda n: ["simulate", "tin-can-alley", f"--rounds={n}"]),
    ("An RC ladder of {} sections", 100, lambda n: ["circuit", ladder(n)]),
    ("{} rounds on Hot Slot", 200, lambda n: ["run", "hot-slot", f"--rounds={n}"]),
    ("A tally of {} rolls", 100_000, lambda n: ["audit", tally(n), "--expect=d6"]),
]


def rows() -> Iterator[Row]:
    for work, usual, arguments in WORK:
        for size in (usual, 10 * usual):
            yield Row(
                work.format(f"{size:,}"), measure([fairground(), *arguments(size)], repeats=2)
            )
