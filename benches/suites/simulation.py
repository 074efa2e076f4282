"""Simulation beside C that does the same work, on one thread, and beside itself on two."""

import math
import sys
from collections.abc import Iterator

from harness import BENCHES, Command, Row, compile_c, fairground, in_turns, measure

TITLE = "Simulation"

REPEATS = 9
# The name in montecarlo.c and of the rules file, the report that both average, and the rounds.
GAMES = {
    "Tin Can Alley": ("tincan", "shots", 5_000_000),
    "Hot Slot": ("hotslot", "first", 50_000_000),
    "Craps": ("craps", "shooter", 50_000_000),
}


def simulate(game: str, rounds: int, threads: int) -> Command:
    rules = BENCHES / "rules" / f"{game}.fair"
    flags = ["--rounds", str(rounds), "--threads", str(threads), "--json", "--no-exact"]
    return [fairground(), "simulate", rules, *flags]


def check(work: str, ours: dict[str, float], theirs: dict[str, float]) -> None:
    """A time counts only if the two means are as near as chance makes them."""
    error = math.hypot(ours["standard_error"], theirs["std_error"])
    if abs(ours["mean"] - theirs["mean"]) > 5 * error:
        sys.exit(f"{work}: we give a mean of {ours['mean']}, C gives {theirs['mean']}")


def rows() -> Iterator[Row]:
    program = compile_c("montecarlo.c", "-O3", "-march=native", "-lm")
    for title, (game, report, rounds) in GAMES.items():
        work = f"{title}, {rounds:,} rounds"
        one, two, in_c = in_turns(
            simulate(game, rounds, 1),
            simulate(game, rounds, 2),
            [program, game, str(rounds)],
            repeats=REPEATS,
        )
        if one.json()["reports"] != two.json()["reports"]:
            sys.exit(f"{work}: two threads give another result than one")
        check(work, one.json()["reports"][report], in_c.json())
        yield Row(f"{work}, one thread", one, "`montecarlo.c`", in_c.seconds, "at least 0.8×")
        yield Row(f"{work}, two threads", two, "one thread", one.seconds, "at least 1.8×")
    shortest = measure(simulate("craps", 1, 1))
    yield Row("Craps: start, compile and play one round", shortest, target="a few ms")
