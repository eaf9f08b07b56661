"""Exhaustive analysis of the game Chomp.

A position is its row lengths, poison row first, such as (5, 3, 2). It is P if the player to move loses,
and N otherwise. A move is (row, column), counted from 1. A board such as "6x13" stands for every position
that fits in 6 rows and 13 columns.

    import chomp_sieve as chomp

    chomp.openings("10x42")      # a pandas DataFrame
    game = chomp.solve("16x16")
    game.outcome((5, 3, 2))      # "P"
    game.moves((9,) * 5)         # [(3, 6)]

Each table of the `chomp` command is a function here, and each flag a keyword. Bad input raises
ValueError, a job that does not fit MemoryError, and a damaged store OSError.
"""

from ._core import VERSION as __version__
from ._data import data
from ._figures import Figure, Position, plot
from ._game import Game, solve
from ._tables import (
    breaks,
    census,
    check,
    estimate,
    families,
    grundy,
    openings,
    poset,
    positions,
    query,
    rectangles,
    sticks,
    strategy,
    tables,
    three_row,
    verify,
)

__all__ = [
    "Figure",
    "Game",
    "Position",
    "__version__",
    "breaks",
    "census",
    "check",
    "data",
    "estimate",
    "families",
    "grundy",
    "openings",
    "plot",
    "poset",
    "positions",
    "query",
    "rectangles",
    "solve",
    "sticks",
    "strategy",
    "tables",
    "three_row",
    "verify",
]
