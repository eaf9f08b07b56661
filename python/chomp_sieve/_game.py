"""A solved game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._batches import is_frame, positions_in
from ._calls import BoardLike, JobOptions, PositionLike, job
from ._figures import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from pandas import DataFrame
    from typing_extensions import Unpack

# Between so many numbers Ctrl-C is heard, and no more are converted at once.
NUMBERS_AT_A_TIME = 1 << 22


def in_batches(
    positions: Iterable[PositionLike] | DataFrame,
    of_one: Callable[[PositionLike], object],
    of_array: Callable[[NDArray[np.int64], int], NDArray[Any]],
    dtype: str,
) -> NDArray[Any]:
    import numpy as np

    lines: Any = positions_in(positions) if is_frame(positions) else positions
    if not (isinstance(lines, np.ndarray) and lines.ndim == 2 and lines.dtype.kind in "iu"):
        if isinstance(lines, str) or not isinstance(lines, Iterable):
            raise ValueError("give a list or an array of positions, or ask `outcome` or `grundy` about one")
        return np.fromiter(map(of_one, lines), dtype=dtype)
    answers = np.empty(len(lines), dtype=dtype)
    step = max(1, NUMBERS_AT_A_TIME // max(1, lines.shape[1]))
    for first in range(0, len(lines), step):
        part = np.require(lines[first : first + step], dtype=np.int64, requirements=("C", "A", "E"))
        answers[first : first + step] = of_array(part, first)
    return answers


class Game(_core.Solved):
    """What `solve` returns. It answers for each position that was solved, and for its transpose.

    A position is any sequence of whole numbers, such as a tuple, a NumPy row or a Sage partition, or it is
    written like "5,3,2", "7^3 1^12" or "5x9". One that was not solved raises ValueError.
    """

    def outcomes(self, positions: Iterable[PositionLike] | DataFrame) -> NDArray[np.bool_]:
        """True for each position that is P.

        It is quickest on an array with a line for each position, filled up with zeros. A DataFrame has
        them in the column `position`, in row_1, row_2 and so on, or as bars in `rows` and `cols`.
        """
        return in_batches(positions, lambda one: self.outcome(one) == "P", self._outcomes, "bool")

    def grundies(self, positions: Iterable[PositionLike] | DataFrame) -> NDArray[np.int64]:
        """The Grundy value of each position, given as for `outcomes`. It needs grundy=True in `solve`."""
        return in_batches(positions, self.grundy, self._grundies, "int64")

    def position(self, position: PositionLike) -> Position:
        """The position as a tuple that draws itself, with the winning bites that this game knows."""
        drawn = Position(position)
        drawn._winning = self.moves(drawn)
        return drawn

    def __repr__(self) -> str:
        return f"<Game: {self.range}>"


def solve(
    board: BoardLike | None = None,
    *,
    cells: int | None = None,
    below: PositionLike | None = None,
    grundy: bool = False,
    **options: Unpack[JobOptions],
) -> Game:
    """Solves once, and returns a game that answers at once.

    It covers the positions that fit in `board`, have at most `cells` cells, and fit under `below`, as far
    as those are given. `grundy` keeps Grundy values too. With `store`, a board is read from that folder or
    solved into it, and `store` alone opens every board that is finished there.
    """
    own = {"board": board, "cells": cells, "below": below, "grundy": grundy}
    with job(options, JobOptions.__annotations__, 1, **own) as (keywords, _):
        return Game(keywords)
