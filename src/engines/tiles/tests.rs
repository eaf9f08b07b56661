//! The tiles against their plain form, the reference solver and the sieve.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use itertools::Itertools;
use proptest::prelude::*;

use super::plain;
use super::plan::{Plan, all_splits};
use super::split::Split;
use super::sweep::sweep;
use crate::engines::{EachBatch, Frame, View};
use crate::game::{Batch, Below, Board, Reference};
use crate::kernel::InstructionSet;
use crate::runtime::{Progress, lock};
use crate::{Solver, tables};

fn p_positions(plan: &Plan, limits: &[u32]) -> Vec<Vec<u32>> {
    let board = Board::new(limits.len() as u32, limits[0]).unwrap();
    let frame = Frame::from(View::whole(board, board));
    let found = Mutex::new(Vec::new());
    let sink = EachBatch::new(&frame, |batch: &Batch| {
        batch.for_each(|facts| {
            lock(&found)
                .push(facts.unturned.iter().copied().pad_using(limits.len(), |_| 0).collect())
        });
        Ok(())
    });
    sweep(plan, &frame, Some(&std::env::temp_dir()), &Progress::default(), &[&sink]).unwrap();
    lock(&found).drain(..).sorted().collect()
}

/// The first of `splits`, and as many more as there are `bases` that can be used.
fn chain(splits: &[Split], bases: &[u32]) -> Vec<Split> {
    let mut chain = vec![splits[0].clone()];
    for (split, base) in splits[1..].iter().zip(bases.iter().copied().sorted().dedup()) {
        let Some(last) = chain.last_mut().filter(|last| base <= last.longest_pivot) else { break };
        last.end = base;
        chain.push(split.between(base, split.end));
    }
    chain
}

#[test]
fn the_plain_form_agrees_with_the_reference() {
    for board in ["3x20", "6x7", "9x4"].map(|text| text.parse::<Board>().unwrap()) {
        let limits = vec![board.cols(); board.rows() as usize];
        let numbering = Below::of_board(board);
        let ranks =
            plain::p_positions(&limits).iter().map(|rows| numbering.rank(rows)).collect_vec();
        assert_eq!(ranks, Reference::solve(board).unwrap().p_ranks());
    }
}

/// Falling limits, with few enough positions for the plain form.
fn limits() -> impl Strategy<Value = Vec<u32>> {
    let drops = prop::collection::vec(prop_oneof![3 => Just(0u32), 1 => 0u32..6], 3..=21);
    (drops, 2u32..70).prop_map(|(drops, first)| {
        let mut limits = drops
            .iter()
            .scan(first, |limit, drop| {
                *limit = limit.saturating_sub(*drop).max(1);
                Some(*limit)
            })
            .collect_vec();
        while Below::estimate(&limits) > 60_000.0 {
            limits.iter_mut().for_each(|limit| *limit = (*limit - 1).max(1));
        }
        limits
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn every_split_agrees_with_the_plain_form(
        limits in limits(),
        bases in prop::collection::vec(1u32..10, 0..4),
        threads in 1usize..5,
        (strips_in_pass, batches_in_leg) in (1usize..4, 1usize..9),
        pages_in_memory in prop::option::weighted(0.3, 0usize..40),
    ) {
        let expected = plain::p_positions(&limits);
        let splits = all_splits(&limits);
        for (first, set) in (0..splits.len()).cartesian_product(InstructionSet::available().collect_vec()) {
            let bases = if pages_in_memory.is_some() { &[] } else { &bases[..] };
            let plan = Plan::new(chain(&splits[first..], bases), threads, set);
            let plan = Plan { strips_in_pass, batches_in_leg, pages_in_memory, ..plan };
            prop_assert!(p_positions(&plan, &limits) == expected, "split {first}, {set}");
        }
    }
}

/// These fill many batches and many strips at once.
#[test]
fn larger_boards_have_the_openings_and_counts_that_the_sieve_finds() {
    for (board, tops) in
        [("4x150", 1..=2), ("6x48", 2..=3), ("30x8", 3..=4), ("11x17", 4..=6), ("14x14", 6..=7)]
    {
        let found = |solver: &Solver| {
            let boards = [board.parse().unwrap()];
            (
                tables::openings(solver, &boards).unwrap(),
                tables::rectangles(solver, &boards).unwrap(),
            )
        };
        let expected = found(&Solver::new().tune("way=lists").unwrap());
        assert!(found(&Solver::new().tune("way=tiles").unwrap()) == expected, "{board}");
        for (top, set) in tops.cartesian_product(InstructionSet::available().collect_vec()) {
            let solver = Solver::new().threads(NonZeroUsize::new(top).unwrap());
            let solver = solver
                .tune(&format!("top={top}"))
                .and_then(|x| x.tune(&format!("instruction-set={set}")));
            assert!(found(&solver.unwrap()) == expected, "{board}, top {top}, {set}");
        }
    }
}
