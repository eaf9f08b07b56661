"""The tables of data/ that are cut down from longer ones. make_data.py calls these."""

import csv
import json
import shutil
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

# Runs chomp with these arguments, and gives the table that it wrote under this name.
Make = Callable[[str, list[str]], Path]

# The largest boxes of at most 10^10 positions with sides up to 8, and one long box.
BOXES = ["2x8x8", "3x7x8", "4x5x8", "4x6x6", "5x5x6", "3x3x40"]
BOXES += ["2x2x4x8", "2x2x5x7", "2x2x6x6", "2x3x3x8", "2x3x4x5", "2x4x4x4", "3x3x3x4"]
BANDS = "three-row-diagonal,three-row-pairs-p,three-row-pairs-r"
OPENINGS = "openings 3x1000000 --where rows=3"
PERIODS = "three-row --up-to 500000"


def descents(openings: Path) -> dict[int, int]:
    """For some n, how often the p with (p, k, k) P falls as k goes from 0 to n."""
    with open(openings, newline="") as file:
        in_second_row = (line for line in csv.DictReader(file) if line["move_row"] == "2")
        diagonal = {int(line["move_col"]) - 1: int(line["cols"]) for line in in_second_row}
    return {n: sum(diagonal[k + 1] < diagonal[k] for k in range(n)) for n in [100_000, 500_000]}


def three_rows(make: Make, data: Path) -> None:
    """The whole tables are recorded only by their hashes."""
    openings = make("million.csv", OPENINGS.split())
    periods = make("half_million.csv", PERIODS.split())
    long_periods = ["three-row", "--from", periods.name, "--where", "period > 1"]
    shutil.copy(make("three_row_long_periods.csv", long_periods), data)
    of_openings = make("bands.csv", ["check", "3x1000000", "--from", openings.name, "--only", BANDS])
    endless = ["check", "3x500000", "--from", periods.name, "--only", "three-row-endless"]
    _, _, of_periods = make("endless.csv", endless).read_text().partition("\n")
    (data / "three_row_bands.csv").write_text(of_openings.read_text() + of_periods, newline="\n")
    tables = {OPENINGS: openings, PERIODS: periods}
    hashes = {command: sha256(table.read_bytes()).hexdigest() for command, table in tables.items()}
    record = {"sha256": hashes, "descents_up_to": descents(openings)}
    (data / "manifests/three_row.json").write_text(json.dumps(record, indent=2) + "\n", newline="\n")


def is_published(sides: list[int]) -> bool:
    """Of the boxes that differ only in the order of their sides, one is kept."""
    return sides == sorted(sides) and sides[0] > 1 and (sides[-1] <= 8 or sides[:2] == [3, 3])


def posets(make: Make, data: Path) -> None:
    header, *lines = make("boxes.csv", ["poset", *BOXES, "--inside"]).read_text().splitlines()
    sides = {line: [int(side) for side in line.partition(",")[0].split("x")] for line in lines}
    kept = [line for line in lines if is_published(sides[line])]
    kept.sort(key=lambda line: (len(sides[line]), sides[line]))
    (data / "boxes.csv").write_text("\n".join([header, *kept, ""]), newline="\n")
    shutil.copy(make("divisors.csv", ["poset", "divisors:1..10000", "--with", "grundy"]), data)
