//! Other formats for graphs. Some would pass for lists of pairs, and the rest deserve a better message.

use itertools::Itertools;

use crate::report::graph6;
use crate::report::records::{self, is_punctuation};

/// Formats declare themselves within so many lines.
const OPENING_LINES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    pub name: &'static str,
    way: Way,
}

/// How a user gets from the format to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    /// With the function of NetworkX that reads it.
    Function(&'static str),
    OwnCode,
    Graph6,
}

impl Foreign {
    pub const ADJACENCY_LIST: Self = Self::read_by("an adjacency list", "read_adjlist");
    const MATRIX: Self = Self::read_by("a matrix", "from_numpy_array");
    const GRAPH6: Self = Self { name: "in graph6 or sparse6", way: Way::Graph6 };

    const fn read_by(name: &'static str, function: &'static str) -> Self {
        Self { name, way: Way::Function(function) }
    }

    /// A list of edges would lose the lone vertices, so the advice is for graph6.
    pub fn advice(self) -> String {
        let reading = match self.way {
            Way::Function(function) => format!("read it as G with networkx.{function}"),
            Way::OwnCode => "make a graph G of it with NetworkX".into(),
            Way::Graph6 => return "name it as graph6:FILE".into(),
        };
        format!(
            "{reading}, and then call chomp_sieve.poset(G) in Python, or save a graph for the command \
             with networkx.write_graph6(networkx.Graph(G), \"graph.g6\")"
        )
    }

    /// The format that `text` declares by its first lines.
    pub fn declared_in(text: &str) -> Option<Self> {
        let lines = records::lines(text).take(OPENING_LINES);
        let lines = lines.map(|line| line.text.trim().to_lowercase()).collect_vec();
        let has_start = |start: &str| lines.iter().any(|line| line.starts_with(start));
        let has = |part: &str| lines.iter().any(|line| line.contains(part));
        let format = if has("<graphml") {
            Self::read_by("in GraphML", "read_graphml")
        } else if has("<gexf") {
            Self::read_by("in GEXF", "read_gexf")
        } else if opens_graph(&lines, '{') {
            Self::read_by("in DOT", "nx_pydot.read_dot")
        } else if opens_graph(&lines, '[') {
            Self::read_by("in GML", "read_gml")
        } else if lines.iter().any(|line| is_dimacs_problem(line)) {
            Self { name: "in DIMACS", way: Way::OwnCode }
        } else if has_start("*vertices") {
            Self::read_by("in Pajek's format", "read_pajek")
        } else if has_start("leda.graph") {
            Self::read_by("in LEDA's format", "read_leda")
        } else if has_start("%%matrixmarket") {
            Self::read_by("in Matrix Market's format", "from_scipy_sparse_array")
        } else if has_start(">>graph6<<") || has_start(">>sparse6<<") {
            Self::GRAPH6
        } else if is_stamped_by_networkx(&lines) && has("{") {
            Self::read_by("an adjacency list on several lines", "read_multiline_adjlist")
        } else if is_stamped_by_networkx(&lines) {
            Self::ADJACENCY_LIST
        } else if let Ok(json) = serde_json::from_str::<&serde_json::value::RawValue>(text) {
            match json.get().chars().next() {
                Some('{') => Self::read_by("in JSON", "node_link_graph"),
                Some('[') => Self { name: "in JSON", way: Way::OwnCode },
                _ => return None,
            }
        } else {
            return None;
        };
        Some(format)
    }

    /// The format that the lines of `text` have the shape of, though no header says what they are.
    pub fn shaped_like(text: &str) -> Option<Self> {
        let lines = records::lines(text).map(|line| line.text.trim());
        let lines = lines.filter(|line| !line.starts_with("# "));
        if is_matrix(lines.clone()) || is_matrix(lines.clone().skip(1)) {
            Some(Self::MATRIX)
        } else if is_trivial_graph_format(lines.clone()) {
            Some(Self { name: "in the Trivial Graph Format", way: Way::OwnCode })
        } else {
            // Some short words are graphs in that format too.
            let is_graph6 = lines.clone().all(|line| graph6::edges(line).is_ok());
            let is_coded = lines.clone().any(|line| !line.chars().all(char::is_alphabetic));
            (is_graph6 && is_coded).then_some(Self::GRAPH6)
        }
    }
}

/// Whether a line begins as `graph G {` or `graph [` does. The bracket can be on the next line.
fn opens_graph(lines: &[String], bracket: char) -> bool {
    lines.iter().enumerate().any(|(at, line)| {
        let Some(rest) = ["graph", "digraph", "strict graph", "strict digraph"]
            .iter()
            .find_map(|keyword| line.strip_prefix(keyword))
        else {
            return false;
        };
        let is_keyword = rest.is_empty() || rest.starts_with([' ', '\t', bracket]);
        let opens_later = lines.get(at + 1).is_some_and(|next| next.starts_with(bracket));
        is_keyword && (rest.contains(bracket) || opens_later)
    })
}

/// Such as `p edge 5 7`.
fn is_dimacs_problem(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    match line.split_whitespace().collect_vec()[..] {
        ["p", kind, vertices, edges] => !is_number(kind) && is_number(vertices) && is_number(edges),
        _ => false,
    }
}

/// NetworkX begins an adjacency list, but no list of edges, with its command line and the time.
fn is_stamped_by_networkx(lines: &[String]) -> bool {
    matches!(lines, [command, time, ..] if command.starts_with('#') && time.starts_with("# gmt "))
}

/// The entries of a line of a matrix, which can be written without separators.
fn entries(line: &str) -> Vec<&str> {
    let line = line.trim_matches(|c| is_punctuation(c) || "[](){}".contains(c));
    match line.contains(is_punctuation) {
        true => line.split(is_punctuation).filter(|entry| !entry.is_empty()).collect(),
        false => line.matches(|_| true).collect(),
    }
}

/// Whether the lines are a square of zeros and ones, each perhaps after a label.
fn is_matrix<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let side = lines.clone().count();
    let is_bit = |entry: &&str| entry.parse::<f64>().is_ok_and(|x| x == 0.0 || x == 1.0);
    let is_row = |line: &str| {
        let entries = entries(line);
        let is_labelled = side > 2 && entries.len() == side + 1;
        let bits = &entries[usize::from(is_labelled)..];
        bits.len() == side && bits.iter().all(is_bit)
    };
    // `0 1` and `1 0` are the same edge whichever way they are read.
    let is_edge = side == 2 && lines.clone().all(|line| entries(line).iter().all_unique());
    side >= 2 && !is_edge && lines.clone().all(is_row)
}

/// Each vertex with a label, then a line with only `#`, and then the edges.
fn is_trivial_graph_format<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let labelled = lines.clone().take_while(|&line| line != "#");
    let labelled = labelled.map(|line| line.split_once(' '));
    let labelled = labelled.take(crate::poset::Poset::MOST_ELEMENTS).collect::<Option<Vec<_>>>();
    let Some(labelled) = labelled else { return false };
    let is_vertex = |name: &str| labelled.iter().any(|&(vertex, _)| vertex == name);
    let mut edges = lines.skip(labelled.len());
    edges.next() == Some("#")
        && edges.next().is_some_and(|edge| edge.split_whitespace().take(2).all(is_vertex))
        && labelled.iter().map(|&(vertex, _)| vertex).all_unique()
}
