"""The published tables, which come with the package."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from pandas import DataFrame

# Lists of numbers, which must not pass for one number where they have only one.
LISTS = ("lower", "pattern", "moves", "counterexample")


def data(name: str) -> DataFrame:
    """A table of the project's folder data/, such as "openings" or "four_row_families".

    Nothing is solved. The cells are those of the file, so a list of moves is text.
    """
    import pandas as pd

    names = _core.published_names()
    wanted = str(name).strip().lower().replace("-", "_").removeprefix("data/").removesuffix(".csv")
    if wanted not in names:
        raise ValueError(f"there is no published table {name!r}; the choices are {', '.join(names)}")
    table = pd.read_csv(io.BytesIO(_core.published(wanted)), dtype=dict.fromkeys(LISTS, str))
    with_gaps = [x for x in table.select_dtypes("float") if (table[x].dropna() % 1 == 0).all()]
    table = table.astype(dict.fromkeys(with_gaps, "Int64"))
    table.attrs["notes"] = [f"looked up in the published table {wanted}, and not solved"]
    return table
