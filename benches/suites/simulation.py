"""Simulation beside C that does the same work, on one thread, and beside itself on two."""

import json
import math
import sys
from collections.abc import Iterator

from harness import BENCHES, Row, Run, compile_c, fairground, measure, run

TITLE = "Simulation"

REPEATS = 3
# The name in montecarlo.c and of the rules file, the report that both average, and the rounds.
GAMES = {
    "Tin Can Alley": ("tincan", "shots", 5_000_000),
    "Hot Slot": ("hotslot", "first", 50_000_000),
    "Craps": ("craps", "shooter", 50_000_000),
}


def simulate(game: str, rounds: int, threads: int) -> Run:
    rules = BENCHES / "rules" / f"{game}.fair"
    flags = ["--rounds", str(rounds), "--threads", str(threads), "--json", "--no-exact"]
    return measure([fairground(), "simulate", rules, *flags], repeats=REPEATS)


def seconds_in_c(game: str, rounds: int, ours: dict[str, float]) -> float:
    """A time counts only if the two means are as near as chance makes them."""
    program = compile_c("montecarlo.c", "-O3", "-march=native", "-lm")
    seconds, output = min(run([program, game, str(rounds)]) for _ in range(REPEATS))
    theirs = json.loads(output)
    error = math.hypot(ours["standard_error"], theirs["std_error"])
    if abs(ours["mean"] - theirs["mean"]) > 5 * error:
        sys.exit(f"{game}: we give a mean of {ours['mean']}, C gives {theirs['mean']}")
    return seconds


def rows() -> Iterator[Row]:
    for title, (game, report, rounds) in GAMES.items():
        work = f"{title}, {rounds:,} rounds"
        one, two = simulate(game, rounds, 1), simulate(game, rounds, 2)
        if one.json()["reports"] != two.json()["reports"]:
            sys.exit(f"{work}: two threads give another result than one")
        in_c = seconds_in_c(game, rounds, one.json()["reports"][report])
        yield Row(f"{work}, one thread", one, "montecarlo.c", in_c, "at least 0.8×")
        yield Row(f"{work}, two threads", two, "one thread", one.seconds, "at least 1.8×")
    shortest = simulate("craps", 1, 1)
    yield Row("Craps: start, compile and play one round", shortest, target="a few ms")
