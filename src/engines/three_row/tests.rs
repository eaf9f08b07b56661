//! The engine against the reference solver, and against the recurrence written plainly.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use itertools::Itertools;
use proptest::prelude::*;

use super::Table;
use super::extent::Extent;
use crate::engines::{EachBatch, Fate, Frame, View};
use crate::game::{Batch, Below, Board, Reference};
use crate::kernel::InstructionSet;
use crate::runtime::{Progress, lock};
use crate::{Solver, tables};

static SILENT: LazyLock<Progress> = LazyLock::new(Progress::default);

/// The usual table, and some whose windows are far too small for the shape of a row.
fn tables() -> impl Iterator<Item = Table<'static>> {
    let table = |(instruction_set, (threads, side, width))| Table {
        side,
        width,
        ..Table::new(threads, instruction_set, &SILENT)
    };
    let settings = [(3, 16, 64), (1, 16, 5), (2, 7, 1), (2, 1, 23)];
    itertools::iproduct!(InstructionSet::available(), settings).map(table)
}

/// Sorted.
fn p_positions(table: Table, extent: Extent) -> Vec<[u32; 3]> {
    let board = Board::new(3, extent.last_p).unwrap();
    let frame = Frame::from(View::whole(board, board));
    let found = Mutex::new(Vec::new());
    let sink = EachBatch::new(&frame, |batch: &Batch| {
        batch.for_each(|facts| {
            lock(&found).push([0, 1, 2].map(|row| facts.unturned.get(row).copied().unwrap_or(0)));
        });
        Ok(())
    });
    table.show(extent, &frame, &[&sink]).unwrap();
    lock(&found).drain(..).sorted_unstable().collect()
}

#[test]
fn agrees_with_the_reference() {
    let sizes =
        [1, 3, 15, 16, 65, 130].map(|cols| (3, cols)).into_iter().chain([(2, 1), (2, 1100)]);
    for board in sizes.map(|(rows, cols)| Board::new(rows, cols).unwrap()) {
        let expected = Reference::solve(board).unwrap().p_ranks();
        let numbering = Below::of_board(board);
        for table in tables() {
            let found = p_positions(table, Extent::of_region(&board.into()));
            let rank = |rows: &[u32; 3]| numbering.rank(&rows[..board.rows() as usize]);
            assert_eq!(found.iter().map(rank).collect_vec(), expected, "{board}");
        }
    }
}

const LAST_R: usize = 450;
const LAST_Q: usize = 900;

/// All P-positions up to those rows, sorted.
static PLAINLY: LazyLock<Vec<[u32; 3]>> = LazyLock::new(|| {
    let last_r = LAST_R;
    let last_q = LAST_Q;
    let mut f: Vec<Vec<u32>> = Vec::new();
    for q in 0..=last_q {
        let mut line: Vec<u32> = Vec::new();
        for r in 0..=q.min(last_r) {
            line.push(if r < q && f[q - 1][r] < q as u32 {
                f[q - 1][r]
            } else {
                let used: HashSet<_> = (0..q).map(|a| f[a][r.min(a)]).chain(line.clone()).collect();
                (1..).find(|p| !used.contains(p)).unwrap()
            });
        }
        f.push(line);
    }
    let cells = (0..).zip(f).flat_map(|(q, line)| (0..).zip(line).map(move |(r, p)| [p, q, r]));
    cells.filter(|[p, q, _]| p >= q).sorted_unstable().collect()
});

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn agrees_with_the_plain_recurrence_for_any_extent_and_any_windows(
        (last_r, last_q, last_p) in (0..=LAST_R as u32, 0..=LAST_Q as u32, 1u32..1300),
        table in prop::sample::select(Vec::from_iter(0..tables().count())),
    ) {
        let last_q = last_q.min(last_p);
        let last_r = last_r.min(last_q);
        let found = p_positions(tables().nth(table).unwrap(), Extent { last_p, last_q, last_r });
        let is_inside = |&[p, q, r]: &[u32; 3]| p <= last_p && q <= last_q && r <= last_r;
        prop_assert!(found.into_iter().eq(PLAINLY.iter().copied().filter(is_inside)));
    }
}

fn plain_sheet(r: u32) -> Vec<u32> {
    PLAINLY.iter().filter(|x| x[2] == r).sorted_by_key(|x| x[1]).map(|x| x[0]).collect()
}

#[test]
fn a_sheet_is_one_row() {
    for (table, r) in tables().cartesian_product([0, 1, 120, 333, 402]) {
        assert_eq!(table.sheet(r, LAST_Q as u32).unwrap(), plain_sheet(r), "{r}");
    }
}

#[test]
fn fates_are_those_of_the_plain_recurrence_however_late_histories_begin() {
    let fates = tables().next().unwrap().fates(LAST_R as u32).unwrap();
    for (r, fate) in (0..).zip(&fates) {
        let excess = (r..).zip(plain_sheet(r)).map(|(q, p)| p - q).collect_vec();
        match fate {
            Fate::Finite { last_q } => assert_eq!(excess[(last_q - r) as usize..], [0]),
            Fate::Periodic { start_q, pattern, established, .. } => {
                let (before, after) = excess.split_at((start_q - r) as usize);
                assert!(
                    *established && after.iter().zip(pattern.iter().cycle()).all(|(a, b)| a == b)
                );
                assert_ne!(before.last(), pattern.last());
            }
            Fate::Barren | Fate::Unsettled => panic!("every third row has a P-position"),
        }
    }
    // G. Nivasch's first periods above 1.
    let period =
        |r: usize| if let Fate::Periodic { pattern, .. } = &fates[r] { pattern.len() } else { 0 };
    assert_eq!([0, 1, 120, 400, 402].map(period), [1, 0, 2, 2, 4]);
    for table in tables() {
        assert!(table.fates_from(LAST_R as u32, 0).unwrap() == fates);
    }
}

/// Large enough for rows of period 3, and for most tiles to be solved without showing their positions.
#[test]
fn the_fast_paths_give_what_showing_every_position_gives() {
    let board = Board::new(3, 4500).unwrap();
    let all = p_positions(tables().next().unwrap(), Extent::of_region(&board.into()));
    let solver = Solver::new();
    for rectangle in tables::rectangles(&solver, &[board]).unwrap() {
        let bar = rectangle.bar;
        let cols = rectangle.bar.cols();
        if bar.rows() == 3 {
            let inside = all.partition_point(|&[p, _, _]| p <= cols);
            let with_cols = &all[all.partition_point(|&[p, _, _]| p < cols)..inside];
            let cut = with_cols.iter().filter(|&&[p, q, r]| p == q || q == r).count();
            assert_eq!(rectangle.p_positions, inside as u64, "{bar}");
            assert_eq!(rectangle.winning_moves as usize, cut.max(1), "{bar}");
        }
    }
}
