#!/usr/bin/env python3
"""Peer benchmarks. Each prints one JSON line; `seconds` excludes imports."""

import argparse
import gzip
import io
import json
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
# An information set's player (None for chance) and number.
Key = tuple[int | None, str]
# Each information set's parent sequence and child sequences.
Infosets = dict[Key, tuple[int, range]]
Payoffs = dict[tuple[int, int], Fraction]


def report(value: Fraction | float, seconds: float, **extra: object) -> None:
    if isinstance(value, Fraction):
        extra["exact"] = str(value)
    print(json.dumps({"value": float(value), "seconds": round(seconds, 6), **extra}))


def timed(compute: Callable[[], T]) -> tuple[T, float]:
    start = perf_counter()
    return compute(), perf_counter() - start


# icepool


def coupon(args: argparse.Namespace) -> None:
    """icepool: mean draws to see all N coupons"""
    import icepool

    def draw(seen: int, roll: int) -> int:
        return seen + (roll > seen)

    report(*timed(lambda: Fraction(icepool.mean_time_to_absorb(draw, 0, icepool.d(args.n)))))


def dice_sum(args: argparse.Namespace) -> None:
    """icepool: distribution of the sum of 100d100; the value is its mean"""
    import icepool

    report(*timed(lambda: Fraction((args.dice @ icepool.d(args.sides)).mean())))


def highest(args: argparse.Namespace) -> None:
    """icepool: distribution of the highest 10 of 30d20; the value is its mean"""
    import icepool

    report(*timed(lambda: Fraction(icepool.d(args.sides).highest(args.dice, args.keep).mean())))


def yahtzee(args: argparse.Namespace) -> None:
    """icepool: five of a kind in three rolls, keeping the largest set"""
    import icepool

    def roll(kept: int) -> Any:
        # By symmetry the kept dice may all show 1.
        return icepool.Pool([1] * kept + [icepool.d6] * (5 - kept)).largest_count()

    report(*timed(lambda: icepool.Die([0]).map(roll, repeat=3).probability(5)))


# Storm

# A turn is charged on its first roll. Reaching the goal banks at once.
SOLITAIRE_PIG = """mdp
const int GOAL = {goal};
formula won = banked + total >= GOAL;
module pig
  banked : [0..GOAL] init 0;
  total : [0..GOAL+5] init 0;
  [roll] !won -> 1/6 : (total'=0)
               + 1/6 : (total'=total+2) + 1/6 : (total'=total+3)
               + 1/6 : (total'=total+4) + 1/6 : (total'=total+5)
               + 1/6 : (total'=total+6);
  [hold] !won & total>0 -> (banked'=banked+total) & (total'=0);
  [stop] won -> (banked'=GOAL) & (total'=0);
endmodule
label "won" = won;
rewards "turns"
  [roll] total=0 : 1;
endrewards
"""


def storm_pig(args: argparse.Namespace) -> None:
    """Storm: exact least mean turns in solitaire Pig (parse, build and check)"""
    import stormpy

    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(SOLITAIRE_PIG.format(goal=args.goal))
        file.flush()
        start = perf_counter()
        program = stormpy.parse_prism_program(file.name)
    query = stormpy.parse_properties('Rmin=? [F "won"]', program)
    model = stormpy.build_model[stormpy.Rational](program, query)
    result = stormpy.model_checking(model, query[0], only_initial_states=True)
    seconds = perf_counter() - start
    report(
        Fraction(str(result.get_value(model.initial_states[0]))), seconds, states=model.nr_states
    )


# OpenSpiel


def cfr(args: argparse.Namespace) -> None:
    """OpenSpiel: C++ CFR+ down to a target exploitability (solver time only)"""
    import pyspiel

    game = pyspiel.load_game(args.game)
    solver, setup = timed(lambda: pyspiel.CFRPlusSolver(game))
    seconds, iterations, gap = 0.0, 0, float("inf")
    while gap > args.target and seconds < args.cap:
        for _ in range(args.check_every):
            seconds += timed(solver.evaluate_and_update_policy)[1]
        iterations += args.check_every
        policy = solver.average_policy()
        gap = pyspiel.exploitability(game, policy)
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    report(value, seconds, iterations=iterations, exploitability=gap, setup_seconds=round(setup, 6))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def fraction_of(x: float) -> Fraction:
    exact = Fraction(x).limit_denominator(10**6)
    if abs(exact - x) > 1e-14:
        raise ValueError(f"{x} is not a simple fraction")
    return exact


def openspiel_efg(name: str) -> str:
    """The .efg text of a turn-based OpenSpiel game, with exact fractions."""
    import pyspiel

    game = pyspiel.load_game(name)
    players = " ".join(f'"Player {p + 1}"' for p in range(game.num_players()))
    lines = [f"EFG 2 R {quoted(name)} {{ {players} }}", '"Exported from OpenSpiel."', ""]
    infosets: dict[int, dict[Hashable, int]] = defaultdict(dict)
    outcomes: dict[Hashable, int] = {}

    def number(table: dict[Hashable, int], key: Hashable) -> int:
        return table.setdefault(key, len(table) + 1)

    def walk(state: Any) -> None:
        if state.is_terminal():
            payoffs = ", ".join(str(fraction_of(x)) for x in state.returns())
            lines.append(f't "" {number(outcomes, payoffs)} "" {{ {payoffs} }}')
            return
        player, actions = state.current_player(), state.legal_actions()
        labels = [quoted(state.action_to_string(player, a)) for a in actions]
        if state.is_chance_node():
            odds = {a: fraction_of(p) for a, p in state.chance_outcomes()}
            if sum(odds.values()) != 1:
                raise ValueError("probabilities do not sum to 1")
            moves = " ".join(f"{label} {odds[a]}" for label, a in zip(labels, actions))
            index = number(infosets[player], state.history_str())
            lines.append(f'c "" {index} "" {{ {moves} }} 0')
        else:
            key = state.information_state_string()
            index = number(infosets[player], key)
            lines.append(f'p "" {player + 1} {index} {quoted(key)} {{ {" ".join(labels)} }} 0')
        for action in actions:
            walk(state.child(action))

    walk(game.new_initial_state())
    return "\n".join(lines) + "\n"


def export(args: argparse.Namespace) -> None:
    """write an OpenSpiel game to standard output as exact .efg (no benchmark)"""
    sys.stdout.write(openspiel_efg(args.game))


# Linear programming


def efg_text(source: str) -> str:
    if not source.endswith((".efg", ".efg.gz")):
        return openspiel_efg(source)
    opener = gzip.open if source.endswith(".gz") else open
    with opener(source, "rt", encoding="utf-8") as file:
        return file.read()


def sequence_form(text: str) -> tuple[Payoffs, tuple[Infosets, Infosets]]:
    """Reads a two-player constant-sum .efg game with perfect recall.

    Returns player 1's payoffs as {(sequence 1, sequence 2): amount} and, for each
    player, {infoset: (parent sequence, child sequences)}. Sequence 0 is empty.
    """
    tokens: list[str] = re.findall(r'"(?:\\.|[^"\\])*"|[{}]|[^\s{},"]+', text, re.S)[::-1]
    take = tokens.pop

    def label() -> bool:
        return bool(tokens) and tokens[-1].startswith('"') and bool(take())

    def braces() -> list[str]:
        take()
        return list(iter(take, "}"))

    if [take() for _ in range(4)][0] != "EFG" or len(braces()) != 2:
        raise ValueError("not a two-player .efg game")
    label()
    payoffs: Payoffs = defaultdict(Fraction)
    infosets: tuple[Infosets, Infosets] = ({}, {})
    counts = [1, 1]
    moves: dict[Key, list[str]] = {}
    outcomes = {"0": [Fraction(0), Fraction(0)]}
    totals = set()

    def node(reach: Fraction, sequences: tuple[int, int], gain: Sequence[Fraction]) -> None:
        kind, _ = take(), take()
        if kind != "t":
            player = int(take()) - 1 if kind == "p" else None
            infoset = player, take()
            if label():
                moves[infoset] = braces()
        outcome = take()
        if label():
            outcomes[outcome] = [Fraction(x) for x in braces()]
        gain = [a + b for a, b in zip(gain, outcomes[outcome])]
        if kind == "t":
            payoffs[sequences] += reach * gain[0]
            totals.add(sum(gain))
        elif player is None:
            for p in moves[infoset][1::2]:
                node(reach * Fraction(p), sequences, gain)
        else:
            if infoset not in infosets[player]:
                first = counts[player]
                counts[player] += len(moves[infoset])
                infosets[player][infoset] = sequences[player], range(first, counts[player])
            parent, children = infosets[player][infoset]
            if parent != sequences[player]:
                raise ValueError("the game lacks perfect recall")
            for child in children:
                node(reach, (sequences[0], child) if player else (child, sequences[1]), gain)

    node(Fraction(1), (0, 0), outcomes["0"])
    if len(totals) != 1:
        raise ValueError("the game is not constant-sum")
    return payoffs, infosets


def highs(args: argparse.Namespace) -> None:
    """SciPy HiGHS: floating-point sequence-form LP (LP time only)"""
    import numpy as np
    from scipy import sparse
    from scipy.optimize import linprog

    def matrix(
        entries: Iterable[tuple[int, int, float]], shape: tuple[int, int] | None = None
    ) -> Any:
        rows, columns, values = zip(*entries)
        return sparse.csr_array((values, (rows, columns)), shape=shape)

    def flow(infosets: Infosets) -> Any:
        entries = [(0, 0, 1.0)]
        for row, (parent, children) in enumerate(infosets.values(), 1):
            entries += [(row, parent, -1.0)] + [(row, child, 1.0) for child in children]
        return matrix(entries)

    payoffs, infosets = sequence_form(efg_text(args.game))
    E, F = map(flow, infosets)
    (rows, n), (duals, m) = E.shape, F.shape
    A = matrix([(i, j, float(v)) for (i, j), v in payoffs.items()], (n, m))
    # Maximise q[0] subject to F'q <= A'x, Ex = (1, 0, ...), x >= 0.
    problem = dict(
        c=-np.eye(1, n + duals, n)[0],
        A_ub=sparse.hstack([-A.T, F.T]),
        b_ub=np.zeros(m),
        A_eq=sparse.hstack([E, sparse.csr_array((rows, duals))]),
        b_eq=np.eye(1, rows)[0],
        bounds=[(0, None)] * n + [(None, None)] * duals,
    )
    result, seconds = timed(lambda: linprog(**problem, method=args.method))
    if not result.success:
        raise ValueError(result.message)
    report(-result.fun, seconds, sequences=[n, m])


def gambit(args: argparse.Namespace) -> None:
    """pygambit: exact rational LP (solver time only)"""
    import pygambit

    game = pygambit.read_efg(io.StringIO(efg_text(args.game)))
    result, seconds = timed(lambda: pygambit.nash.lp_solve(game, rational=True))
    value = result.equilibrium.payoffs[next(iter(game.players))]
    report(Fraction(value.numerator, value.denominator), seconds)


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not kind(text) > 0:
            raise argparse.ArgumentTypeError("must be positive")
        return kind(text)

    return number


def main() -> None:
    sys.set_int_max_str_digits(0)
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str,
        run: Callable[[argparse.Namespace], None],
        game: str | None = None,
        **options: float,
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        if game:
            sub.add_argument("game", help=game)
        for option, default in options.items():
            sub.add_argument(
                "--" + option.replace("_", "-"),
                type=positive(type(default)),
                default=default,
                help="default %(default)s",
            )
        return sub

    named = "OpenSpiel game, such as leduc_poker or 'liars_dice(dice_sides=4)'"
    either = ".efg file, .efg.gz file or " + named
    command("coupon", coupon).add_argument("n", type=positive(int))
    command("sum", dice_sum, dice=100, sides=100)
    command("highest", highest, dice=30, sides=20, keep=10)
    command("yahtzee", yahtzee)
    command("storm-pig", storm_pig, goal=100)
    command("cfr", cfr, named, target=1e-3, check_every=10, cap=3600.0)
    command("highs", highs, either).add_argument(
        "--method", choices=["highs", "highs-ds", "highs-ipm"], default="highs"
    )
    command("gambit", gambit, either)
    command("export", export, named)
    args = parser.parse_args()
    try:
        args.run(args)
    except (OSError, ValueError) as error:
        sys.exit(f"peers.py: {error}")


if __name__ == "__main__":
    main()
