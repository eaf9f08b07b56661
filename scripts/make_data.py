#!/usr/bin/env python3
"""Regenerates data/. It takes about a day on two cores, after a release build.

Each finished run is kept in the work folder, so the same command resumes after an interruption.
Where a table is made in two ways, it is not written unless both give the same bytes.
"""

import argparse
import filecmp
import shutil
import subprocess
from pathlib import Path

import excerpts
import solve_boards

ROOT = Path(__file__).resolve().parent.parent


class Maker:
    def __init__(self, options):
        self.chomp, self.work, self.data = options.chomp.resolve(), options.work, options.data
        self.work.mkdir(parents=True, exist_ok=True)
        (self.data / "manifests").mkdir(parents=True, exist_ok=True)

    def run(self, made, *arguments):
        """Runs chomp unless it has made that file already. Its files appear whole or not at all."""
        if not (self.work / made).exists():
            print("chomp", *arguments, flush=True)
            subprocess.run([self.chomp, *arguments], cwd=self.work, check=True)
        return self.work / made

    def table(self, name, arguments):
        return self.run(name, *arguments, "-o", name)

    def agreed(self, first, second):
        if not filecmp.cmp(first, second, shallow=False):
            raise SystemExit(f"{first} and {second} differ")
        return first

    def twice(self, name, command, other_way):
        first = self.run(name, *command.split(), "-o", name)
        second = self.run(f"again_{name}", *command.split(), "--tune", other_way, "-o", f"again_{name}")
        shutil.copy(self.agreed(first, second), self.data / name)

    def sticks(self):
        manifest = self.run("sticks/manifest.json", "tables", "1x1", "--out", "sticks")
        shutil.copy(manifest, self.data / "manifests/sticks.json")
        for name in ["sticks.csv", "sticks_strategy.csv"]:
            shutil.copy(manifest.parent / name, self.data)

    def catalogue(self):
        self.twice("catalogue.csv", "check 3x5000 4x1000 6x150 10x42 20x20", "block=268435456")

    def three_row(self):
        """No plan of the sieve reaches this far. The second way is tests/cli/three_row_data.rs."""
        for name, command in [
            ("three_row_periods.csv", "three-row --up-to 50000"),
            ("three_row_openings.csv", "openings 3x150000 --where rows=3"),
        ]:
            shutil.copy(self.run(name, *command.split(), "-o", name), self.data)

    def three_row_counts(self):
        self.twice("three_row_rectangles.csv", "rectangles 3x9999 --where rows=3", "way=shadows")

    def families(self):
        """The patterns would take gigabytes. tests/cli/data.rs compares the rest with the openings."""
        name, columns = "four_row_families.csv", "lower,kind,period,start_q,last_q,evidence"
        command = f"families 2x260 --up-to 5000000 --columns {columns}"
        shutil.copy(self.run(name, *command.split(), "-o", name), self.data)

    def grundy(self):
        self.merge_grundy("grundy_square", "18x18")
        self.merge_grundy("grundy_square_again", "18x18 --tune block=32768")

    def thin_grundy(self) -> None:
        for board in ["3x5000", "4x1012", "5x300", "6x120"]:
            self.merge_grundy(f"grundy_{board}", f"{board} --tune way=wavefront --memory 20GB")
        self.merge_grundy("grundy_by_blocks", "3x700 4x200 5x110 6x70 --tune block=32768")

    def merge_grundy(self, name: str, arguments: str) -> None:
        solve_boards.merge_grundy(self.table(f"{name}.csv", ["grundy", *arguments.split()]), self.data)

    def cells(self):
        self.twice("cells_winning_moves_90.csv", "census --cells 90 --by cells,winning_moves", "symmetry=no")
        self.twice("cells_135.csv", "census --cells 135", "symmetry=no")
        for name, command in [
            ("cells_grundy_90.csv", "census --cells 90 --by cells,grundy"),
            ("cells_self_conjugate_90.csv", "census --cells 90 --by cells,grundy,self_conjugate --tune symmetry=no"),
        ]:
            shutil.copy(self.run(name, *command.split(), "-o", name), self.data)

    def three_row_far(self):
        excerpts.three_rows(self.table, self.data)

    def posets(self):
        excerpts.posets(self.table, self.data)

    def range(self):
        for name in solve_boards.RUNS:
            solve_boards.solve(name, self.chomp, self.work, self.data)


def main():
    groups = ["sticks", "catalogue", "three_row", "three_row_counts", "three_row_far", "families", "grundy"]
    groups += ["thin_grundy", "cells", "posets", "range"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(groups)}; default all")
    parser.add_argument("--chomp", type=Path, default=ROOT / "target/release/chomp")
    parser.add_argument("--work", type=Path, default=ROOT / "target/data-work")
    parser.add_argument("--data", type=Path, default=ROOT / "data")
    options = parser.parse_args()
    if not set(options.groups) <= set(groups):
        parser.error(f"the groups are {', '.join(groups)}")
    maker = Maker(options)
    for group in options.groups or groups:
        getattr(maker, group)()


if __name__ == "__main__":
    main()
