//! The engine against the reference solver.

use std::sync::Mutex;

use super::*;
use crate::game::Reference;
use crate::runtime::lock;

#[test]
fn the_engine_agrees_for_every_block_size_instruction_set_and_width_of_set() {
    for (rows, cols) in [(1, 1), (1, 511), (1, 512), (2, 255), (2, 260), (3, 60), (5, 12), (9, 9)] {
        let board = Board::new(rows, cols).unwrap();
        let expected = Reference::solve(board).unwrap().grundy_values();
        for instruction_set in InstructionSet::available() {
            for (threads, block) in [(1, None), (2, Some(1)), (3, Some(200))] {
                let all = Mutex::new(Vec::new());
                let progress = &Progress::default();
                let keep = |block: &ValuedBlock| {
                    lock(&all).extend((block.first_rank..).zip(block.values.iter().copied()));
                };
                Sweeper { threads, instruction_set, block, progress }.solve(board, &keep).unwrap();
                let found = itertools::sorted(all.into_inner().unwrap());
                assert!(
                    found.eq((1..).zip(expected.iter().copied().flatten())),
                    "{board} {block:?}"
                );
            }
        }
    }
}
