//! Files of graphs and orders, in their own formats and in others.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use itertools::Itertools;

use crate::run::{Folder, lines};

const FACTS: &str = "--with grundy --columns elements,positions,p_positions,moves,grundy";

fn graph6(vertices: usize, edges: &[(usize, usize)]) -> String {
    let possible = (0..vertices).flat_map(|higher| (0..higher).map(move |lower| (lower, higher)));
    let bits = possible.map(|edge| u8::from(edges.contains(&edge))).collect_vec();
    let value = |six: &[u8]| six.iter().zip((0..6).rev()).map(|(bit, at)| bit << at).sum::<u8>();
    let values = [vertices as u8].into_iter().chain(bits.chunks(6).map(value));
    values.map(|value| char::from(value + 63)).collect()
}

#[test]
fn a_graph_in_graph6_is_the_same_as_in_pairs() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1974);
    let mut codes = Vec::new();
    let mut expected = Vec::new();
    for _ in 0..70 {
        let vertices = random.usize(1..7);
        let edges = (0..vertices).array_combinations().filter(|_| random.bool());
        let edges = edges.map(|[lower, higher]| (lower, higher)).collect_vec();
        let lone = (0..vertices).map(|vertex| format!("{vertex},\n"));
        let pairs = edges.iter().map(|(lower, higher)| format!("{lower},{higher}\n"));
        folder.write("pairs.csv", &format!("source,target\n{}", lone.chain(pairs).join("")));
        expected.extend(lines(&folder.out(&format!("poset graph:pairs.csv {FACTS}"))));
        codes.push(graph6(vertices, &edges));
    }
    folder.write("all.G6", &codes.join("\r\n"));
    folder.write("all.txt", &format!("\u{feff}>>graph6<<{}\n\n", codes.join("\n")));
    for argument in ["graph:all.G6", "graph:all.txt --threads 1", "graph6:all.txt --threads 3"] {
        assert_eq!(
            lines(&folder.out(&format!("poset {argument} {FACTS}"))),
            expected,
            "{argument}"
        );
    }
    let named = folder.feed("poset graph:- --columns poset,moves", b">>sparse6<<:Bd\nBg\n");
    assert_eq!(named.ends(0, "").out, "poset,moves\n:Bd,1\nBg,1\n");
}

#[test]
fn graphs_are_answered_as_they_come() {
    let folder = Folder::new();
    let mut command = folder.command("poset graph6:- --columns poset,outcome");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(input, "Bw").unwrap();
    assert_eq!(output.by_ref().take(2).collect_vec(), ["poset,outcome", "Bw,P"]);
    writeln!(input, "A_").unwrap();
    assert_eq!(output.next().unwrap(), "A_,N");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_graph_is_an_error_with_its_line() {
    let folder = Folder::new();
    for (input, status, words) in [
        (&b"Bw\r\n\r\nBww\r\n"[..], 2, "line 3: a graph6 line for 3 vertices"),
        (b"Bw\n0 1\n", 2, "line 2: `0` is no character"),
        (b"Bw\n:AN\n", 2, "line 2: an edge joins 0 to itself"),
        (b"Bw\nB\xe9\n", 2, "line 2: this line is not in UTF-8"),
        (b"Bw\n:~~~~~~~~\n", 3, "line 2: an order has at most"),
    ] {
        let ran = folder.feed("poset graph6:- --column outcome", input).ends(status, words);
        assert_eq!(ran.out, "outcome\nP\n");
        folder.feed("poset graph6:- -o table.csv", input).ends(status, words);
        assert!(folder.files("").is_empty());
    }
}

#[test]
fn the_advice_for_a_file_of_pairs_works() {
    let folder = Folder::new();
    for (kind, text, flags, elements) in [
        ("graph", "4\n0 1\n1 2\n2 3\n", "--header yes", 8),
        ("graph", "4\n0 1\n1 2\n2 3\n", "--header no", 9),
        ("graph", "4 3\n1 2\n1 3\n1 4\n", "--header yes", 8),
        ("order", "0,1\n2,4\n2,6\n", "--header yes", 3),
        ("order", "0,1\n2,4\n2,6\n", "--header no", 6),
        ("graph", "x,y\n\"(0, 0)\",\"(0, 1)\"\n", "--header yes", 4),
        ("graph", "My small graph\n1 2\n2 3\n", "--header yes", 6),
        ("graph", "7 8 0.5\n8 9 2\n", "--fields 1,2", 6),
    ] {
        folder.write("file", text);
        let command = format!("poset {kind}:file --column elements");
        folder.run(&command).ends(2, flags);
        assert_eq!(folder.out(&format!("{command} {flags}")), format!("elements\n{elements}\n"));
    }
    folder.write("file", "6\n0 1\n1 2\n");
    folder.run("poset graph:file --header yes").ends(0, "counts 6, but only the 3 names");
    folder.run("poset 2x2 --header yes").ends(2, "for files of pairs");
}

#[test]
fn no_reader_takes_a_file_that_is_not_in_utf8() {
    let folder = Folder::new();
    for (command, bytes) in [
        ("poset graph:-", &b"source,target\nx,\xe4\ny,\xf6\n"[..]),
        ("query --file -", b"position,name\n2 1,\xe4\n"),
        ("openings --from -", b"\n\xd6ffnungen\nrows,cols,move_row,move_col\n2,2,2,2\n"),
        ("query --within 2x2 --file -", b"2 1\n2\xa01\n"),
    ] {
        folder.feed(command, bytes).ends(2, "line 2: this line is not in UTF-8");
    }
}
