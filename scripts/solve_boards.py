#!/usr/bin/env python3
"""Solves the boards behind the tables of bars in data/, and merges each result into them.

A run that disagrees with an earlier one, or with any table, stops the script and changes nothing.
With no RUN it does those that data/manifests does not record yet. Most take an hour or two.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable
from math import comb
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
# For each number of rows, the widest bar with at most 10^13 positions.
WIDEST = {4: 3933, 5: 1034, 6: 435, 7: 239, 8: 154, 9: 110, 10: 84, 11: 68, 12: 57}
LIMITS = "--memory 21GB --scratch scratch"
# A run is named after its board. Its flags choose the way in which that is solved.
RUNS = {
    "4x3933": "--tune way=shadows,depth=2 --verify",
    "5x1034": "--tune way=shadows,depth=3",
    "5x1034_again": "--tune way=shadows,depth=2 --verify",
    "6x435": f"--tune way=shadows,depth=3 --verify {LIMITS}",
    "7x239": f"--tune columns=5 --verify {LIMITS}",
    **{
        f"{rows}x{WIDEST[rows]}{ending}": f"{flags} {LIMITS}"
        for rows in range(8, 13)
        for ending, flags in [("", "--tune columns=5 --verify"), ("_again", "--tune columns=0")]
    },
    **{f"{x}_verified": "--verify" for x in ["13x40", "14x36", "15x32", "16x30", "17x27", "18x25", "19x24"]},
    "24x24": "--memory 20GB --scratch scratch",
    "24x24_again": f"--tune symmetry=no,columns=3 --verify {LIMITS}",
}
HEADERS = {
    "openings": "rows,cols,move_row,move_col,bite_rows,bite_cols,winning_moves",
    "rectangles": "rows,cols,positions,p_positions,winning_moves",
}

Bar = tuple[int, int]
Line = tuple[int, ...]


class Result(NamedTuple):
    """A bar's lines in each table."""

    openings: list[Line]
    rectangles: list[Line]


def read(folder: Path, ending: str) -> dict[Bar, Result]:
    results: dict[Bar, Result] = {}
    for table in HEADERS:
        with open(folder / f"{table}{ending}.csv", newline="") as file:
            for cells in list(csv.reader(file))[1:]:
                line = tuple(map(int, cells))
                getattr(results.setdefault((line[0], line[1]), Result([], [])), table).append(line)
    return results


def write(path: Path, table: str, results: Iterable[Result]) -> None:
    lines = sorted(line for result in results for line in getattr(result, table))
    with open(path, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([HEADERS[table].split(","), *lines])


def ranges(known: dict[Bar, Result]) -> dict[str, Callable[[int, int], bool]]:
    """For each pair of files, whether a bar belongs in it."""
    solved = {rows: cols for rows, cols in WIDEST.items() if (rows, cols) in known}
    return {
        "_23x23": lambda rows, cols: max(rows, cols) <= 23,
        "_24x24": lambda rows, cols: max(rows, cols) <= 24,
        "_1e12": lambda rows, cols: 4 <= rows <= cols and comb(rows + cols, rows) <= 10**12,
        "_1e13": lambda rows, cols: rows <= cols <= solved.get(rows, 0),
    }


def merge(made: Path, data: Path) -> None:
    known = read(made, "")
    for ending in ranges(known):
        if (data / f"rectangles{ending}.csv").exists():
            for bar, result in read(data, ending).items():
                if known.setdefault(bar, result) != result:
                    raise SystemExit(f"{made.name} and the tables *{ending}.csv disagree on {bar}")
    for ending, belongs in ranges(known).items():
        for table in HEADERS:
            write(data / f"{table}{ending}.csv", table, (x for bar, x in known.items() if belongs(*bar)))
    several = (x for (rows, cols), x in known.items() if rows <= cols and len(x.openings) > 1)
    write(data / "multiple_openings.csv", "openings", several)


def hashes(manifest: Path) -> dict[str, object]:
    """All but that of the openings, whose columns differ between releases. `merge` compares those."""
    files = json.loads(manifest.read_text())["files"]
    return {name: record for name, record in files.items() if name != "openings.csv"}


def solve(name: str, chomp: Path, work: Path, data: Path) -> None:
    """Does this run, unless `work` has its result already."""
    board, made, manifests = name.partition("_")[0], work / name, data / "manifests"
    for folder in work, manifests:
        folder.mkdir(parents=True, exist_ok=True)
    if not (made / "manifest.json").exists():
        arguments = ["tables", board, *RUNS.get(name, "--verify").split(), "--out", name]
        print("chomp", *arguments, flush=True)
        subprocess.run([str(chomp.resolve()), *arguments], cwd=work, check=True)
    for earlier in [*manifests.glob(f"{board}.json"), *manifests.glob(f"{board}_*.json")]:
        if hashes(earlier) != hashes(made / "manifest.json"):
            raise SystemExit(f"{name} wrote other files than {earlier} records")
    merge(made, data)
    if not (manifests / f"{name}.json").exists():
        shutil.copy(made / "manifest.json", manifests / f"{name}.json")
    print(f"{name} agrees with all that {data} has", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"a board, or one of {', '.join(RUNS)}")
    parser.add_argument("--chomp", type=Path, default=ROOT / "target/release/chomp")
    parser.add_argument("--work", type=Path, default=ROOT / "target/data-work")
    parser.add_argument("--data", type=Path, default=ROOT / "data")
    options = parser.parse_args()
    if not all(name in RUNS or re.fullmatch(r"\d+x\d+", name) for name in options.runs):
        parser.error(f"a run is a board such as 8x10, or one of {', '.join(RUNS)}")
    unrecorded = [name for name in RUNS if not (options.data / f"manifests/{name}.json").exists()]
    for name in options.runs or unrecorded:
        solve(name, options.chomp, options.work, options.data)


if __name__ == "__main__":
    main()
