"""The emulated Uno beside simavr, on firmware that computes and firmware that waits."""

from collections.abc import Iterator
from pathlib import Path

from harness import (
    ROOT,
    SCRATCH,
    Command,
    Row,
    agree,
    compile_c,
    fairground,
    in_turns,
    measure,
    run,
)

TITLE = "Firmware"

SKETCHES = ROOT / "crates" / "avr" / "tests" / "sketches"
TIN_CAN_ALLEY = ROOT / "crates" / "api" / "built-in" / "tin-can-alley.hex"

# Each run ends halfway between two lines of output.
WORK = [
    ("workload", "arithmetic", 4.0, "at least 3×"),
    ("blink", "waiting in `delay()`", 20.5, "at least 10×"),
    ("unseeded_die", "polling a button", 20.5, "at least 10×"),
    ("spinner", "waiting in `_delay_ms()`", 20.5, "at least 10×"),
    ("sleeper", "asleep between 1 ms ticks", 60.5, "at least 10×"),
]


def built(sketch: str) -> Path:
    folder = SCRATCH / "sketches"
    run([ROOT / "scripts" / "build-sketch", SKETCHES / f"{sketch}.ino", folder])
    return folder / f"{sketch}.hex"


def beside(work: str, ours: Command, theirs: Command, target: str) -> Row:
    mine, simavr = in_turns(ours, theirs)
    agree(work, mine.output, simavr.output)
    return Row(work, mine, "simavr", simavr.seconds, target)


def rows() -> Iterator[Row]:
    simavr = compile_c("simavr_run.c", "-O2", "-I/usr/include/simavr", "-lsimavr")
    for sketch, activity, seconds, target in WORK:
        file = built(sketch)
        ours: Command = [fairground(), "run", file, "--seconds", str(seconds)]
        work = f"`{sketch}`, {activity}, {seconds:g} s"
        yield beside(work, ours, [simavr, file, str(seconds)], target)

    # simavr has no display, and reads 0 V on an open pin.
    play: Command = [fairground(), "run", TIN_CAN_ALLEY, "--seconds"]
    bare = [*play, "300", "--volts", "A0=0"]
    work = "Tin Can Alley, no display, ten rounds, woken every 10 ms"
    yield beside(work, bare, [simavr, TIN_CAN_ALLEY, "300"], "at least 10×")

    for hours in (1, 5):
        seconds = hours * 3600
        presses = ",".join(f"D2@{at}" for at in range(200, seconds, 20))
        played = measure([*play, str(seconds), "--lcd", "16x2", "--press", presses], repeats=2)
        rounds = played.output.count("Round ")
        yield Row(f"Tin Can Alley, 16x2 display, {rounds:,} rounds", played, target="flat memory")
