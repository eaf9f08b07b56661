"""Arguments that can be one board, position or file, or many."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeGuard

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from pandas import DataFrame


def is_frame(value: object) -> TypeGuard[DataFrame]:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def positions_in(frame: DataFrame) -> list[Any] | NDArray[Any]:
    """The positions of a DataFrame's lines, from the columns that `chomp query --file` would take."""
    names = [str(name) for name in frame.columns]
    rows = [name for name in names if re.fullmatch(r"row_\d+", name)]
    in_order = [f"row_{at + 1}" for at in range(len(rows))]
    if "position" in names:
        return list(frame["position"])
    if rows and set(rows) == set(in_order):
        return frame[in_order].to_numpy()
    if not rows and {"rows", "cols"} <= set(names):
        return [f"{height}x{width}" for height, width in zip(frame["rows"], frame["cols"], strict=True)]
    if names == [str(at) for at in range(len(names))]:
        return frame.to_numpy()
    raise ValueError(
        "a DataFrame needs the column `position`, or row_1, row_2 and so on, or `rows` and `cols`; "
        "for other columns that hold the rows, pass its to_numpy()"
    )


def flattened(arguments: Iterable[Any]) -> list[Any]:
    """Each argument that is a collection of boards or positions gives way to those."""
    each: list[Any] = []
    for argument in arguments:
        if is_frame(argument):
            each.extend(positions_in(argument))
        elif isinstance(argument, str | bytes | dict) or not isinstance(argument, Iterable):
            each.append(argument)
        else:
            rest = iter(argument)
            first = list(islice(rest, 1))
            whole = chain(first, rest)
            # Only an empty tuple is the empty board. Anything else that is empty holds no position.
            if isinstance(first[0], Iterable) if first else not isinstance(argument, tuple):
                each.extend(whole)
            else:
                each.append(whole if rest is argument else argument)
    return each


def saved_tables(given: object) -> tuple[list[Any], list[str]]:
    """The names of the files among what `from_` was given, and each DataFrame as CSV."""
    if given is None:
        return [], []
    is_one = is_frame(given) or isinstance(given, str | os.PathLike)
    found = list(given) if isinstance(given, Iterable) and not is_one else [given]
    if not found:
        raise ValueError("from_ names no file")
    return [x for x in found if not is_frame(x)], [x.to_csv() for x in found if is_frame(x)]
