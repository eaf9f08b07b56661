//! The engine against the reference solver.

use std::sync::{LazyLock, Mutex};

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::engines::{EachBatch, Symmetry, View, Wanted};
use crate::game::{Batch, Board, Reference, Staircase, regions};
use crate::runtime::{lock, thread_pool};

/// A position's rows, outcome, number of winning moves, Grundy value and remoteness.
type Known = (Vec<u32>, Outcome, usize, Option<u16>, Option<u16>);

fn by_reference(reference: &Reference, positions: &[Staircase]) -> Vec<Known> {
    let grundy = reference.grundy_values();
    let remoteness = reference.remoteness();
    let known = |x: &Staircase| {
        let moves = reference.winning_moves(x).unwrap();
        let rank = reference.rank(x);
        (x.rows(), reference.outcome(x).unwrap(), moves.len(), grundy[rank], remoteness[rank])
    };
    positions.iter().map(known).collect()
}

fn solve(region: &Region, mirror: bool) -> (Plan, SolvedRegion) {
    let symmetry = if mirror { Symmetry::Assumed } else { Symmetry::Tested };
    let plan = Plan::new(region, Wanted::default(), symmetry, u64::MAX);
    let progress = &Progress::default();
    let mut solved = SolvedRegion::solve(&plan, progress).unwrap();
    solved.add_grundy(progress).and_then(|()| solved.add_remoteness(progress)).unwrap();
    (plan, solved)
}

fn all_known(solved: &SolvedRegion, moves: Option<Moves>) -> Vec<Known> {
    let all = Mutex::new(Vec::new());
    let board = solved.region.bounding_box();
    let sink = EachBatch::new(&View::whole(board, board).into(), |batch: &Batch| {
        batch.for_each(|x| {
            let rows = x.rows(&mut Vec::new()).to_vec();
            lock(&all).push((rows, x.outcome, x.winning_moves.into(), x.grundy, x.remoteness));
        });
        Ok(())
    });
    solved.show(moves, &Progress::default(), &sink).unwrap();
    lock(&all).drain(..).sorted_by(|a: &Known, b| a.0.cmp(&b.0)).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn every_value_agrees_with_the_reference((region, positions) in regions(), mirror: bool) {
        static REFERENCE: LazyLock<Reference> =
            LazyLock::new(|| Reference::solve(Board::new(7, 9).unwrap()).unwrap());
        let (plan, solved) = solve(&region, mirror);
        let expected = by_reference(&REFERENCE, &positions);
        prop_assert_eq!(&all_known(&solved, Some(Moves::Counted))[..], &expected[1..]);
        let p_positions = expected.into_iter().filter(|x| x.1 == Outcome::P).collect_vec();
        prop_assert_eq!(all_known(&solved, None), p_positions);

        prop_assert_eq!(plan.size.positions, positions.len() as f64);
        let count = |cells| positions.iter().filter(|x| x.cells() == cells).count() as u64;
        prop_assert_eq!(Counter::new(&region).unwrap().by_cells(), (0..=region.cells()).map(count).collect_vec());
        for position in positions.iter().map(|x| if plan.transposed { x.transposed() } else { x.clone() }) {
            let moves = solved.winning_moves(Rows::new(&position.rows())).into_iter().sorted();
            let turned = |x: Bite| if plan.transposed { x.transposed() } else { x };
            let own = if plan.transposed { position.transposed() } else { position };
            let expected = REFERENCE.winning_moves(&own).unwrap().into_iter().map(turned).sorted();
            prop_assert!(moves.eq(expected));
        }
    }
}

/// These have first rows past a byte, and levels that are split among threads.
#[test]
fn larger_regions_agree_with_the_reference() {
    for (board, cells) in [("2x300", 500), ("10x10", 70), ("3x70", 150)] {
        let board: Board = board.parse().unwrap();
        let region = Region::new(Some(board), None, Some(cells)).unwrap();
        let reference = Reference::solve(board).unwrap();
        let found = thread_pool(3)
            .unwrap()
            .install(|| all_known(&solve(&region, true).1, Some(Moves::Counted)));
        let positions = found.iter().map(|x| Staircase::from_rows(&x.0).unwrap()).collect_vec();
        assert!(found == by_reference(&reference, &positions), "{region}");
    }
}
