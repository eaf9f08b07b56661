"""Python's graphs and orders, known by their methods, so that NetworkX and Sage need not be there."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, Protocol, runtime_checkable

from ._batches import is_frame

# Whether it is a graph or an order, its names, and its pairs.
Structure = tuple[str, list[str], list[tuple[str, str]]]
# As in a file, a column with such a heading has the second of each pair.
SECOND_HEADINGS = ("target", "to", "dst", "upper", "higher", "above", "larger")


def given(posets: Iterable[object], graph: object) -> list[str | Structure]:
    each: list[str | Structure] = []
    for poset in posets:
        if isinstance(poset, str):
            each.append(poset)
        elif isinstance(poset, list | tuple) and poset and all(isinstance(x, str) for x in poset):
            each.extend(poset)
        else:
            each.append(structure(poset, "order"))
    if graph is not None:
        each.append(structure(graph, "graph"))
    if not each:
        raise ValueError('name an order, such as "3x3x5" or [("a", "b"), ("a", "c")]')
    return each


@runtime_checkable
class SagePoset(Protocol):
    def __iter__(self) -> Iterator[object]: ...
    def cover_relations(self) -> Iterable[object]: ...


@runtime_checkable
class Graph(Protocol):
    def __iter__(self) -> Iterator[object]: ...
    def is_directed(self) -> bool: ...
    def edges(self) -> Iterable[Iterable[object]]: ...


def structure(value: object, kind: str) -> Structure:
    """`kind` is what it is taken for, unless it is an undirected graph."""
    if isinstance(value, SagePoset):
        return named(kind, value, value.cover_relations())
    if isinstance(value, Graph):
        # Sage gives each edge with its label.
        edges = [tuple(edge)[:2] for edge in value.edges()]
        played_as = kind if value.is_directed() else "graph"
        # A second edge would be a further element, and so make another game.
        if played_as == "graph" and len(set(edges)) < len(edges):
            raise ValueError("this graph has two edges with the same ends; a graph to play on is simple")
        return named(played_as, value, edges)
    if is_frame(value):
        is_reversed = len(value.columns) == 2 and str(value.columns[0]).lower() in SECOND_HEADINGS
        columns = value.iloc[:, ::-1] if is_reversed else value
        return named(kind, (), columns.itertuples(index=False, name=None))
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | dict):
        return named(kind, (), value)
    raise ValueError(f"{value!r:.60} is no list of pairs, graph or poset")


def named(kind: str, elements: Iterable[object], pairs: Iterable[Any]) -> Structure:
    names: dict[Hashable, str] = {}

    def name(element: object) -> str:
        if element is None or not isinstance(element, Hashable) or str(element) in ("nan", "<NA>"):
            raise ValueError(f"{element!r:.60} cannot be an element; give one that is in no pair as (x,)")
        return names.setdefault(element, str(element))

    for element in elements:
        name(element)
    written: list[tuple[str, str]] = []
    for pair in pairs:
        is_unfit = isinstance(pair, str | bytes | Mapping) or not isinstance(pair, Iterable)
        has_no_first = kind == "order" and isinstance(pair, set | frozenset)
        ends = [] if is_unfit or has_no_first else list(pair)
        if len(ends) == 2:
            written.append((name(ends[0]), name(ends[1])))
        elif len(ends) == 1:
            name(ends[0])
        else:
            raise ValueError(f'{pair!r:.60} is no pair such as ("a", "b"); a box is a text, such as "3x3x5"')
    if len(set(names.values())) < len(names):
        raise ValueError("two different elements print alike, as 1 and '1' do; rename one")
    return kind, list(names.values()), written
