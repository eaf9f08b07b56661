//! Benchmarks of the library. Each checks its answer, so a faster wrong one cannot pass.

use std::time::Duration;

use chomp_sieve::analysis::Solver;
use chomp_sieve::game::{Bite, Board, Outcome, Staircase};
use chomp_sieve::sticks::{SolvedSticks, Sticks};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn openings(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("openings");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for (text, expected) in [
        ("5x9", "r3c6"),
        ("16x16", "r2c2"),
        ("18x18", "r2c2"),
        ("10x42", "r5c36 r7c30 r8c26"),
        ("6x150", "r6c128"),
        ("4x1000", "r2c438"),
        ("3x20000", "r2c11716"),
    ] {
        let board: Board = text.parse().unwrap();
        group.throughput(Throughput::Elements(board.positions().unwrap()));
        group.bench_function(text, |bencher| {
            bencher.iter(|| {
                let openings = Solver::new().openings(board).unwrap();
                let bites = openings.iter().filter(|x| x.bar == board).map(|x| x.bite);
                assert_eq!(itertools::join(bites, " "), expected);
            });
        });
    }
}

fn others(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("others");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let (folder, bar) = (tempfile::tempdir().unwrap(), ["16x16".parse::<Staircase>().unwrap()]);
    let stored = Solver::new().store(folder.path());
    stored.openings("16x16".parse().unwrap()).unwrap();
    group.bench_function("query from a store", |bencher| {
        bencher.iter(|| {
            assert_eq!(stored.query(&bar).unwrap()[0].winning_moves, [Bite { row: 2, col: 2 }])
        });
    });
    let thin = ["3x200".parse().unwrap()];
    group.bench_function("grundy 3x200", |bencher| {
        bencher
            .iter(|| assert_eq!(Solver::new().grundy(&thin).unwrap().pop(), Some((thin[0], 431))));
    });
    let sticks = Sticks::new(&[12; 4]).unwrap();
    group.bench_function("sticks", |bencher| {
        let solve = || SolvedSticks::reachable_from(&sticks).unwrap().outcome(&sticks);
        bencher.iter(|| assert_eq!(solve(), Some(Outcome::P)));
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_secs(1));
    targets = openings, others
}
criterion_main!(benches);
