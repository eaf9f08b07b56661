#!/usr/bin/env python3
"""Writes the OEIS b-files in data/oeis from the tables in data/, and then data/SHA256SUMS.

It solves nothing. Run it after any change to data/.
"""

import csv
import hashlib
from collections import Counter
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"
MOST_TERMS = 10_000
# The positions of n cells with Grundy value 1, 2, …, 10: all of them, and the self-conjugate ones.
BY_GRUNDY = "A284687 A284688 A284689 A284690 A284692 A284693 A284780 A284781 A284782 A284784"
SELF_CONJUGATE = "A284965 A284969 A284974 A284975 A284976 A284977 A284978 A285005 A285006 A285007"


def read(name: str, *columns: str, **where: str) -> list[tuple[int, ...]]:
    """The lines that have the cells of `where`, and in which none of these columns is empty."""
    with open(DATA / name, newline="") as file:
        lines = [
            [line[column] for column in columns]
            for line in csv.DictReader(file)
            if where.items() <= line.items()
        ]
    return [tuple(map(int, line)) for line in lines if all(line)]


def by_cells(name: str, *values: str) -> tuple[Counter[tuple[int, ...]], range]:
    """The positions with each number of cells and these values, and those numbers from 1."""
    counts = Counter({line[:-1]: line[-1] for line in read(name, "cells", *values, "positions")})
    return counts, range(1, max(key[0] for key in counts) + 1)


def two_steps(rows: int, long_rows: int) -> list[tuple[int, int]]:
    """By p, the P-positions with `long_rows` rows of length p, and the rest of `rows` of length r < p."""
    wide = read("openings.csv", "rows", "cols", "move_row", "move_col")
    openings = wide + [(n, m, col, row) for m, n, row, col in wide]
    return sorted({(p, col - 1) for m, p, row, col in openings if (m, row) == (rows, long_rows + 1)})


def sequences() -> dict[str, tuple[int, list[int]]]:
    """For each sequence, its first index and its terms."""
    cells = read("cells_135.csv", "positions", "p_positions")
    grundy, grundy_cells = by_cells("cells_grundy_90.csv", "grundy")
    symmetric, _ = by_cells("cells_self_conjugate_90.csv", "grundy", "self_conjugate")
    moves, moves_cells = by_cells("cells_winning_moves_90.csv", "winning_moves")
    openings = read("three_row_openings.csv", "cols", "move_row", "move_col")
    # A bite in row 2 leaves (p, n, n), and one in row 3 leaves (p, p, r).
    diagonal = {col - 1: p for p, row, col in openings if row == 2}
    pairs = [(p, col - 1) for p, row, col in openings if row == 3]
    # The third rows r that end in the P-positions (k + p + q, k + q, r), for all k.
    steady = read("three_row_periods.csv", "pattern", "start_q", "r", period="1")
    return {
        "A029899": (0, [0, *(p for (p,) in read("three_row_rectangles.csv", "p_positions"))]),
        "A029900": (0, [diagonal[n] for n in range(MOST_TERMS)]),
        "A029901": (0, [p for p, _ in pairs]),
        "A029902": (0, [r for _, r in pairs]),
        "A029903": (0, [p for p, _, _ in steady]),
        "A029904": (0, [q for _, q, _ in steady]),
        "A029905": (0, [r for _, _, r in steady]),
        "A069001": (1, [g for (g,) in read("grundy.csv", "grundy", rows="3")]),
        "A112470": (0, [p for _, p in cells]),
        "A112471": (0, [every - p for every, p in cells]),
        "A112472": (1, [moves[n, 1] for n in moves_cells]),
        "A112473": (1, [sum(moves[n, k] for k in range(2, n)) for n in moves_cells]),
        "A147983": (1, [r for r, period in read("three_row_periods.csv", "r", "period") if period > 1]),
        "A152001": (1, [p for p, _ in two_steps(5, 1)]),
        "A152002": (1, [p for p, _ in two_steps(5, 2)]),
        "A152003": (1, [r for _, r in two_steps(5, 3)]),
        "A152004": (1, [p for p, _ in two_steps(4, 2)]),
        "A225366": (
            1,
            [g for rows, cols, g in read("grundy.csv", "rows", "cols", "grundy") if rows == cols],
        ),
        **{name: (1, [grundy[n, k] for n in grundy_cells]) for k, name in enumerate(BY_GRUNDY.split(), 1)},
        **{
            name: (1, [symmetric[n, k, 1] for n in grundy_cells])
            for k, name in enumerate(SELF_CONJUGATE.split(), 1)
        },
        "A389258": (1, [r for _, r in two_steps(4, 2)]),
        "A401278": (1, [grundy[n, k] for n in grundy_cells for k in range(n)]),
    }


def main() -> None:
    (DATA / "oeis").mkdir(exist_ok=True)
    for name, (first, terms) in sequences().items():
        lines = (f"{index} {term}\n" for index, term in enumerate(terms[:MOST_TERMS], first))
        (DATA / "oeis" / f"b{name[1:]}.txt").write_text("".join(lines), newline="\n")
    files = sorted(path for path in DATA.rglob("*") if path.suffix in {".csv", ".json", ".txt"})
    sums = (
        f"{hashlib.sha256(x.read_bytes()).hexdigest()}  {x.relative_to(DATA).as_posix()}\n" for x in files
    )
    (DATA / "SHA256SUMS").write_text("".join(sums), newline="\n")


if __name__ == "__main__":
    main()
