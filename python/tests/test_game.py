"""Solved games and figures, against a solver that is written straight from the rules."""

import itertools
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import chomp_sieve as chomp


def bites(position):
    for row, length in enumerate(position):
        for col in range(row == 0, length):
            left = position[:row] + tuple(min(x, col) for x in position[row:])
            yield (row + 1, col + 1), tuple(x for x in left if x)


@cache
def grundy(position):
    seen = {grundy(left) for _, left in bites(position)}
    return next(value for value in itertools.count() if value not in seen)


PADDED = [rows[::-1] for rows in itertools.combinations_with_replacement(range(8), 5)][1:]
POSITIONS = [tuple(x for x in rows if x) for rows in PADDED]


@pytest.mark.parametrize(
    "keywords",
    [{"board": "5x7"}, {"board": (7, 5), "store": "boards"}, {"cells": 35}, {"below": "5x7", "grundy": True}],
)
def test_a_game_agrees_with_the_rules(keywords):
    game = chomp.solve(**keywords)
    for position in POSITIONS:
        assert game.outcome(position) == ("N" if grundy(position) else "P")
        assert game.moves(position) == [move for move, left in bites(position) if not grundy(left)]
        assert not keywords.get("grundy") or game.grundy(position) == grundy(position)
    expected = [grundy(position) == 0 for position in POSITIONS]
    for given in [POSITIONS, iter(POSITIONS), np.array(PADDED, dtype=float), np.asfortranarray(PADDED, "u1")]:
        assert game.outcomes(given).tolist() == expected
    # Enough for several threads and several parts.
    assert game.outcomes(np.tile(PADDED, (300, 1))).tolist() == expected * 300


def test_a_store_alone_opens_each_of_its_boards():
    for board in ["3x30", "8x8"]:
        chomp.solve(board, store="boards")
    game = chomp.solve(store="boards")
    assert [game.moves("2x30"), game.moves("8x8"), game.outcome(())] == [[(2, 30)], [(2, 2)], "N"]
    assert game.outcomes(chomp.positions("8x8")).all()
    with pytest.raises(ValueError, match="outside 3x30 and 8x8"):
        game.outcome("4x9")


class Integer:
    """Like Sage's, which is no `int`."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_a_position_is_any_sequence_of_whole_numbers():
    game = chomp.solve(6)
    for position in ["5 3 2", [5, 3, 2, 0], np.array([5, 3, 2], "u1"), (5.0, 3, 2), map(Integer, [5, 3, 2])]:
        assert game.outcome(position) == "P"
    for unfit in [(2, 3), (3, -1), (2.5,), (7,), 5, None, {2, 1}, "a", (10**30,), itertools.repeat(1)]:
        with pytest.raises(ValueError):
            game.outcome(unfit)
    for unfit in [[[2, 1], [1, 2]], [[2, 1], [2, -1]], [[2, 1], [2**32 + 2, 1]], [[2, 1], [9, 9]]]:
        with pytest.raises(ValueError, match="line 1"):
            game.outcomes(np.array(unfit))
    with pytest.raises(ValueError, match="grundy=True"):
        game.grundy((3, 3))


@pytest.mark.parametrize("real", [float, np.float32, Fraction])
def test_a_real_number_need_not_be_a_float(real):
    game = chomp.solve(real(6), memory=real(10**9))
    assert game.outcome((real(5), real(3), 2)) == "P"
    for unfit in [real(2.5), real(-1), real(2**32), 5 + Fraction(1, 10**30), np.nan, np.array([5.0])]:
        with pytest.raises(ValueError, match="not a whole number"):
            game.outcome((unfit, 1))


def test_positions_and_figures_draw_themselves(command):
    drawn = chomp.solve("5x9").position("5x9")
    assert drawn == (9,) * 5 and "bite (3, 6)" in drawn._repr_svg_()
    assert drawn._repr_svg_() == chomp.Position(drawn)._repr_svg_()
    assert chomp.Position("60x61")._repr_svg_() is None
    for kind, subject in [("position", "5,3,3"), ("openings", "8x10"), ("moves", "3x30"), ("sheet", 9)]:
        assert chomp.plot(kind, subject, width="9cm", output="ours.pdf")._repr_svg_().startswith("<svg")
        command("plot", kind, str(subject), "--width", "9cm", "-o", "theirs.pdf")
        assert Path("ours.pdf").read_bytes() == Path("theirs.pdf").read_bytes()


def test_grundy_values_come_in_a_batch():
    game, expected = chomp.solve("5x7", grundy=True), [grundy(x) for x in POSITIONS]
    for positions in [np.array(PADDED), POSITIONS]:
        values = game.grundies(positions)
        assert values.dtype == np.int64 and values.tolist() == expected
    with pytest.raises(ValueError, match="line 1: the empty board"):
        game.grundies(np.array([[2, 1], [0, 0]]))
    with pytest.raises(ValueError, match="grundy=True"):
        chomp.solve("5x7").grundies(np.array(PADDED))


def test_each_move_and_sums():
    table = chomp.query((3, 2, 2), each_move=True, grundy=True)
    expected = [(move, left, grundy(left)) for move, left in bites((3, 2, 2))]
    assert list(zip(table.move, table.leaves, table.grundy, strict=True)) == expected
    table = chomp.query((2, 2), "4,3,1 + 5,2", grundy=True)
    assert table.position.tolist() == [(2, 2), "4 3 1 + 5 2"] and table.grundy.tolist() == [2, 7]
    assert table.moves[1] == ("1:r1c4", "1:r2c1", "2:r1c5", "2:r2c1")
