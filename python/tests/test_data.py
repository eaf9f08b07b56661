"""The published tables, and columns that are expressions."""

from pathlib import Path

import pandas as pd
import pytest

import chomp_sieve as chomp

DATA = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.stem)
def test_every_table_is_its_file(path):
    table = chomp.data(path.stem)
    assert table.to_csv(index=False, float_format="%.6f") == path.read_text()
    assert "not solved" in table.attrs["notes"][0]


def test_published_tables_answer_questions():
    openings = chomp.data("openings")
    assert len(openings.query("rows == 11 and cols == 64")) == 3 and not openings.duplicated().any()
    answer = chomp.query("11x64", "13x40", from_=openings)
    assert answer.moves[0] == ((3, 37), (5, 27), (7, 14)) and "not solved" in answer.attrs["notes"][0]
    families = chomp.data("Four-row-families.csv")
    assert chomp.check(from_=families, over="families", claim="period <= 27648").verdict[0] == "holds"
    solved = chomp.families("3x4")
    pd.testing.assert_frame_equal(chomp.families(from_=solved), solved)
    with pytest.raises(ValueError, match="the choices are .*openings"):
        chomp.data("opening")


def test_an_expression_has_the_type_of_its_values():
    table = chomp.positions("4x9", with_="row_2 - row_1 as name, row_4/row_3 as ratio, xor(row_1, row_2)")
    assert table["name"].dtype == "int64" and table["name"].equals(table.row_2 - table.row_1)
    assert table.ratio.dtype == "float64" and table.ratio.equals(table.row_4 / table.row_3)
    assert table["xor(row_1, row_2)"].equals(table.row_1 ^ table.row_2)
