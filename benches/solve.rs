//! Benchmarks of the library. Each checks its answer, so a faster wrong one cannot pass.

use chomp_sieve::game::{Bite, Board, Outcome, Staircase};
use chomp_sieve::sticks::{SolvedSticks, Sticks};
use chomp_sieve::{Solver, tables};
use divan::Bencher;

const OPENINGS: [(&str, &str); 7] = [
    ("5x9", "r3c6"),
    ("16x16", "r2c2"),
    ("18x18", "r2c2"),
    ("10x42", "r5c36 r7c30 r8c26"),
    ("6x150", "r6c128"),
    ("4x1000", "r2c438"),
    ("3x20000", "r2c11716"),
];

#[divan::bench(args = OPENINGS, sample_count = 5)]
fn openings((board, expected): (&str, &str)) {
    let board: Board = board.parse().unwrap();
    let openings = Solver::new().openings(board).unwrap();
    let bites = openings.iter().filter(|x| x.bar == board).map(|x| x.bite);
    assert_eq!(itertools::join(bites, " "), expected);
}

#[divan::bench]
fn query_from_a_store(bencher: Bencher) {
    let folder = tempfile::tempdir().unwrap();
    let bar = ["16x16".parse::<Staircase>().unwrap()];
    let stored = Solver::new().store(folder.path());
    stored.openings("16x16".parse().unwrap()).unwrap();
    bencher.bench(|| {
        assert_eq!(stored.query(&bar).unwrap()[0].winning_moves, [Bite { row: 2, col: 2 }])
    });
}

#[divan::bench(sample_count = 10)]
fn grundy_3x200() {
    let thin = ["3x200".parse().unwrap()];
    assert_eq!(Solver::new().grundy(&thin).unwrap().pop(), Some((thin[0], 431)));
}

#[divan::bench(sample_count = 10)]
fn sticks() {
    let sticks = Sticks::new(&[12; 4]).unwrap();
    assert_eq!(SolvedSticks::reachable_from(&sticks).unwrap().outcome(&sticks), Some(Outcome::P));
}

const POSETS: [(&str, &str); 2] =
    [("3x3x24", "1:3:22 2:2:11 3:1:22"), ("4x4x4", "3:4:4 4:3:4 4:4:3")];

#[divan::bench(args = POSETS, sample_count = 3)]
fn poset((poset, expected): (&str, &str)) {
    let check = |line: tables::SolvedPoset| {
        assert_eq!(line.moves.join(" "), expected);
        Ok(())
    };
    tables::poset(&Solver::new(), &[poset.parse().unwrap()], <_>::default(), check).unwrap();
}

fn main() {
    divan::main();
}
