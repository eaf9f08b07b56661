"""One function for each table of the `chomp` command.

A flag is a keyword of the same name, with `_` for `-`. Python keeps `from` and `with` for itself, so
those two are `from_` and `with_`. What the command says on standard error is in `attrs["notes"]`.

Every table takes the same steps: `with_` adds columns, `among` chooses lines, `by` and `summary` group
them, `where` chooses among the result, and `grid`, `sort` and `columns` lay it out.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._calls import BoardLike, FileName, JobOptions, Names, PositionLike, TableOptions, job
from ._frames import frame
from ._posets import given

if TYPE_CHECKING:
    from pandas import DataFrame
    from typing_extensions import Unpack

    Files = FileName | DataFrame | Iterable[FileName | DataFrame]


def openings(
    *boards: BoardLike | Iterable[BoardLike],
    from_: Files | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """A line for each winning first move of every rectangle in the boards.

    `where` keeps some lines, as in "rows = 8". `grid` gives a matrix of rows by columns instead.
    `from_` reads saved tables, as files or DataFrames, and solves nothing; with no board, it gives all
    that they hold.
    """
    return frame("openings", options, boards=boards, from_=from_)


def rectangles(
    *boards: BoardLike | Iterable[BoardLike],
    from_: Files | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The positions, P-positions and number of openings of every rectangle in the boards.

    `with_` adds columns, such as ["moves", "grundy"]. `where` and `from_` are as for `openings`.
    """
    return frame("rectangles", options, boards=boards, from_=from_)


def grundy(*boards: BoardLike | Iterable[BoardLike], **options: Unpack[TableOptions]) -> DataFrame:
    """The Grundy value of every rectangle in the boards. That of 1x1 is 0."""
    return frame("grundy", options, boards=boards)


def positions(
    board: BoardLike | None = None,
    *,
    cells: int | None = None,
    below: PositionLike | None = None,
    outcome: str = "P",
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The P-positions, with a column for each row. `outcome` can also be "N" or "all".

    They fit in `board`, have at most `cells` cells, and fit under the position `below`, as far as
    those are given. `with_` adds columns, such as "remoteness", and `where` is a claim to satisfy.
    """
    return frame("positions", options, board=board, cells=cells, below=below, outcome=outcome)


def census(
    board: BoardLike | None = None,
    *,
    cells: int | None = None,
    below: PositionLike | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Positions and P-positions, counted `by` values such as "cells", "shape" or "row_1 mod 7".

    `board`, `cells` and `below` are as for `positions`. `among` chooses the positions that are counted,
    and `where` the lines.
    """
    return frame("census", options, board=board, cells=cells, below=below)


def query(
    *positions: PositionLike | Iterable[PositionLike],
    file: FileName | None = None,
    fields: Names = (),
    grundy: bool = False,
    each_move: bool = False,
    within: BoardLike | None = None,
    from_: Files | None = None,
    sticks: PositionLike | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The outcome and the winning moves of each position, in the order given.

    An argument can be a list, an array or a DataFrame of positions. `file` has more, in the columns `fields`. `sticks`
    asks about the stick game instead, as in (1, 0, 0, 4). For many single questions, use `solve`.

    A text can be a sum, such as "4,3,1 + 5,2 + *3". `each_move` gives a line for each move instead, about
    the position that it leaves. `from_` looks bars up in saved tables, and solves nothing.
    """
    return frame(
        "query",
        options,
        positions=positions,
        file=file,
        fields=fields,
        grundy=grundy,
        each_move=each_move,
        within=within,
        from_=from_,
        sticks=sticks,
    )


def strategy(
    board: BoardLike | None = None,
    *,
    position: PositionLike | None = None,
    all_openings: bool = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """A complete winning strategy on a bar, or from `position` for whoever wins there.

    With `all_openings` it also refutes every first move that loses.
    """
    return frame("strategy", options, board=board, position=position, all_openings=all_openings)


def three_row(
    up_to: int | None = None,
    *,
    grundy: int = 0,
    from_: Files | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """For each third row up to `up_to`: whether its P-positions run out, or with what period they go on.

    With `grundy`, the same for the positions of that Grundy value.
    """
    return frame("three_row", options, up_to=up_to, grundy=grundy, from_=from_)


def families(
    board: BoardLike | None = None,
    *,
    below: PositionLike | None = None,
    up_to: int | None = None,
    grundy: int = 0,
    from_: Files | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """As `three_row`, for each staircase of lower rows that fits in `board` or under `below`.

    A family is "unsettled" if its second row reaches `up_to` first.
    """
    return frame("families", options, board=board, below=below, up_to=up_to, grundy=grundy, from_=from_)


def check(
    *boards: BoardLike | Iterable[BoardLike],
    cells: int | None = None,
    below: PositionLike | None = None,
    only: Names = (),
    claim: str | None = None,
    over: str | None = None,
    list: bool = False,
    up_to: int | None = None,
    from_: Files | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Verdicts on the catalogue of theorems and conjectures, or on the entries named in `only`.

    Or on your own `claim`, such as "winning_moves <= 2", which is `over` "rectangles", "openings",
    "p-positions", "positions", "three-row" or "families", as far as they satisfy `where`. `list` gives
    its counterexamples instead, and `up_to` is as for `families`. A claim that is refuted or undecided
    raises nothing: read the column `verdict`.
    """
    return frame(
        "check",
        options,
        boards=boards,
        cells=cells,
        below=below,
        only=only,
        claim=claim,
        over=over,
        list=list,
        up_to=up_to,
        from_=from_,
    )


def estimate(
    *boards: BoardLike | Iterable[BoardLike],
    cells: int | None = None,
    below: PositionLike | None = None,
    grundy: bool = False,
    ranks: int | None = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The time, memory and store that boards or a region would take, without solving them."""
    return frame("estimate", options, boards=boards, cells=cells, below=below, grundy=grundy, ranks=ranks)


def verify(
    *boards: BoardLike | Iterable[BoardLike], full: bool = False, **options: Unpack[TableOptions]
) -> DataFrame:
    """Checks a sample of each board against the rules, or with no board all that is in `store`.

    `full` checks every stored position. Read the column `verdict`; damage raises OSError.
    """
    return frame("verify", options, boards=boards, full=full)


def sticks(
    *,
    up_to: int | None = None,
    max_length: int = 4,
    invariant: str | None = None,
    strategy: bool = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Each position of the stick game with at most `up_to` sticks of each length, against an invariant.

    `strategy` checks the published strategy instead.
    """
    return frame(
        "sticks",
        options,
        up_to=up_to,
        max_length=max_length,
        invariant=invariant,
        strategy=strategy,
    )


def breaks(*boards: BoardLike | Iterable[BoardLike], **options: Unpack[TableOptions]) -> DataFrame:
    """The fewest and the most breaks that take each bar apart into squares."""
    return frame("breaks", options, boards=boards)


def poset(
    *posets: object,
    graph: object = None,
    inside: bool = False,
    list: bool = False,
    header: bool | str | None = None,
    fields: Names = (),
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Chomp on other orders: "3x3x5", "divisors:1..100", "subsets:6,3", or a file.

    A file is "graph:FILE", "graph6:FILE" or "order:FILE". For a file of pairs, `header` says whether
    its first line is a header or a count, and `fields` names the two columns with the pairs.

    A list of pairs is the order in which the first of each is below the second, and so is a directed
    NetworkX graph or a Sage poset. An undirected graph is played on its vertices and edges. So is
    `graph`, which can be a list of pairs too.

    `with_="grundy"` adds the value, `inside` gives a line for each box inside a box, and `list` gives
    the P-positions instead.
    """
    asked = given(posets, graph)
    own = {"inside": inside, "list": list, "header": header, "fields": fields}
    return frame("poset", options, posets=asked, **own)


def tables(
    *boards: BoardLike | Iterable[BoardLike],
    out: FileName = "results",
    format: str = "csv",
    digest: bool = False,
    verify: bool = False,
    force: bool = False,
    **options: Unpack[JobOptions],
) -> str:
    """Writes the five main tables and their manifest into the folder `out`, and returns a summary.

    It refuses to replace larger tables, changed ones or other people's files, unless `force` is set.
    """
    own = {"boards": boards or ["16x16"], "out": out, "format": format, "digest": digest, "verify": verify}
    with job(options, JobOptions.__annotations__, 1, force=force, **own) as (keywords, _):
        return _core.write_tables(keywords)
