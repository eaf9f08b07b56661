#!/usr/bin/env python3
"""Measures the figures of docs/performance.md and docs/cluster.md, with a release build on a quiet machine.

Commands that are compared run in turns, and a ratio is the median of the rounds' ratios.
"""

import argparse
import csv
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BOARDS = ["18x18", "20x20", "17x21", "13x27"]
TILED = ["6x220", "7x130", "8x88", "9x68", "10x54", "11x44", "10x42", "8x64"]
# None of these was used to fit the planner's constants.
UNFITTED = ["16x22", "13x30", "11x36", "9x55", "8x75", "7x105", "6x175", "5x420", "4x1300"]
THIN = [f"openings {board}" for board in ["4x1000", "4x2000", "5x300"]]
THIN += [f"grundy {board}" for board in ["3x500", "3x700", "4x200", "5x110", "6x70"]]
LARGE_THIN = [f"openings {board}" for board in ["4x3000", "5x600", "5x800"]]
QUESTIONS = [
    'census 16x16 --by row_3 --among "outcome = P"',
    'census 4x400 --by row_4 --among "outcome = P"',
    'positions 4x1500 --where "row_4 = 3 and row_3 = 8"',
    "census 16x16 --by durfee",
    'check 17x17 --over p-positions --claim "row_1 <= cells"',
    "positions 17x17",
    "positions 17x17 --format json",
    "tables 17x17 --digest --force --out {out}",
]


def run(command):
    """Returns the wall seconds and the peak resident megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"failed: {shlex.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


class Benchmark:
    def __init__(self, options, folder):
        self.options, self.store, self.out = options, f"{folder}/store", f"{folder}/out"
        self.scratch = f"{folder}/scratch"

    def chomp(self, text):
        threads = [] if "--threads" in text else ["--threads", str(self.options.threads)]
        return [self.options.chomp, *shlex.split(text), *threads, "--quiet"]

    def compare(self, commands, rounds=None):
        """Prints each command's time and memory, and its ratio to the first."""
        results = {name: [] for name in commands}
        for _ in range(rounds or self.options.rounds):
            for name, command in commands.items():
                if self.store in command:
                    shutil.rmtree(self.store, ignore_errors=True)
                results[name].append(run(command))
        first = next(iter(results.values()))
        for name, runs in results.items():
            seconds = statistics.median(x[0] for x in runs)
            ratio = statistics.median(x[0] / y[0] for x, y in zip(runs, first))
            memory = max(x[1] for x in runs)
            print(f"{name:42} {seconds:9.3f} s {memory:7.0f} MB   ratio {ratio:.2f}", flush=True)
        print()

    def against_baseline(self, board):
        baseline = self.options.baseline
        return {f"baseline {board}": [*shlex.split(baseline), board]} if baseline else {}

    def of(self, *texts):
        return {text: self.chomp(text) for text in texts}

    def speed(self):
        for board in BOARDS:
            self.compare(self.against_baseline(board) | self.of(f"openings {board}"))
        narrower = (f"openings 19x19 --tune instruction-set={name}" for name in ["avx2", "portable"])
        self.compare(self.of("openings 19x19", *narrower))
        self.compare({"--version": [self.options.chomp, "--version"]} | self.of("openings 8x10"), 50)

    def tables(self):
        for board in (board for board in BOARDS if board != "20x20"):
            tables = {f"tables {board}": self.chomp(f"tables {board} --out {self.out}")}
            self.compare(self.of(f"openings {board}") | tables)

    def tiles(self):
        for board in TILED:
            self.compare(self.of(f"openings {board}") | self.against_baseline(board))

    def three_rows(self):
        for board in ["3x20000", "3x50000", "3x150000"]:
            self.compare(self.of(f"openings {board} --where rows=3") | self.against_baseline(board), 1)
        periods = [f"three-row --up-to {x}" for x in ["50000", "500000", "1000 --grundy 10"]]
        others = ["openings 3x1000000 --where rows=3", "rectangles 3x20000 --where rows=3"]
        self.compare(self.of(*periods, *others, "query 20000,14000,11000"), 1)

    def threads(self):
        self.compare(self.of("openings 19x19", "openings 19x19 --threads 1"))

    def store_costs(self):
        for board in ["10x42", "20x20"]:
            stored = {"with a store": self.chomp(f"openings {board} --store {self.store}")}
            self.compare(self.of(f"openings {board} --tune way=lists") | stored)
            size = sum(file.stat().st_size for file in Path(self.store).glob("*/*"))
            counts = subprocess.check_output(self.chomp(f"rectangles {board} --store {self.store}"))
            count = int(counts.split()[-1].split(b",")[3])
            print(f"{board}: {size / 1e6:.0f} MB, {8 * size / count:.2f} bits a P-position")
            query = self.chomp(f"query {board} --store={self.store}")
            self.compare({f"query {board} from the store": query})
        lean = self.chomp(f"openings 20x20 --memory 70MB --scratch {self.scratch}")
        self.compare(self.of("openings 20x20") | {"within 70 MB, on disk": lean})

    def claims(self):
        claim = 'check 10x42 --over p-positions --claim "cells >= rows + cols - 1"'
        self.compare(self.of("openings 10x42") | {"a claim": self.chomp(claim)} | self.of("check 10x42"))
        self.compare(self.of("verify 20x20"), 1)

    def questions(self) -> None:
        release = self.options.release
        for text in QUESTIONS:
            alone, both = (self.chomp(f"{text.format(out=self.out)} --threads {x}") for x in [1, 2])
            other = {"  by the other build": [release, *alone[1:]]} if release else {}
            self.compare({text: alone, "  on two threads": both} | other)

    def wavefront(self) -> None:
        release = self.options.release
        for text in THIN + LARGE_THIN:
            both, alone = (self.chomp(f"{text} --threads {x}") for x in [2, 1])
            other = {"  by the other build": [release, *both[1:]]} if release else {}
            self.compare({text: both, "  on one thread": alone} | other, 1 if text in LARGE_THIN else None)

    def estimates(self):
        for board in UNFITTED:
            table = subprocess.check_output(self.chomp(f"estimate {board}"), text=True)
            (estimate,) = csv.DictReader(table.splitlines())
            seconds, memory = run(self.chomp(f"openings {board}"))
            by_time = float(estimate["seconds"]) / seconds
            by_memory = float(estimate["memory_bytes"]) / 1e6 / memory
            print(f"{board:8} {seconds:6.2f} s {memory:5.0f} MB   estimate ÷ measured {by_time:.2f} {by_memory:.2f}")

    def large(self):
        self.compare(self.of("openings 22x22"), 1)

    def engines(self):
        ours = self.of("openings 18x18", "grundy 16x16")
        self.compare(self.against_baseline("18x18") | ours)

    def regions(self):
        texts = ["census --cells 100", "census --cells 80 --by cells,grundy", "families 2x100"]
        ours = self.of("openings 18x18", *texts, 'positions --below "300 300 1^298"', "query 1000000,999998,2")
        self.compare(self.against_baseline("18x18") | ours)
        self.compare(self.of("census --cells 90 --by cells,grundy"), 1)

    def others(self):
        for board in ["14x14", "16x16", "10x30", "6x150", "5x300", "4x1000", "3x20000"]:
            self.compare(self.of(f"openings {board} --threads 1") | self.against_baseline(board))

    def posets(self) -> None:
        for threads in [1, 2]:
            os.environ["OMP_NUM_THREADS"] = str(threads)
            self.compare(self.of(f"poset 3x3x24 --threads {threads}") | self.against_baseline("3x3x24"))
        self.compare(self.of("poset 5x5x5", "poset subsets:6", "poset divisors:1..10000"))

    def sparse_posets(self) -> None:
        def ring(vertices: int, edges: int) -> list[tuple[int, int]]:
            return [(at, at % vertices + 1) for at in range(1, edges + 1)]

        def erasing(last: int) -> list[tuple[int, int]]:
            return [(multiple, x) for x in range(2, last + 1) for multiple in range(x, last + 1, x)]

        orders = {"graph:path60": ring(60, 59), "graph:cycle60": ring(60, 60)}
        orders |= {"order:erase60": erasing(60), "order:erase80": erasing(80)}
        Path(self.scratch).mkdir(exist_ok=True)
        commands = {}
        for label, pairs in orders.items():
            kind, name = label.split(":")
            Path(self.scratch, name).write_text("".join(f"{a},{b}\n" for a, b in pairs))
            commands[label] = self.chomp(f"poset {kind}:{self.scratch}/{name} --columns moves,grundy")
        self.compare(commands)

    def large_posets(self) -> None:
        self.compare(self.of("poset 3x3x40", "poset subsets:7,3"), 1)

    def on_ranks(self, ranks, text, wrapper=()):
        mpirun = [*shlex.split(self.options.mpirun), "-np", str(ranks), "--bind-to", "none"]
        return [*mpirun, *wrapper, self.options.chomp, *shlex.split(text), "--threads", "1"]

    def cluster(self):
        for board in ["20x20", "10x42"]:
            shared = {"on two ranks of one thread": self.on_ranks(2, f"openings {board} --quiet")}
            self.compare(self.of(f"openings {board} --threads 2 --tune way=lists") | shared)

    def cluster_memory(self):
        self.compare(self.of("openings 21x21"), 1)
        self.peaks_and_traffic("21x21", 4)

    def cluster_traffic(self):
        for board, ranks in [("10x42", 2), *(("20x20", ranks) for ranks in [2, 4, 8, 16])]:
            self.peaks_and_traffic(board, ranks)

    def peaks_and_traffic(self, board, ranks):
        """Needs GNU time, which gives the peak of each rank."""
        command = self.on_ranks(ranks, f"openings {board}", ["time", "-f", "peak %M"])
        said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        peaks = sorted(round(int(x) * 1024 / 1e6) for x in re.findall(r"peak (\d+)", said))
        print(re.search(r".* bytes a position", said)[0], "; peaks in MB:", *peaks, flush=True)


def main():
    groups = ["speed", "tables", "tiles", "three_rows", "threads", "store_costs", "claims", "estimates"]
    groups += ["questions", "engines", "regions", "large", "others", "posets", "large_posets"]
    groups += ["wavefront", "sparse_posets"]
    with_mpi = ["cluster", "cluster_memory", "cluster_traffic"]
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"{', '.join(groups)} (the default) and, built with MPI, {', '.join(with_mpi)}"
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {choices}")
    parser.add_argument("--mpirun", default="mpirun --oversubscribe", help="the launcher and its flags")
    parser.add_argument("--chomp", default=str(Path(__file__).parent.parent / "target/release/chomp"))
    parser.add_argument("--baseline", help="another solver's command, to which a board is appended")
    parser.add_argument("--release", help="another build of chomp, for `questions` and `wavefront`")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not set(options.groups) <= {*groups, *with_mpi}:
        parser.error(f"the groups are {choices}")
    with tempfile.TemporaryDirectory() as folder:
        for group in options.groups or groups:
            getattr(Benchmark(options, folder), group)()


if __name__ == "__main__":
    main()
