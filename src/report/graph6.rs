//! Graphs in graph6 and sparse6, one on each line, as B. McKay's `formats.txt` in nauty defines them.
//!
//! The crates for these formats panic on a bad line, or lack sparse6 and graphs of over 62 vertices.

use std::io::{BufReader, Read};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::text::{self, Batches, Source, StreamLine};
use crate::Error;
use crate::poset::{Pairs, Poset, PosetError};

const HEADERS: [&str; 2] = [">>graph6<<", ">>sparse6<<"];
/// Each character holds six bits, as their value plus this.
const BIAS: u8 = b'?';
const BITS_PER_CHARACTER: usize = 6;

/// Why a line is no graph to play on.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Graph6Error {
    #[error("`{}` is no character of graph6 or sparse6, which have one graph on each line", .0.escape_debug())]
    Character(char),
    #[error("the line ends before its number of vertices does")]
    NoVertices,
    #[error("a graph6 line for {0} vertices has another length, or other bits at its end")]
    Length(usize),
    #[error("an edge leads to a vertex past the {0} that the line counts")]
    Vertex(usize),
    #[error("the edge {0}:{1} comes twice; a graph to play on is simple")]
    Repeated(usize, usize),
    #[error("this is digraph6; give a directed graph as pairs, with order:FILE")]
    Directed,
    #[error("this is incremental sparse6; write each graph in full, as nauty's `copyg -s` does")]
    Incremental,
    #[error(transparent)]
    Order(#[from] PosetError),
}

pub(super) struct Edges {
    vertices: usize,
    /// Each with its lower end first.
    ends: Vec<(usize, usize)>,
}

/// The bits of some characters, from the highest of the first.
struct Bits<'a> {
    characters: &'a [u8],
    read: usize,
}

impl Bits<'_> {
    fn left(&self) -> usize {
        BITS_PER_CHARACTER * self.characters.len() - self.read
    }

    /// The number in the next so many bits, if there are as many.
    fn number(&mut self, width: usize) -> Option<u64> {
        if width > self.left() {
            return None;
        }
        let bit = |at: usize| {
            let value = self.characters[at / BITS_PER_CHARACTER] - BIAS;
            value >> (BITS_PER_CHARACTER - 1 - at % BITS_PER_CHARACTER) & 1
        };
        let bits = self.read..self.read + width;
        self.read += width;
        Some(bits.fold(0, |number, at| 2 * number + u64::from(bit(at))))
    }

    /// It takes one character, or three after a `~`, or six after two.
    fn vertices(&mut self) -> Result<usize, Graph6Error> {
        let (marks, characters) = match self.characters {
            [b'~', b'~', ..] => (2, 6),
            [b'~', ..] => (1, 3),
            _ => (0, 1),
        };
        self.read = marks * BITS_PER_CHARACTER;
        let count = self.number(characters * BITS_PER_CHARACTER).ok_or(Graph6Error::NoVertices)?;
        if count >= Poset::MOST_ELEMENTS as u64 {
            return Err(PosetError::TooManyElements.into());
        }
        Ok(count as usize)
    }
}

impl Edges {
    fn add(&mut self, lower: usize, higher: usize) -> Result<(), PosetError> {
        self.ends.push((lower, higher));
        if self.ends.len() < Poset::MOST_ELEMENTS {
            Ok(())
        } else {
            Err(PosetError::TooManyElements)
        }
    }

    /// A bit for each possible edge, by its higher end and then its lower, and then zeros.
    fn add_dense(&mut self, mut bits: Bits) -> Result<(), Graph6Error> {
        let wrong_length = Graph6Error::Length(self.vertices);
        let possible = self.vertices * self.vertices.saturating_sub(1) / 2;
        if bits.left() != possible.next_multiple_of(BITS_PER_CHARACTER) {
            return Err(wrong_length);
        }
        for higher in 0..self.vertices {
            for lower in 0..higher {
                if bits.number(1) == Some(1) {
                    self.add(lower, higher)?;
                }
            }
        }
        if bits.number(bits.left()) == Some(0) { Ok(()) } else { Err(wrong_length) }
    }

    /// Each step has a bit, which moves the higher end on by one, and a vertex. A vertex that is higher
    /// still becomes the higher end, and any other is the lower end of an edge.
    fn add_sparse(&mut self, mut bits: Bits) -> Result<(), Graph6Error> {
        let width = self.vertices.next_power_of_two().ilog2() as usize;
        let mut seen = FxHashSet::default();
        let mut higher = 0;
        while let Some(step) = bits.number(1 + width) {
            let vertex = (step & ((1 << width) - 1)) as usize;
            higher += (step >> width) as usize;
            if vertex.max(higher) >= self.vertices {
                // Only the ones that fill the last character may lead past the last vertex.
                let is_filling = 1 + width + bits.left() < BITS_PER_CHARACTER;
                return if is_filling { Ok(()) } else { Err(Graph6Error::Vertex(self.vertices)) };
            } else if vertex > higher {
                higher = vertex;
            } else if seen.insert((vertex, higher)) {
                self.add(vertex, higher)?;
            } else {
                return Err(Graph6Error::Repeated(vertex, higher));
            }
        }
        Ok(())
    }
}

/// The graph that `code` stands for.
pub(super) fn edges(code: &str) -> Result<Edges, Graph6Error> {
    let sparse = code.strip_prefix(':');
    let characters = sparse.unwrap_or(code);
    if code.starts_with('&') || code.starts_with(">>digraph6<<") {
        return Err(Graph6Error::Directed);
    } else if code.starts_with(';') {
        return Err(Graph6Error::Incremental);
    } else if let Some(other) = characters.chars().find(|c| !('?'..='~').contains(c)) {
        return Err(Graph6Error::Character(other));
    }
    let mut bits = Bits { characters: characters.as_bytes(), read: 0 };
    let mut edges = Edges { vertices: bits.vertices()?, ends: Vec::new() };
    match sparse {
        Some(_) => edges.add_sparse(bits)?,
        None => edges.add_dense(bits)?,
    }
    Ok(edges)
}

/// It is named by its code, and its vertices by their numbers.
fn graph(code: &str) -> Result<Poset, Graph6Error> {
    let Edges { vertices, ends } = edges(code)?;
    let names: Vec<_> = (0..vertices).map(|vertex| vertex.to_string()).collect();
    let mut pairs = Pairs::new();
    for name in &names {
        pairs.add_name(name)?;
    }
    for (lower, higher) in ends {
        pairs.add_pair(&names[lower], &names[higher])?;
    }
    Ok(Poset::graph(code, &pairs)?)
}

/// The graphs of a file in graph6 or sparse6, as they arrive.
///
/// Each item has the graphs of all lines that have arrived since the last, and may be empty. A line that
/// is no simple graph is an error that has its number. It comes after the graphs before it, and is the last item.
///
/// ```
/// use chomp_sieve::report::GraphFile;
///
/// let mut file = GraphFile::new("the example", "Bw\n:Fa@x^\n".as_bytes());
/// assert_eq!(file.next().unwrap()?[1].to_string(), ":Fa@x^");
/// # Ok::<(), chomp_sieve::Error>(())
/// ```
pub struct GraphFile {
    name: String,
    /// `None` after a fault.
    batches: Option<Batches<BufReader<Box<dyn Read>>>>,
    fault: Option<Error>,
}

impl GraphFile {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(text::open(path)?.into())
    }

    /// Messages call it `name`.
    pub fn new(name: &str, source: impl Read + 'static) -> Self {
        Source { name: name.into(), bytes: Box::new(source) }.into()
    }

    /// Whether the ending of its name, or its header, says that a file is one of these.
    #[cfg(feature = "cli")]
    pub(crate) fn is_declared(source: &mut Source) -> Result<bool, Error> {
        let name = source.name.to_lowercase();
        if name.ends_with(".g6") || name.ends_with(".s6") {
            return Ok(true);
        }
        let start = source.start(2 * (1 + HEADERS[1].len()))?;
        Ok(HEADERS.iter().any(|header| start.starts_with(header)))
    }

    /// `None` for a blank line, or one with only a header.
    fn graph_in(&self, line: &StreamLine) -> Result<Option<Poset>, Error> {
        let place = || format!("{}, line {}", self.name, line.number);
        let text = line.text().map_err(|fault| Error::request(format!("{}: {fault}", place())))?;
        // Files that were joined have a header each, and perhaps a byte order mark.
        let text = text.trim_start_matches('\u{feff}').trim();
        let code = HEADERS.iter().find_map(|header| text.strip_prefix(header)).unwrap_or(text);
        let graph = (!code.is_empty()).then(|| graph(code)).transpose();
        graph.map_err(|error| match error {
            Graph6Error::Order(error) => error.of(place()),
            other => Error::request(format!("{}: {other}", place())),
        })
    }
}

impl From<Source> for GraphFile {
    fn from(Source { name, bytes }: Source) -> Self {
        Self { name, batches: Some(Batches::new(BufReader::new(bytes))), fault: None }
    }
}

impl Iterator for GraphFile {
    type Item = Result<Vec<Poset>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(batches) = &mut self.batches else { return self.fault.take().map(Err) };
        let lines = match batches.next()? {
            Ok(lines) => lines,
            Err(error) => return Some(Err(text::unreadable(&self.name, &error).into())),
        };
        let mut graphs = Vec::new();
        for line in &lines {
            match self.graph_in(line) {
                Ok(graph) => graphs.extend(graph),
                Err(fault) => {
                    self.fault = Some(fault);
                    self.batches = None;
                    break;
                }
            }
        }
        Some(Ok(graphs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: &str) -> Result<(usize, Vec<(usize, usize)>), Graph6Error> {
        edges(code).map(|edges| (edges.vertices, edges.ends))
    }

    #[test]
    fn both_formats_give_their_edges() {
        let path = vec![(0, 1), (1, 2), (2, 3)];
        assert_eq!(read("Ch"), Ok((4, path.clone())));
        assert_eq!(read(":Cdv"), Ok((4, path)));
        assert_eq!(read("?"), Ok((0, vec![])));
        assert_eq!(read(":@"), Ok((1, vec![])));
        // Here the filling starts with a 0, or else it would be a loop at the last vertex.
        assert_eq!(read(":CoJ"), Ok((4, vec![(0, 2), (1, 2)])));
        assert_eq!(read(&format!("~??~{}G", "?".repeat(325))), Ok((63, vec![(61, 62)])));
    }

    #[test]
    fn a_bad_line_is_refused_for_its_cause() {
        use Graph6Error::*;
        for (code, cause) in [
            ("C", Length(4)),
            ("Chh", Length(4)),
            ("B~", Length(3)),
            ("C h", Character(' ')),
            ("Cé", Character('é')),
            (":", NoVertices),
            ("~?", NoVertices),
            ("~~~~~~~~", Order(PosetError::TooManyElements)),
            (":Ab", Repeated(0, 1)),
            (":B~~", Vertex(3)),
            ("&AG", Directed),
            (";Cdv", Incremental),
        ] {
            assert_eq!(read(code), Err(cause), "{code}");
        }
    }

    #[test]
    fn no_line_makes_it_panic() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut graphs = 0;
        for _ in 0..20_000 {
            let start = ["", ":", "~", ":~", "C", ":C", ":A", ":@", ":?"][random.usize(..9)];
            let rest: String =
                (0..random.usize(..6)).map(|_| random.char('>'..='\u{80}')).collect();
            graphs += usize::from(graph(&(start.to_owned() + &rest)).is_ok());
        }
        assert!(graphs > 1000);
    }
}
