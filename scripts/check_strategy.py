#!/usr/bin/env python3
"""Checks that a file from `chomp strategy` wins Chomp for the first player.

Usage: check_strategy.py ROWSxCOLS FILE

It plays the file's move in every position that can arise, against every reply. It shares nothing
with the solver, so this script and the file together are a proof.
"""

import csv
import re
import sys


def bite(position, row, col):
    left = position[: row - 1] + tuple(min(length, col - 1) for length in position[row - 1 :])
    return tuple(length for length in left if length > 0)


def cells(position):
    return [(row, col) for row, length in enumerate(position, 1) for col in range(1, length + 1)]


def check(rows, cols, moves):
    pending, seen, handed_over = [(cols,) * rows], set(), set()
    while pending:
        position = pending.pop()
        if position in seen:
            continue
        seen.add(position)
        move = moves.get(position)
        if move == (1, 1) or move not in cells(position):
            sys.exit(f"not a winning strategy: no safe move is given for {position}")
        left = bite(position, *move)
        if left not in handed_over:
            handed_over.add(left)
            # Eating the poison loses, so that reply needs no answer.
            pending += [bite(left, *reply) for reply in cells(left)[1:]]
    print(f"the first player wins {rows}x{cols}: {len(seen)} positions checked")


def read(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return {
            tuple(map(int, line["position"].split())): (int(line["move_row"]), int(line["move_col"]))
            for line in csv.DictReader(file)
        }


if __name__ == "__main__":
    board = len(sys.argv) == 3 and re.fullmatch(r"([1-9]\d*)[xX×*]([1-9]\d*)", sys.argv[1])
    if not board:
        sys.exit("usage: check_strategy.py ROWSxCOLS FILE")
    try:
        strategy = read(sys.argv[2])
    except (OSError, KeyError, ValueError, TypeError, AttributeError, csv.Error) as error:
        sys.exit(f"cannot read {sys.argv[2]} as the CSV of `chomp strategy`: {error!r}")
    check(int(board[1]), int(board[2]), strategy)
