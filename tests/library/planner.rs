//! A filter narrows what is solved, and that never changes a result.

use chomp_sieve::game::{Board, Region};
use chomp_sieve::tables::{Census, Listing, Over, OwnClaim, Row, Which, With};
use chomp_sieve::{Error, Solver};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const TERMS: &[&str] = &[
    "rows",
    "cols",
    "cells",
    "row_1",
    "row_2",
    "row_4",
    "col_1",
    "col_3",
    "grundy",
    "winning_moves",
    "remoteness",
    "durfee",
    "2 * row_2 + rows",
    "cells - row_1",
    "max(row_3, col_2)",
    // These have a fault for some positions.
    "6 / row_3",
    "cols^60",
];
const RELATIONS: &[&str] = &["<", "<=", "=", "!=", ">", ">="];

fn filters() -> impl Strategy<Value = String> {
    let comparison = (select(TERMS), select(RELATIONS), 0..7);
    let comparison =
        comparison.prop_map(|(term, relation, number)| format!("{term} {relation} {number}"));
    let outcome = select(&["outcome = P", "outcome = N", "grundy = 0", "winning_moves = 0"][..]);
    let simple = prop_oneof![3 => comparison, 1 => outcome.prop_map(String::from)];
    simple.prop_recursive(2, 4, 2, |part| {
        let joints = select(&["and", "and", "and not", "or", "implies"][..]);
        (part.clone(), joints, part).prop_map(|(a, joint, b)| format!("({a}) {joint} ({b})"))
    })
}

fn regions() -> impl Strategy<Value = Region> {
    let sides = prop_oneof![(1u32..8, 1u32..8), (2u32..8).prop_map(|side| (side, side))];
    (sides, prop::option::weighted(0.2, 1u64..20)).prop_map(|((rows, cols), cells)| {
        Region::new(Board::new(rows, cols).ok(), None, cells).unwrap()
    })
}

/// The lines, or the fault with its case but without the filter's text.
fn told(lines: Result<Vec<String>, Error>) -> Result<Vec<String>, String> {
    lines.map_err(|error| error.to_string().rsplit('`').next().unwrap().to_owned())
}

fn line(row: &impl Row) -> String {
    format!("{:?}", row.cells())
}

fn counted(solver: &Solver, region: &Region, by: &str, filter: &str) -> Result<Vec<String>, Error> {
    let counts = Census::new(region.clone(), &[by], Some(filter))?.counts(solver)?;
    Ok(counts.iter().map(line).collect())
}

fn listed(
    solver: &Solver,
    region: &Region,
    which: Which,
    with: &str,
    filter: &str,
) -> Result<Vec<String>, Error> {
    let with = With::new(&[with])?;
    let mut lines = Vec::new();
    Listing::new(solver, region.clone(), which, Some(filter), &with)?.for_each(|position| {
        lines.push(line(&position));
        Ok(())
    })?;
    Ok(lines)
}

fn judged(solver: &Solver, region: &Region, filter: &str) -> Result<Vec<String>, Error> {
    let regions = std::slice::from_ref(region);
    let claim = OwnClaim::new(regions, Over::Positions, "row_1 <= 2 * rows", Some(filter))?;
    let verdicts = [claim.test(solver)?, claim.list_counterexamples(solver, |_| Ok(()))?];
    let findings =
        verdicts.map(|x| (x.checked, x.counterexamples, x.first_counterexample, x.observed));
    Ok(findings.iter().map(|found| format!("{found:?}")).collect())
}

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1974),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_filter_gives_what_one_that_the_planner_cannot_read_does(
        region in regions(),
        filter in filters(),
        by in select(&["row_2", "col_2", "grundy", "outcome,cols", "remoteness", "row_1 - 3", "shape"][..]),
        which in select(&[Which::P, Which::N, Which::All][..]),
        with in select(&["cells", "grundy", "moves", "winning_moves"][..]),
        is_mirrored: bool,
    ) {
        let plain = &Solver::new().tune("symmetry=no").unwrap();
        let mirroring = Solver::new().tune("symmetry=yes").unwrap().tune("way=lists").unwrap();
        let solver = if is_mirrored { &mirroring } else { &Solver::new() };
        let hidden = &format!("if({filter}, 1, 0) = 1");
        prop_assert_eq!(
            told(counted(solver, &region, by, &filter)),
            told(counted(plain, &region, by, hidden))
        );
        prop_assert_eq!(
            told(listed(solver, &region, which, with, &filter)),
            told(listed(plain, &region, which, with, hidden))
        );
        prop_assert_eq!(told(judged(solver, &region, &filter)), told(judged(plain, &region, hidden)));
    }
}

#[test]
fn a_filter_brings_a_part_of_a_huge_board_within_reach() {
    let board = Region::from(Board::new(60, 60).unwrap());
    let lines = listed(&Solver::new(), &board, Which::All, "cells", "rows <= 2 and outcome = P");
    // The poison, and (n + 1, n) for each n from 1 to 59.
    assert_eq!(lines.unwrap().len(), 60);
}
