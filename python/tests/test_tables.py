"""Each function against its command."""

import csv
import inspect
import io
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import chomp_sieve as chomp

DATA = Path(__file__).parents[2] / "data"
OPENINGS = DATA / "openings.csv"
CLAIM = {"over": "rectangles", "claim": "winning_moves < 2"}

CALLS = [
    ("openings", ["6x13", "8x10"], {"where": "winning_moves > 1", "sort": "-cols"}),
    ("openings", ["3x5", "4x2"], {"grid": True}),
    ("openings", [], {"from_": OPENINGS, "columns": "cols,move_col"}),
    ("rectangles", ["6x13"], {"with_": "moves,grundy,remoteness"}),
    ("rectangles", ["6x13"], {"by": "rows,winning_moves", "summary": "mean(cols/rows),max(grundy) as g"}),
    ("grundy", ["5x6"], {"threads": 1}),
    ("grundy", ["5x6", "2x9"], {"grid": True}),
    ("positions", ["2x300"], {"with_": "row_2/row_1 as ratio,corners"}),
    ("positions", ["5x5"], {"outcome": "N", "among": "rows > 1", "by": "outcome,durfee"}),
    ("census", ["5x5"], {"summary": "sum(cells)", "with_": "p_positions/positions"}),
    ("positions", ["4x6"], {"outcome": "all", "with_": "moves,durfee"}),
    ("positions", [], {"cells": 12, "below": "9 5 2 1 1"}),
    ("census", [], {"cells": 14, "by": "cells,outcome", "among": "corners > 1"}),
    ("census", ["6x7"], {"by": "area-grundy"}),
    ("query", ["5,3,2", "5x9", "0"], {"grundy": True}),
    ("query", ["5,3,2", "9x5"], {"within": "5x9"}),
    ("query", [], {"sticks": "2,0,1,4"}),
    ("strategy", ["4x5"], {"all_openings": True}),
    ("strategy", [], {"position": "5,3,2"}),
    ("three_row", [], {"up_to": 130}),
    ("families", ["2x8"], {"up_to": 30}),
    ("check", ["8x13"], {}),
    ("check", ["8x13"], CLAIM),
    ("check", ["8x13"], {**CLAIM, "list": True}),
    ("estimate", ["9x9", "32x35", "1001x1003"], {"columns": "rows,positions,store_bytes"}),
    ("verify", ["5x6"], {}),
    ("sticks", [], {"up_to": 3}),
    ("sticks", [], {"strategy": True}),
    ("breaks", ["3x4"], {}),
    ("poset", ["2x3x4", "divisors:10..12"], {"inside": True, "with_": "grundy"}),
    ("poset", ["subsets:3"], {"list": True}),
]


def agrees(value, text):
    """Whether a cell of a DataFrame is what the command prints."""
    if isinstance(value, tuple):
        items = [f"r{x[0]}c{x[1]}" if isinstance(x, tuple) else str(x) for x in value]
        return " ".join(items) == text or (value, text) == ((), "0")
    if pd.isna(value):
        return text == ""
    return value == float(text) if isinstance(value, float) else str(value) == text


@pytest.mark.parametrize(("name", "arguments", "keywords"), CALLS)
def test_a_function_gives_its_commands_table(command, name, arguments, keywords):
    flags = [
        f"--{key.strip('_').replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in keywords.items()
    ]
    printed = command(name.replace("_", "-"), *arguments, *flags).stdout
    header, *lines = csv.reader(io.StringIO(printed))
    table = getattr(chomp, name)(*arguments, **keywords, output="copy.csv")
    assert list(table.columns) == header and len(table) == len(lines) > 0
    for values, line in zip(table.itertuples(index=False), lines, strict=True):
        assert all(map(agrees, values, line)), (values, line)
    assert Path("copy.csv").read_text() == printed


def test_every_table_command_is_compared_and_has_each_flag_as_a_keyword(command):
    listing = command("-h").stdout.split("Commands:")[1].split("\n\n")[0]
    commands = set(re.findall(r"^  (\S+)", listing, re.MULTILINE))
    others = {"tables", "solve", "plot", "play", "completions", "licenses", "help"}
    assert commands - others == {name.replace("_", "-") for name, *_ in CALLS}
    common = {key.strip("_") for key in chomp._calls.TableOptions.__annotations__} | {"help", "alone"}
    for name, *_ in CALLS:
        flags = re.findall(
            r"^ +(?:-\w, )?--([\w-]+)", command(name.replace("_", "-"), "-h").stdout, re.MULTILINE
        )
        own = {key.strip("_") for key in inspect.signature(getattr(chomp, name)).parameters}
        assert len(flags) > 10 and {flag.replace("-", "_") for flag in flags} <= own | common


def test_types_are_exact_even_with_cells_or_lines_missing():
    periods = chomp.three_row(120)
    assert list(map(str, periods.dtypes[["r", "period", "last_q"]])) == ["int64", "Int64", "Int64"]
    assert periods.pattern[120] == (72, 70) and periods.pattern[1] is None
    answer = chomp.query(np.array([[9, 9, 9, 9, 9], [5, 3, 2, 0, 0]]))
    assert list(answer.position) == [(9,) * 5, (5, 3, 2)] and list(answer.moves) == [((3, 6),), ()]
    assert list(answer.outcome == "P") == [False, True]
    assert chomp.sticks(strategy=True).s_minus_r.dtype == np.int64
    long = chomp.positions("15x15", quiet=True)
    assert (long.dtypes.iloc[:-1] == np.int64).all() and long.row_1.is_monotonic_increasing
    assert (chomp.openings("1x1").dtypes == np.int64).all()
    assert chomp.estimate("33x33").positions[0] == 7219428434016265740


def test_boards_and_names_can_be_given_in_several_ways():
    expected = chomp.rectangles("3x4", "2x2", with_="moves,grundy")
    for boards in [[(3, 4), 2], [["3 X 4", (2, 2)]], [np.array([3, 4]), np.int8(2)]]:
        assert chomp.rectangles(*boards, with_=["Moves", "grundy"]).equals(expected)


def test_a_saved_frame_is_read_back():
    table = chomp.rectangles("6x13", with_="moves")
    table.to_csv("saved.csv")
    table.to_json("saved.json", orient="records")
    for name in ["saved.csv", "saved.json"]:
        assert chomp.rectangles(from_=name, with_="moves").equals(table)
    assert chomp.query(file="saved.csv").moves.equals(table.moves)


def test_notes_and_warnings_reach_the_caller():
    assert "smallest counterexample is 6x13" in chomp.check("8x13", **CLAIM).attrs["notes"][0]
    with pytest.warns(UserWarning, match="left empty") as caught:
        assert chomp.rectangles(from_=[OPENINGS]).p_positions.isna().all()
    assert caught[0].filename == __file__


def test_the_main_job_writes_what_the_command_writes(command):
    assert "6x13: 27132 positions" in chomp.tables("6x13", out="ours")
    assert command(*shlex.split("tables 6x13 --out theirs")).returncode == 0
    for table in Path("theirs").glob("*.csv"):
        assert table.read_bytes() == (Path("ours") / table.name).read_bytes()
    assert len(list(Path("ours").iterdir())) == 6
    assert command("openings", "0x3").returncode == 2


def test_a_batch_of_positions_is_any_collection_of_them():
    expected = chomp.query((2, 1), (3, 3))
    frames = [{"row_2": [1, 3], "row_1": [2, 3]}, {"position": ["2 1", (3, 3)]}, [[2, 1], [3, 3]]]
    game = chomp.solve(3, memory=1e9)
    for batch in map(pd.DataFrame, frames):
        assert chomp.query(batch).equals(expected) and game.outcomes(batch).tolist() == [True, False]
    assert chomp.query(iter([2, 1]), (x for x in [(3, 3)])).equals(expected)
    assert game.outcomes(pd.DataFrame({"rows": [2, 1], "cols": [1, 1]})).tolist() == [False, True]
    assert [len(chomp.query(x)) for x in [[], np.zeros((0, 3), int), ()]] == [0, 0, 1]
    for unclear in [{"row_1": [2], "row_3": [1]}, {"1": [2], "2": [1]}]:
        with pytest.raises(ValueError, match="needs the column"):
            chomp.query(pd.DataFrame(unclear))
    with pytest.raises(ValueError, match="no file"):
        chomp.openings("3x3", from_=Path().glob("*.absent"))


def test_a_frame_is_taken_wherever_a_saved_table_is():
    bars, openings = chomp.rectangles("6x13", with_="moves"), chomp.openings("6x13")
    for saved in [bars, openings, [openings, bars], openings.set_index(["rows", "cols"])]:
        assert chomp.check(from_=saved, only="unique-opening").first_counterexample.tolist() == ["6x13"]
        assert chomp.openings(from_=saved).equals(openings)
    assert chomp.three_row(from_=chomp.three_row(130)).equals(chomp.three_row(130))
    assert "6×13" in repr(chomp.plot("openings", from_=bars))
    with pytest.raises(ValueError, match=r"DataFrame 1.*6x13"):
        chomp.check(from_=openings.iloc[:-1], only="unique-opening")


def test_an_undecided_claim_names_its_first_open_case():
    verdict = chomp.check("2x8", over="families", claim="period <= 100", up_to=20)
    assert verdict.verdict.tolist() == ["undecided"] and "7 3" in verdict.attrs["notes"][-1]


def test_neither_an_input_nor_larger_tables_are_replaced(tmp_path):
    chomp.tables("4x4", out=tmp_path / "results")
    with pytest.raises(ValueError, match="force=True"):
        chomp.tables("3x3", out=tmp_path / "results")
    chomp.tables("3x3", out=tmp_path / "results", force=True)
    chomp.openings("3x3", output=tmp_path / "mine.csv")
    with pytest.raises(ValueError, match="also the input"):
        chomp.rectangles(from_=tmp_path / "mine.csv", output=tmp_path / "mine.csv")
