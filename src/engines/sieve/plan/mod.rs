//! Choosing the cut and the marking for a board, its threads and its memory.

mod cost;

use std::num::NonZeroUsize;

use itertools::Itertools;

use self::cost::{BYTES_PER_HEAD, Cost, SPILL_SLOWDOWN, box_of};
use crate::engines::sieve::{Forced, Marking};
use crate::engines::{Cut, Estimate, HeadId, Sample, weigh};
use crate::game::{Board, Magnitude};
use crate::kernel::InstructionSet;

/// Up to here one thread solves a board as one block, in less time than planning takes.
const TRIVIAL_POSITIONS: u64 = 1 << 21;
/// Past this many columns, or rows if forced, only cuts of one depth are weighed.
const LONG_SIDE: u32 = 5000;

impl Marking {
    /// What a head costs besides its block, in positions. The first levels have many heads with
    /// tiny blocks, so by positions alone a run would seem not to move.
    pub(super) fn positions_per_head(self) -> u64 {
        match self {
            Self::Lists => 20_000,
            Self::Shadows => 5000,
        }
    }
}

/// How one board is swept.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub cut: Cut,
    /// Shadows need a cut of one depth, at least 1.
    pub marking: Marking,
    /// On each process.
    pub threads: NonZeroUsize,
    /// The processes that share the sweep. Several need lists, and keep them in memory.
    pub processes: NonZeroUsize,
    pub instruction_set: InstructionSet,
    /// The bytes of lists past which they go to disk, if the sweep has one.
    pub room_for_lists: Option<u64>,
}

impl Plan {
    /// Processes solve a level in rounds. In each, the lists that a process makes and borrows cover
    /// at most so many positions. A short round borrows again what the last one did, and idles
    /// threads.
    pub fn positions_per_round(&self) -> u64 {
        let block = self.cut.largest_block();
        (256 * block).min(1 << 31).max(64 * block * self.threads.get() as u64)
    }

    /// The bytes in which a process keeps copies of borrowed lists.
    pub fn room_for_copies(&self) -> u64 {
        (4 * self.cut.largest_block()).min(16_000_000)
    }

    pub fn is_shared(&self) -> bool {
        self.processes.get() > 1
    }
}

/// What a run may use. Threads and memory are those of each process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planner {
    pub threads: NonZeroUsize,
    pub processes: NonZeroUsize,
    pub memory: u64,
    pub instruction_set: InstructionSet,
    pub forced: Forced,
    /// The bytes that the sinks will hold.
    pub held: Magnitude,
    /// Whether the blocks are written to a store.
    pub has_store: bool,
    /// Whether lists may wait on disk.
    pub has_disk: bool,
}

impl Planner {
    /// The fastest plan for `swept` that fits, or else what the leanest would take. A `cut` is
    /// used as it is.
    pub fn plan(&self, swept: Board, cut: Option<&Cut>) -> Result<(Plan, Estimate), Estimate> {
        let held = self.held;
        let estimate = |seconds, bytes| Estimate {
            seconds: Magnitude::of(seconds),
            memory_bytes: Magnitude::of(bytes) + held,
        };
        let memory = self.memory as f64 - held.value();
        let mut options = Vec::new();
        for (mut plan, mut cost) in self.candidates(swept, cut) {
            if self.has_store {
                cost.fixed_bytes += cost.writing_bytes;
            }
            let reserved = cost.fixed_bytes + cost.reading_bytes;
            // The allocator wastes some of what lists free.
            let room = ((memory * 0.9 - reserved) * 0.8).max(0.0);
            let may_spill = self.has_disk && plan.marking == Marking::Lists && !plan.is_shared();
            plan.room_for_lists = may_spill.then_some(room as u64);
            if plan.room_for_lists.is_some() && room < cost.list_bytes * 0.8 {
                let bytes = (reserved + room / 0.8).max(reserved / 0.9);
                options.push((plan, cost.seconds * SPILL_SLOWDOWN, bytes));
            } else {
                options.push((plan, cost.seconds, cost.fixed_bytes + cost.list_bytes));
            }
        }
        options.sort_by(|a, b| a.2.total_cmp(&b.2));
        // A margin for a low estimate comes before speed.
        for budget in [memory * 0.9, memory] {
            let fitting = options.iter().take_while(|option| option.2 <= budget + 1.0);
            let score = |(_, seconds, bytes): &&(_, f64, f64)| weigh(*seconds, *bytes);
            if let Some((plan, seconds, bytes)) =
                fitting.min_by(|a, b| score(a).total_cmp(&score(b)))
            {
                return Ok((plan.clone(), estimate(*seconds, *bytes)));
            }
        }
        Err(options.first().map(|leanest| estimate(leanest.1, leanest.2)).unwrap_or_else(|| {
            let sweep = Estimate::rough(swept, self.threads.get() * self.processes.get());
            // There is no plan only if the heads are too many to number.
            let heads = Magnitude::of(BYTES_PER_HEAD * f64::from(HeadId::MAX));
            Estimate { memory_bytes: sweep.memory_bytes + heads + held, ..sweep }
        }))
    }

    /// The numbers of head columns that are worth weighing. A wider board gains from more, but each
    /// set of their heights costs some microseconds.
    fn column_choices(board: Board) -> Vec<u32> {
        let rows = f64::from(board.rows());
        let cols = f64::from(board.cols());
        let sets = |columns| box_of(board.rows() as usize, columns);
        let affordable = Magnitude::p_positions(board).value() / 4000.0;
        let most = ((4.2 * (cols / rows).sqrt()) as u32).min(12);
        let most = (0..=most).rfind(|&columns| sets(columns) <= affordable).unwrap_or(0);
        if board.rows() < 5 || board != board.wide() { vec![0] } else { vec![0, most] }
    }

    fn candidates(&self, board: Board, cut: Option<&Cut>) -> Vec<(Plan, Cost)> {
        let Forced { marking, depth, block, columns } = self.forced;
        let Some(positions) = board.positions().filter(|_| board.rows() <= LONG_SIDE) else {
            return Vec::new();
        };
        let instruction_set = self.instruction_set;
        let plan = |cut, marking, threads, processes| Plan {
            cut,
            marking,
            threads,
            processes,
            instruction_set,
            room_for_lists: None,
        };
        let at_depth = |depth| Cut::at_depth(board, depth);
        let by_size = |size| {
            let choices =
                columns.map_or_else(|| Self::column_choices(board), |columns| vec![columns]);
            choices.into_iter().map(move |columns| Cut::by_size(board, columns, size))
        };
        // Only heads of rows alone have one depth, or shadows.
        let has_columns = columns > Some(0) && board.cols() > 1;
        let mut cuts: Vec<_> = match (cut, depth, block) {
            (Some(cut), ..) => vec![cut.clone()],
            (None, Some(depth), _) if !has_columns => vec![at_depth(depth)],
            (None, _, Some(block))
                if has_columns
                    || board.cols() <= LONG_SIDE && marking != Some(Marking::Shadows) =>
            {
                by_size(block).collect()
            }
            _ if positions <= TRIVIAL_POSITIONS
                && marking.is_none()
                && !has_columns
                && board == board.wide() =>
            {
                return vec![(
                    plan(at_depth(0), Marking::Lists, NonZeroUsize::MIN, NonZeroUsize::MIN),
                    Cost::trivial(board),
                )];
            }
            _ => {
                // Larger blocks outgrow the caches, and pay only by keeping the heads few. A block
                // that is far smaller than its board is no use either.
                let largest = 24 + 2 * u32::from(positions > 1 << 42);
                let smallest = (positions.ilog2().saturating_sub(20)).clamp(16, 20);
                let sizes =
                    (smallest..=largest).filter(|_| board.cols() <= LONG_SIDE || has_columns);
                let depths = (1..=board.rows().min(12)).filter(|_| !has_columns).map(at_depth);
                sizes.flat_map(|log| by_size(1 << log)).chain(depths).collect()
            }
        };
        cuts = cuts.into_iter().unique().collect();
        let sample = Sample::new(board);
        let mut candidates = Vec::new();
        for cut in &cuts {
            let profile = sample.profile(cut);
            let has_shadows = cut.depth() > Some(0);
            for marking in
                [Marking::Lists, Marking::Shadows].into_iter().take(1 + usize::from(has_shadows))
            {
                let processes =
                    if marking == Marking::Lists { self.processes } else { NonZeroUsize::MIN };
                let plan = plan(cut.clone(), marking, self.threads, processes);
                candidates.extend(Cost::of(&plan, &profile).map(|cost| (plan, cost)));
            }
        }
        if candidates.iter().any(|(plan, _)| Some(plan.marking) == marking) {
            candidates.retain(|(plan, _)| Some(plan.marking) == marking);
        }
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planner(memory: u64, has_disk: bool) -> Planner {
        let threads = NonZeroUsize::new(2).unwrap();
        Planner {
            threads,
            processes: NonZeroUsize::MIN,
            memory,
            instruction_set: InstructionSet::Avx512,
            forced: Forced::default(),
            held: Magnitude::ZERO,
            has_store: false,
            has_disk,
        }
    }

    fn marking(board: &str, memory: u64, has_disk: bool) -> Option<Marking> {
        let planned = planner(memory, has_disk).plan(board.parse().unwrap(), None);
        planned.ok().map(|(plan, _)| plan.marking)
    }

    #[test]
    fn shares_what_one_rank_cannot_hold_and_leaves_a_thin_board_to_one() {
        let processes = |board: &str, processes| {
            let planner = Planner {
                processes: NonZeroUsize::new(processes).unwrap(),
                ..planner(350_000_000, false)
            };
            planner.plan(board.parse().unwrap(), None).ok().map(|(plan, _)| plan.processes.get())
        };
        assert_eq!(
            [processes("21x21", 1), processes("21x21", 4), processes("4x1000", 2)],
            [None, Some(4), Some(1)]
        );
    }

    #[test]
    fn does_not_take_shadows_that_are_both_larger_and_slower_than_lists() {
        for (board, threads) in itertools::iproduct!(["10x54", "10x44", "9x56", "11x44"], [1, 2]) {
            let threads = NonZeroUsize::new(threads).unwrap();
            let planned =
                Planner { threads, ..planner(1 << 35, false) }.plan(board.parse().unwrap(), None);
            assert_eq!(planned.unwrap().0.marking, Marking::Lists, "{board}");
        }
    }

    #[test]
    fn takes_a_leaner_way_and_then_the_disk_before_refusing() {
        assert_eq!(marking("20x20", 1 << 34, false), Some(Marking::Lists));
        assert_eq!(marking("6x150", 1 << 34, false), Some(Marking::Shadows));
        assert_eq!(marking("6x150", 75_000_000, false), Some(Marking::Lists));
        assert_eq!(marking("21x21", 200_000_000, false), None);
        assert_eq!(marking("21x21", 200_000_000, true), Some(Marking::Lists));
        assert_eq!(marking("1001x1003", u64::MAX, true), None);
    }
}
