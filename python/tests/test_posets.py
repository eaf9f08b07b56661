import networkx as nx
import numpy as np
import pandas as pd
import pytest

import chomp_sieve as chomp

SQUARE = [(1, 2), (1, 3), (2, 6), (3, 6)]


class SagePoset:
    """What `poset` uses of Sage's FinitePoset."""

    def __iter__(self):
        return iter([1, 2, 3, 6])

    def cover_relations(self):
        return [list(pair) for pair in SQUARE]


def facts(*posets, **keywords):
    return chomp.poset(*posets, with_="grundy", **keywords).drop(columns="poset").to_numpy().tolist()


def test_texts_are_as_for_the_command():
    table = chomp.poset(["2x3x5", "divisors:5..6"], with_="grundy")
    assert table.poset.tolist() == ["2x3x5", "divisors:5", "divisors:6"]
    assert table.moves.tolist() == [("2:1:3", "2:2:1"), ("5",), ("6",)]
    assert table.grundy.tolist() == [18, 1, 2]
    assert len(chomp.poset("2x3x5", inside=True)) == 30
    assert chomp.poset("2x2", list=True).position.tolist() == [("1:1",), ("1:2", "2:1")]


@pytest.mark.parametrize(
    "order", [SQUARE, np.array(SQUARE), pd.DataFrame(SQUARE), nx.DiGraph(SQUARE), SagePoset()]
)
def test_an_order_in_any_form(order):
    assert facts(order) == facts("divisors:6")


def test_a_frame_is_read_by_its_headings():
    assert facts(pd.DataFrame(SQUARE, columns=["lower", "upper"])[["upper", "lower"]]) == facts(SQUARE)


def test_a_graph_keeps_its_lone_vertices_and_its_names():
    graph = nx.grid_2d_graph(2, 3)
    graph.add_node("far away")
    (line,) = facts(graph)
    assert facts(graph=graph.edges)[0][0] == line[0] - 1
    assert (line[0], line[-1]) == (15, 3)
    assert facts(graph=[*graph.edges, ("far away",)]) == [line]
    assert chomp.poset(graph=[("far away",)]).moves[0] == ("far away",)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ([(1, 2), (2, 1)], "cycle 1 < 2 < 1"),
        ([(1, "1")], "print alike"),
        ((3, 3, 5), "a box is a text"),
        ([{1, 2}], "no pair"),
        ([(1, 2, None)], "no pair"),
        (nx.MultiGraph([(1, 2), (2, 1), (2, 3)]), "two edges with the same ends"),
        ([{"source": 1, "target": 2}], "no pair"),
        ([(1, float("nan"))], "cannot be an element"),
        ({1: [2]}, "no list of pairs"),
        ("12", "name an order"),
    ],
)
def test_what_is_no_order(order, words):
    with pytest.raises(ValueError, match=words):
        chomp.poset(order)


def test_a_file_is_not_replaced_by_its_own_table(tmp_path):
    path = tmp_path / "graph.csv"
    path.write_text("a,b\n")
    with pytest.raises(ValueError, match="also the input"):
        chomp.poset(f"graph:{path}", output=path)
    with pytest.raises(MemoryError):
        chomp.poset("6x6x6", memory="1GB")


def test_a_file_takes_header_and_fields(tmp_path):
    path = tmp_path / "pairs.csv"
    pd.DataFrame(SQUARE).to_csv(path, index=False)
    with pytest.raises(ValueError, match="header=True"):
        chomp.poset(f"order:{path}")
    assert facts(f"order:{path}", header=True) == facts(f"order:{path}", fields="0,1") == facts(SQUARE)
    assert facts(f"order:{path}", header="no") == facts([(0, 1), *SQUARE])


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_graph6_and_sparse6_are_read_as_networkx_writes_them(tmp_path, write):
    graphs = [*nx.graph_atlas_g()[1:209], nx.path_graph(8), nx.empty_graph(16)]
    path = tmp_path / "graphs.txt"
    path.write_bytes(b"".join(map(write, graphs)))
    assert facts(f"graph:{path}") == facts(*graphs)


@pytest.mark.parametrize("form", ["adjlist", "multiline_adjlist", "gml", "graphml", "gexf", "pajek"])
def test_the_advice_for_another_format_works(tmp_path, form):
    graph = nx.cycle_graph(5)
    graph.add_node(5)
    path = tmp_path / "graph.txt"
    getattr(nx, f"write_{form}")(graph, path)
    with pytest.raises(ValueError, match=f"networkx.read_{form},"):
        chomp.poset(f"graph:{path}")
    read = getattr(nx, f"read_{form}")(path)
    nx.write_graph6(nx.Graph(read), tmp_path / "graph.g6")
    for poset in read, f"graph:{tmp_path / 'graph.g6'}":
        assert facts(poset)[0][:3] == facts(graph)[0][:3]
