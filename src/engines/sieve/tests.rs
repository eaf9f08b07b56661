//! The plain sieve against the reference solver, and every marking, cut and instruction set against
//! both.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use proptest::prelude::*;

use super::*;
use crate::Error;
use crate::engines::{Cut, EachBlock, Head, SolvedBlock, SweepRanking, Tails};
use crate::game::{Board, Ranking, Reference, Rows};
use crate::kernel::InstructionSet;
use crate::runtime::{Progress, lock};

/// The ranks of the P-positions, which it also checks against their sweep ranks.
struct Found(usize, SweepRanking, Mutex<Vec<u64>>);

impl Found {
    fn add(&self, block: &SolvedBlock) -> Result<(), Error> {
        let Self(all_rows, sweep, found) = self;
        let Tails { ranking, ranks, .. } = block.tails;
        let mut expected = ranks.iter().map(|&x| sweep.of_head(ranking, block.head) + u64::from(x));
        let found = &mut lock(found);
        for batch in block.batches() {
            batch.for_each(|facts| {
                assert_eq!(Some(sweep.of_position(ranking, facts.unturned)), expected.next());
                found.push(ranking.rank(*all_rows, facts.unturned.iter().copied()));
            });
        }
        Ok(())
    }
}

fn p_ranks(plan: &Plan, archive: Option<&dyn Archive>) -> Vec<u64> {
    let board = plan.cut.board();
    let ranks = Found(
        board.rows() as usize,
        SweepRanking::new(board, plan.cut.columns()),
        Mutex::default(),
    );
    let folder = plan.room_for_lists.map(|_| tempfile::tempdir().unwrap());
    sweep(
        plan,
        archive,
        folder.as_ref().map(|x| x.path()),
        &Progress::default(),
        &[&EachBlock(|block| ranks.add(block))],
    )
    .unwrap();
    itertools::sorted(ranks.2.into_inner().unwrap()).collect()
}

fn plans(cut: &Cut, threads: usize) -> Vec<Plan> {
    let threads = NonZeroUsize::new(threads).unwrap();
    let markings = &[Marking::Lists, Marking::Shadows][..1 + usize::from(cut.depth() > Some(0))];
    let plan = |(instruction_set, &marking)| Plan {
        cut: cut.clone(),
        marking,
        threads,
        processes: NonZeroUsize::MIN,
        instruction_set,
        room_for_lists: None,
    };
    itertools::iproduct!(InstructionSet::available(), markings).map(plan).collect()
}

fn check(board: Board, cuts: impl IntoIterator<Item = Cut>) {
    let expected = plain::p_ranks(board.rows() as usize, board.cols() as usize);
    assert!(expected == Reference::solve(board).unwrap().p_ranks(), "{board}");
    for (threads, cut) in (1..=3).cycle().zip(cuts) {
        for plan in plans(&cut, threads) {
            assert!(p_ranks(&plan, None) == expected, "{plan:?}");
        }
    }
}

fn board(rows: u32, cols: u32) -> Board {
    Board::new(rows, cols).unwrap()
}

#[test]
fn agrees_with_the_reference_on_all_small_boards_at_every_depth() {
    for board in board(8, 8).rectangles() {
        let by_size = [(0, 1), (0, 7), (0, 100), (1, 1), (1, 100), (2, 7), (3, 20), (7, 5)]
            .map(|(columns, size)| Cut::by_size(board, columns, size));
        check(board, (0..board.rows()).map(|depth| Cut::at_depth(board, depth)).chain(by_size));
    }
}

#[test]
fn agrees_with_the_reference_across_word_leaf_and_page_boundaries() {
    let one_row = [63, 64, 65, 511, 512, 513, 1100].map(|cols| (1, cols));
    let two_rows = [29, 30, 31, 32, 63, 64, 65, 127, 128, 191, 192, 193, 511, 512, 520];
    let others = [(3, 12), (3, 13), (3, 31), (3, 66), (3, 130), (4, 8), (4, 33), (4, 65), (5, 32)];
    let square_or_tall = [(6, 20), (11, 11), (14, 7), (31, 3), (33, 4), (66, 2), (70, 3), (130, 1)];
    let sizes = one_row.into_iter().chain(two_rows.map(|cols| (2, cols)));
    for (rows, cols) in sizes.chain(others).chain(square_or_tall) {
        let board = board(rows, cols);
        let by_size = [(0, 600), (0, 70_000), (1, 1 << 20), (2, 3000)]
            .map(|(columns, size)| Cut::by_size(board, columns, size));
        check(board, (0..3).map(|depth| Cut::at_depth(board, depth)).chain(by_size));
    }
}

#[test]
fn agrees_with_the_plain_sieve_where_the_reference_cannot_follow() {
    for (rows, cols) in [(3, 600), (4, 200), (14, 14)] {
        let board = board(rows, cols);
        let expected = plain::p_ranks(rows as usize, cols as usize);
        for columns in [0, 3] {
            assert!(
                p_ranks(&plans(&Cut::by_size(board, columns, 1 << 22), 2)[0], None) == expected
            );
        }
        for plan in [1, 2].iter().flat_map(|&depth| plans(&Cut::at_depth(board, depth), 2)) {
            let too_slow =
                plan.marking == Marking::Lists && plan.cut.depth() == Some(2) && cols > 100;
            assert!(too_slow || p_ranks(&plan, None) == expected, "{plan:?}");
        }
    }
}

/// Has the heads whose hash is below `share`, so not only whole levels.
struct Scattered<'a> {
    ranking: &'a Ranking,
    sweep: &'a SweepRanking,
    /// Of the P-positions.
    sweep_ranks: Vec<u64>,
    share: u8,
}

impl Archive for Scattered<'_> {
    fn has(&self, head: Head) -> bool {
        blake3::hash(bytemuck::cast_slice(&[head.columns, head.rows].concat())).as_bytes()[0]
            < self.share
    }

    fn lacking(&self) -> u64 {
        0
    }

    fn recall(&self, head: Head, positions: u64, ranks: &mut Vec<u32>) -> Result<(), Error> {
        let start = self.sweep.of_head(self.ranking, head);
        let [from, to] =
            [start, start + positions].map(|x| self.sweep_ranks.partition_point(|&p| p < x));
        ranks.extend(self.sweep_ranks[from..to].iter().map(|rank| (rank - start) as u32));
        Ok(())
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn solves_exactly_what_an_archive_lacks_with_lists_in_memory_or_on_disk(
        (rows, cols) in prop_oneof![(2u32..12, 2u32..12), (2u32..5, 30u32..60)],
        depth in 0u32..5,
        columns in 0u32..4,
        log_size in prop::option::of(4u32..19),
        share in prop_oneof![Just(0u8), 0u8..],
        room_for_lists in prop::option::of(0u64..2000),
    ) {
        let board = board(rows, cols);
        let by_size = |log: u32| Cut::by_size(board, columns, 1 << log);
        let cut = log_size.map_or(Cut::at_depth(board, depth), by_size);
        let mut lacking = Reference::solve(board).unwrap().p_ranks();
        let ranking = &Ranking::new(board);
        let sweep = &SweepRanking::new(board, cut.columns());
        let rows_at = |rank| {
            let mut lengths = vec![0; rows as usize];
            ranking.unrank(rank, &mut lengths);
            lengths
        };
        let sweep_ranks = lacking.iter().map(|&x| sweep.of_position(ranking, Rows::new(&rows_at(x))));
        let sweep_ranks = itertools::sorted(sweep_ranks).collect();
        let archive = Scattered { ranking, sweep, sweep_ranks, share };
        lacking.retain(|&rank| !archive.has(cut.head_of(&rows_at(rank), &mut Vec::new())));
        for plan in plans(&cut, 2) {
            let plan = Plan { room_for_lists, ..plan };
            prop_assert!(p_ranks(&plan, Some(&archive)) == lacking, "{plan:?}");
        }
    }
}

#[test]
fn a_sink_that_fails_ends_the_sweep_with_its_error() {
    let fails =
        EachBlock(
            |block| if block.head.rows == [5, 2] { Err(Error::system("full")) } else { Ok(()) },
        );
    for plan in plans(&Cut::at_depth(board(9, 9), 2), 3) {
        assert_eq!(
            sweep(&plan, None, None, &Progress::default(), &[&fails]).unwrap_err().to_string(),
            "full"
        );
    }
}
