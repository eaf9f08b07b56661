"""Figures, and positions that draw themselves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._calls import BoardLike, FileName, JobOptions, PositionLike, job

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._tables import Files


class Figure(_core.Drawing):
    """What `plot` returns. A notebook shows it, and `save` writes it as PDF, SVG or PNG."""


def plot(
    kind: str,
    *subjects: BoardLike | PositionLike | Iterable[BoardLike],
    title: str | None = None,
    width: str | None = None,
    poison: str = "top-left",
    fraction: bool = False,
    up_to: int | None = None,
    from_: Files | None = None,
    output: FileName | None = None,
    **options: Unpack[JobOptions],
) -> Figure:
    """A figure of one of four kinds. `output` saves it as well, at a `width` such as "8cm".

    plot("position", (9, 9, 7))      its winning bites; `poison` can be "bottom-left"
    plot("openings", "14x14")        the number of openings of each bar; `from_` reads saved tables
    plot("moves", "3x200")           where the opening falls; `fraction` divides by the long side
    plot("sheet", 120)               the P-positions (p, q, 120), with q as far as `up_to`
    """
    kind = str(kind).lower()
    own: dict[str, object] = {"title": title, "width": width, "poison": poison, "fraction": fraction}
    if kind == "sheet":
        own["r"] = subjects[0] if len(subjects) == 1 else None
    else:
        own["positions" if kind == "position" else "boards"] = subjects
    with job(options, JobOptions.__annotations__, 1, up_to=up_to, from_=from_, **own) as (keywords, _):
        figure = Figure(kind, keywords)
    if output is not None:
        figure.save(output)
    return figure


class Position(tuple[int, ...]):
    """A tuple of row lengths, which in a notebook draws itself with its winning bites.

    One from `Game.position` has them from that game. Any other solves what it needs to be drawn.
    """

    _winning: list[tuple[int, int]] | None = None

    def __new__(cls, position: PositionLike) -> Self:
        return super().__new__(cls, _core.rows_of(position))

    def _repr_svg_(self) -> str | None:
        """None, for plain text, if it is empty or too large to be solved."""
        own = {"positions": [self], "winning": self._winning, "width": "7cm"}
        try:
            with job({}, {}, 1, **own) as (keywords, _):
                return Figure("position", keywords)._repr_svg_()
        except (ValueError, MemoryError):
            return None
