#!/usr/bin/env python3
"""Solves the boards behind the tables of bars in data/, and merges each result into them.

A run that disagrees with an earlier one, or with any table, stops the script and changes nothing.
With no RUN it does those that data/manifests does not record yet. Most take up to an hour on two cores.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
LIMITS = "--memory 21GB --scratch scratch"
BY_TILES = "--tune way=tiles --memory 20GB --scratch scratch"
# A run is named after its board. Its flags choose the way in which that is solved.
RUNS = {
    "4x3933": "--tune way=shadows,depth=2 --verify",
    "5x1034_again": "--tune way=shadows,depth=2 --verify",
    **{board: "--tune way=wavefront --verify --memory 20GB" for board in ["4x10000", "5x1500"]},
    "6x435": f"--tune way=shadows,depth=3 --verify {LIMITS}",
    **{
        board: f"--tune columns=5 --verify {LIMITS}"
        for board in ["7x239", "8x154", "9x110", "10x84", "11x68", "12x57"]
    },
    # Without columns in the heads, the work is divided differently.
    **{
        f"{board}_again": f"--tune columns=0 {LIMITS}"
        for board in ["11x68", "12x57", "15x32", "16x30", "17x27", "18x25"]
    },
    "24x24": "--memory 20GB --scratch scratch",
    "24x24_again": f"--tune symmetry=no,columns=3 --verify {LIMITS}",
    "11x64_tiles": "--tune way=tiles --digest --memory 20GB --scratch scratch",
    "11x64_lists": "--tune way=lists --digest",
    **{f"{x}_tiles": BY_TILES for x in ["8x154", "9x110", "10x84", "12x46", "13x40", "14x36"]},
    "20x20_tiles": "--tune way=tiles --digest --memory 20GB --scratch scratch",
    # The widest bars with at most 10^13 positions, on 13 rows and more.
    **{
        board: f"--tune way=lists --verify {LIMITS}"
        for board in ["13x49", "14x43", "15x39", "16x35", "17x33", "18x30", "19x28", "20x27", "21x25"]
    },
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


def read(folder: Path) -> dict[Bar, Result]:
    """The bars that belong in the tables."""
    results: dict[Bar, Result] = {}
    for table in HEADERS:
        with open(folder / f"{table}.csv", newline="") as file:
            for cells in list(csv.reader(file))[1:]:
                line = tuple(map(int, cells))
                rows, cols = line[:2]
                if rows <= cols:
                    getattr(results.setdefault((rows, cols), Result([], [])), table).append(line)
    return results


def write(path: Path, table: str, results: Iterable[Result]) -> None:
    lines = sorted(line for result in results for line in getattr(result, table))
    with open(path, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([HEADERS[table].split(","), *lines])


def merge(made: Path, data: Path) -> None:
    known = read(data)
    for bar, result in read(made).items():
        if known.setdefault(bar, result) != result:
            raise SystemExit(f"{made.name} and the tables disagree on {bar}")
    for table in HEADERS:
        write(data / f"{table}.csv", table, known.values())


def merge_grundy(made: Path, data: Path) -> None:
    """Adds a table of Grundy values to that of `data`."""
    path = data / "grundy.csv"
    values: dict[Bar, int] = {}
    for table in filter(Path.exists, [path, made]):
        with open(table, newline="") as file:
            for cells in list(csv.reader(file))[1:]:
                rows, cols, value = map(int, cells)
                if values.setdefault((rows, cols), value) != value:
                    raise SystemExit(f"{made.name} and the tables disagree on {rows}x{cols}")
    lines = (f"{rows},{cols},{value}\n" for (rows, cols), value in sorted(values.items()))
    path.write_text("rows,cols,grundy\n" + "".join(lines), newline="\n")
    print(f"{made.name} agrees with all that {data} has", flush=True)


def hashes(manifest: Path) -> dict[str, object]:
    """All but that of the openings, whose columns differ between releases. `merge` compares those."""
    files = json.loads(manifest.read_text())["files"]
    return {name: record for name, record in files.items() if name != "openings.csv"}


def digest(manifest: Path) -> str | None:
    found: str | None = json.loads(manifest.read_text())["boards"][0].get("digest")
    return found


def solve(name: str, chomp: Path, work: Path, data: Path) -> None:
    """Does this run, unless `work` has its result already."""
    board, made, manifests = name.partition("_")[0], work / name, data / "manifests"
    for folder in work, manifests:
        folder.mkdir(parents=True, exist_ok=True)
    if not (made / "manifest.json").exists():
        arguments = ["tables", board, *RUNS.get(name, "--verify").split(), "--out", name]
        print("chomp", *arguments, flush=True)
        subprocess.run([str(chomp.resolve()), *arguments], cwd=work, check=True)
    earlier = [*manifests.glob(f"{board}.json"), *manifests.glob(f"{board}_*.json")]
    for manifest in earlier:
        if hashes(manifest) != hashes(made / "manifest.json"):
            raise SystemExit(f"{name} wrote other files than {manifest} records")
    if len({digest(manifest) for manifest in [*earlier, made / "manifest.json"]} - {None}) > 1:
        raise SystemExit(f"{name} has another digest than an earlier run")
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
