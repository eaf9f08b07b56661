#!/usr/bin/env python3
"""Fits the constants of the planner's model of time, in src/engines/sieve/plan/cost.rs.

The model is a sum of terms, each a constant times an amount of work. This script times a range of
plans on one thread, asks the program for each plan's amounts, and finds the constants with the least
squared relative error. It prints them beside those in use. It takes a quarter of an hour, needs SciPy, and
should have the machine to itself:

    cargo build --release && python3 scripts/fit_costs.py
"""

import argparse
import re
import subprocess
import time
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

# For each board: columns in a head, and the logarithm of a block's size.
LISTS = {
    "16x18": [(0, 16), (0, 18), (0, 22), (2, 17), (2, 22), (5, 20)],
    "18x19": [(0, 23), (3, 19), (3, 21), (3, 24), (5, 22)],
    "14x24": [(0, 21), (0, 24), (4, 20), (4, 23), (7, 22)],
    "10x36": [(0, 18), (0, 23), (6, 20), (6, 23), (10, 22)],
    "8x56": [(0, 23), (8, 20), (8, 23)],
    "6x120": [(0, 21), (0, 24), (10, 23)],
    "5x170": [(0, 19), (0, 23)],
    # On boards of this size and shape, the lists compete with the tiles.
    "12x34": [(0, 23), (6, 21), (6, 23)],
    "12x40": [(7, 22), (7, 24)],
    "13x34": [(6, 22), (6, 24)],
    "11x44": [(8, 23)],
    "10x50": [(9, 23)],
    "15x28": [(5, 23)],
    "20x21": [(4, 23)],
}
SHADOWS = {
    "16x16": [3, 5],
    "10x32": [3, 4, 5],
    "8x56": [2, 3, 4],
    "6x130": [2, 3],
    "5x250": [1, 2, 3],
    "4x700": [1, 2],
    "3x3000": [1, 2],
    "2x100000": [1],
}


@dataclass
class Run:
    """One timed plan. Each term has its constant and its amount."""

    name: str
    seconds: float
    terms: dict[str, tuple[float, float]]


def measure(program: str, board: str, tuning: str) -> Run:
    """The quicker of two runs."""
    command = [program, "openings", board, "--threads", "1", "--tune", f"{tuning},cost-terms=yes"]
    times = []
    for _ in range(2):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    found = re.findall(r"(\w+)=([-+.e\d]+)\*([-+.e\d]+)", done.stderr)
    terms = {name: (float(constant), float(amount)) for name, constant, amount in found}
    return Run(f"{board} {tuning}", min(times), terms)


def shrunk(board: str, factor: int) -> str:
    rows, cols = map(int, board.split("x"))
    return f"{rows}x{cols}" if factor == 1 else f"{min(rows, 12)}x{max(cols // factor, 13)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the planner's constants to timed runs.")
    parser.add_argument("--program", default="target/release/chomp")
    parser.add_argument("--shrink", type=int, default=1, help="divide the long sides by this, for a trial")
    options = parser.parse_args()

    plans = [
        (board, f"way=lists,columns={columns},block={2**log}")
        for board, cuts in LISTS.items()
        for columns, log in cuts
    ]
    plans += [(board, f"way=shadows,depth={x}") for board, depths in SHADOWS.items() for x in depths]
    runs = [measure(options.program, shrunk(board, options.shrink), tuning) for board, tuning in plans]

    in_use = {name: term[0] for run in runs for name, term in run.terms.items()}
    # Dividing each line by its time makes the errors relative.
    amounts = np.array([[x.terms.get(name, (0, 0))[1] / x.seconds for name in in_use] for x in runs])
    # A term that no plan has would otherwise be divided by zero.
    scales = np.maximum(amounts.max(axis=0), 1e-300)
    fitted = nnls(amounts / scales, np.ones(len(runs)))[0] / scales

    print(f"{'plan':48} seconds  in use  fitted  (model / measured)")
    for run, old, new in zip(runs, amounts @ list(in_use.values()), amounts @ fitted, strict=True):
        print(f"{run.name:48} {run.seconds:7.2f} {old:7.2f} {new:7.2f}")
    print(f"\n{'term':28}   in use   fitted")
    for (name, old), new in zip(in_use.items(), fitted, strict=True):
        print(f"{name:28} {old:8.1e} {new:8.1e}")


if __name__ == "__main__":
    main()
