"""The scripts that fit the planner and extend the published tables, on small boards."""

import filecmp
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHOMP = Path(sysconfig.get_path("scripts")) / "chomp"


def script(name, *arguments):
    command = [sys.executable, ROOT / "scripts" / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_fit_costs_finds_a_constant_for_each_term():
    done = script("fit_costs.py", "--program", CHOMP, "--shrink", "8")
    assert done.returncode == 0, done.stderr
    terms = [line.split() for line in done.stdout.split("\n\n")[1].splitlines()[1:]]
    fitted = [float(constant) for _, _, constant in terms]
    assert len(fitted) > 5 and all(0 <= constant < 1 for constant in fitted) and any(fitted)


def test_solve_boards_keeps_tables_that_agree_and_stops_at_one_that_does_not():
    data = Path(shutil.copytree(ROOT / "data", "data"))
    tables = [path.name for path in data.glob("*.csv")]
    flags = ["--chomp", CHOMP, "--work", "work", "--data", data]
    done = script("solve_boards.py", "8x10", *flags)
    assert done.returncode == 0 and (data / "manifests/8x10.json").exists(), done.stderr
    assert filecmp.cmpfiles(data, ROOT / "data", tables, shallow=False)[0] == tables

    table = data / "rectangles.csv"
    table.write_text(table.read_text().replace("\n6,13,27132,895,2\n", "\n6,13,27132,894,2\n"))
    done = script("solve_boards.py", "6x13", *flags)
    assert done.returncode == 1 and "disagree on (6, 13)" in done.stderr
    assert not (data / "manifests/6x13.json").exists()
