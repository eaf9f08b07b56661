//! The wavefront against its plain form, and that against the reference solver.

use std::collections::BTreeSet;
use std::sync::Mutex;

use itertools::Itertools;

use super::sweep::Sweeper;
use super::watch::{Audience, Watch};
use super::{Task, plain};
use crate::engines::FewRows;
use crate::game::{Below, Board, Reference, Rows};
use crate::kernel::InstructionSet;
use crate::runtime::{Progress, lock};

/// What is shown, and the counts by p.
fn solved(
    task: &Task,
    watch: Watch,
    threads: usize,
    instruction_set: InstructionSet,
) -> (BTreeSet<Vec<u32>>, Vec<u64>) {
    let found = Mutex::new(BTreeSet::new());
    let show = &|positions: &[FewRows]| {
        for rows in positions {
            assert!(
                lock(&found).insert(rows[..=task.limits.len()].to_vec()),
                "{rows:?} is shown twice"
            );
        }
        Ok(())
    };
    let progress = &Progress::default();
    let sweeper = Sweeper { threads, instruction_set, finds_critical_path: false, progress };
    let counts = sweeper.solve(task, &Audience { watch, show, counts: true }).unwrap();
    (std::mem::take(&mut *lock(&found)), counts)
}

#[test]
fn the_plain_form_agrees_with_the_reference() {
    for board in ["4x14", "6x8"].map(|board| board.parse::<Board>().unwrap()) {
        let limits = vec![board.cols(); board.rows() as usize];
        let all = Below::of_board(board);
        let reference = Reference::solve(board).unwrap();
        let found = plain::solve(&Task::outcomes(&limits));
        assert_eq!(found.iter().map(|rows| all.rank(rows)).collect_vec(), reference.p_ranks());
        let values = plain::solve(&Task::values(&limits));
        let by_rank = values.iter().map(|x| (all.rank(&x[1..]), x[0] as u16)).sorted();
        assert!(by_rank.eq((1..).zip(reference.grundy_values().into_iter().flatten())));
    }
}

/// Boards and regions, with widths on both sides of the edges of bands, blocks, slabs and stretches.
fn tasks() -> Vec<Task> {
    let random = &mut fastrand::Rng::with_seed(1974);
    let mut all = vec![vec![1], vec![70, 70], vec![140, 140, 130, 2], vec![300, 101, 100, 99]];
    all.extend([1, 6, 7, 8, 15, 16, 17, 62, 63, 64, 65].map(|cols| vec![cols; 4]));
    all.extend([
        vec![25; 5],
        vec![17; 6],
        vec![12; 7],
        vec![129, 70, 20, 9, 3],
        vec![104, 99, 98, 1, 1],
    ]);
    while all.len() < 60 {
        let longest = random.choice([12, 70, 200]).unwrap();
        let rows = (0..random.usize(2..8))
            .map(|row| random.u32(1..=(longest >> row.saturating_sub(1)).max(2)));
        let limits = rows.sorted().rev().collect_vec();
        all.extend((Below::estimate(&limits[1..]) < 3e4).then_some(limits));
    }
    let values =
        all.iter().filter(|limits| limits.len() > 1).map(|limits| Task::values(&limits[1..]));
    let small = |task: &Task| Below::estimate(&task.limits) < 5e4;
    values.filter(small).chain(all.iter().map(|limits| Task::outcomes(limits))).collect()
}

#[test]
fn agrees_with_its_plain_form_on_every_instruction_set_and_number_of_threads() {
    let random = &mut fastrand::Rng::with_seed(1);
    for task in &tasks() {
        let expected = plain::solve(task);
        let by_p = expected.iter().counts_by(|rows| rows[0] as usize);
        for set in InstructionSet::available() {
            let (found, counts) = solved(task, Watch::ALL, random.usize(1..5), set);
            assert!(
                found == expected,
                "{task:?} {set}: {:?}",
                found.symmetric_difference(&expected).next()
            );
            assert!(
                counts.iter().enumerate().all(|(p, &x)| x as usize == *by_p.get(&p).unwrap_or(&0))
            );
        }

        let set = InstructionSet::fastest();
        let lines =
            expected.iter().filter(|_| random.u32(..50) == 0).cloned().collect::<BTreeSet<_>>();
        let watch = || Watch::lines(task, |visit| lines.iter().for_each(|rows| visit(&rows[1..])));
        assert!(solved(task, watch(), 2, set).0 == lines, "{task:?}");
        for steps in (1..4).filter(|_| task.last_p.is_some()) {
            let (found, _) = solved(task, watch().and_few_steps(steps), 2, set);
            assert!(lines.is_subset(&found), "{task:?}");
            let mut wanted =
                expected.iter().filter(|rows| Rows::new(rows).corners() as usize <= steps);
            assert!(
                found.is_subset(&expected) && wanted.all(|rows| found.contains(rows)),
                "{task:?}"
            );
        }
    }
}
