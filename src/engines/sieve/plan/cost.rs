//! The time and memory of a plan.
//!
//! The work is a sum of [`Term`]s, each a constant times an amount. The constants are least-squares
//! fits to timed runs, which `scripts/fit_costs.py` repeats. The constants of memory are fits to
//! the same runs, raised by a tenth.

use super::{Marking, Plan};
use crate::engines::sieve::block::{Layout, Leaf, Scratch};
use crate::engines::{Cut, Estimate, Heads, Profile, Sample};
use crate::game::{Board, Magnitude, Ranking};
use crate::kernel::InstructionSet;
use crate::runtime::machine::IDLE_BYTES;

/// Ranks, layouts and head numbers, which count on boards of very few rows.
const BYTES_PER_CELL: f64 = 48.0;
pub const BYTES_PER_HEAD: f64 = 40.0;
/// A list takes so much for each P-position, and for skipping each position between them.
const BYTES_PER_LISTED: f64 = 1.42;
const BYTES_PER_SKIPPED: f64 = 0.0016;
const SECONDS_PER_P_POSITION: f64 = 1.3e-8;
const SECONDS_PER_POSITION: f64 = 1e-10;
/// How much longer a run takes when lists wait on disk.
pub const SPILL_SLOWDOWN: f64 = 1.8;
/// The MPI library in a process.
const PROCESS_BYTES: f64 = 20e6;
/// The fullest process's lists, against an even share of those of one process.
const PROCESS_SKEW: f64 = 1.3;
/// Processes copy lists and wait for each other.
const PROCESS_SLOWDOWN: f64 = 1.2;

impl Estimate {
    /// Without a plan, so also for a board that none can sweep.
    pub fn rough(board: Board, threads: usize) -> Self {
        let positions = Magnitude::positions(board);
        let p_positions = Magnitude::p_positions(board);
        let work = p_positions * SECONDS_PER_P_POSITION + positions * SECONDS_PER_POSITION;
        Self {
            seconds: work * (threads as f64).recip(),
            memory_bytes: p_positions * (BYTES_PER_LISTED * 0.3)
                + Magnitude::of(board.cells() as f64 * BYTES_PER_CELL),
        }
    }
}

/// The positions of so many rows.
pub fn box_of(rows: usize, cols: u32) -> f64 {
    Board::new(rows as u32, cols).map_or(1.0, |board| Magnitude::positions(board).value())
}

/// The share of all positions that lie in blocks that have to be sieved, from counts on boards of 10
/// to 19 rows.
fn sieved_share(cut: &Cut) -> f64 {
    let aspect = (f64::from(cut.board().rows()) / f64::from(cut.board().cols())).min(1.0);
    let effect = 1.0 - (-0.9 * cut.columns() as f64 * aspect.sqrt()).exp();
    (0.95 - 0.25 * aspect) * (1.0 - 0.62 * aspect.powf(0.7) * effect)
}

fn heads(cut: &Cut) -> f64 {
    match cut.depth() {
        Some(depth) => box_of(depth, cut.board().cols()),
        None => Heads::new(cut.clone()).count() as f64,
    }
}

/// The bits, with padding, of all the shadows that a sweep makes.
fn shadow_bits(board: Board, depth: usize) -> f64 {
    let padding = 0.5 + 0.135 * (f64::from(board.rows()) - depth as f64).min(12.0);
    Magnitude::positions(board).value() * padding * depth as f64
}

/// The shadows that are alive at the same time.
fn shadow_bytes(board: Board, depth: usize, profile: &Profile) -> f64 {
    0.13 * shadow_bits(board, depth) / profile.level_deviation
}

/// The bytes of a thread's largest block with its shadows, and of the tables that go with leaves.
fn block_and_table_bytes(cut: &Cut) -> (f64, f64) {
    let board = cut.board();
    let tiers = cut.block_widths().count() as f64;
    let usual = (0.3 * cut.largest_block() as f64, 1.5e5 * tiers);
    if board == board.wide() {
        return usual;
    }
    // Tall, narrow blocks are mostly padding.
    let layout = Layout::new(&Ranking::new(board), cut);
    let [open, shadows] = Scratch::lines(&layout).map(|lines| 64.0 * lines as f64);
    let tables = (2..=layout.rows()).map(|rows| Leaf::bytes(&layout, rows) as f64);
    (usual.0.max(1.2 * (open + shadows)), usual.1 / 2.0 + tables.sum::<f64>())
}

/// One kind of work, on one thread.
struct Term {
    name: &'static str,
    /// With AVX-512. A narrower instruction set counts as a greater amount.
    seconds_each: f64,
    amount: f64,
}

fn terms(plan: &Plan, profile: &Profile, heads: f64) -> Vec<Term> {
    let board = plan.cut.board();
    let positions = Magnitude::positions(board).value();
    let p_positions = Magnitude::p_positions(board).value();
    let slowness = match plan.instruction_set {
        InstructionSet::Avx512 => 1.0,
        InstructionSet::Avx2 => 1.3,
        InstructionSet::Portable => 1.6,
    };
    let term = |name, seconds_each, amount| Term { name, seconds_each, amount: amount * slowness };
    let cells = term("cells", 2e-8, board.cells() as f64);
    match plan.cut.depth().filter(|_| plan.marking == Marking::Shadows) {
        None => {
            let share = sieved_share(&plan.cut);
            vec![
                cells,
                term("sieved_positions", 3.4e-10, positions * share),
                term("head_bites", 6.5e-8, heads * profile.head_cells * share),
                // Each block costs more than its positions, by about the square root of their number.
                term("block_edges", 2.8e-8, (heads * positions).sqrt()),
            ]
        }
        Some(depth) => {
            let bits = shadow_bits(board, depth);
            let has_one_row = depth + 1 == board.rows() as usize;
            let beyond_caches = (plan.cut.largest_block() as f64 / 4e6).log2().max(0.0);
            let beyond_last_cache = (shadow_bytes(board, depth, profile) / 2.56e8).log2().max(0.0);
            vec![
                cells,
                term("shadowed_p_positions", 2.4e-8, p_positions),
                term("shadow_bits", 1e-11, bits),
                term("head_rows", 2.6e-7, heads * depth as f64),
                // Single rows are searched and copied word by word.
                term("single_row_positions", 3e-11, if has_one_row { positions } else { 0.0 }),
                // Shadows that outgrow the caches are slow to copy and to allocate.
                term("uncached_shadow_bits", 1.1e-11, bits * beyond_caches),
                // Once all live shadows take far more than the last cache, each look waits for memory.
                term("far_p_positions", 1e-8, p_positions * beyond_last_cache),
            ]
        }
    }
}

impl Plan {
    /// Each term of the work, as `name=constant*amount`.
    pub fn cost_terms(&self) -> String {
        let terms =
            terms(self, &Sample::new(self.cut.board()).profile(&self.cut), heads(&self.cut));
        itertools::join(
            terms.iter().map(|x| format!("{}={:e}*{:e}", x.name, x.seconds_each, x.amount)),
            " ",
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub seconds: f64,
    /// All but the live lists.
    pub fixed_bytes: f64,
    pub list_bytes: f64,
    /// For lists on disk: where they are, and what the threads hold of them at once.
    pub reading_bytes: f64,
    /// For a store: the index of the parts being written, and the blocks being encoded.
    pub writing_bytes: f64,
}

impl Cost {
    /// A board that is solved before a plan for it could be weighed.
    pub fn trivial(board: Board) -> Self {
        let fixed_bytes = IDLE_BYTES + board.cells() as f64 * BYTES_PER_CELL;
        Self {
            seconds: 0.002,
            fixed_bytes,
            list_bytes: 0.0,
            reading_bytes: 0.0,
            writing_bytes: 1e6 + 48.0 * board.cells() as f64,
        }
    }

    /// `None` if the plan has more heads than can be numbered.
    pub fn of(plan: &Plan, profile: &Profile) -> Option<Self> {
        let cut = &plan.cut;
        let board = plan.cut.board();
        let heads = heads(cut);
        if heads >= f64::from(u32::MAX) {
            return None;
        }
        let positions = Magnitude::positions(board).value();
        let p_positions = Magnitude::p_positions(board).value();
        let block = cut.largest_block() as f64;
        let processes = plan.processes.get() as f64;
        let threads = (plan.threads.get() as f64).min(heads);

        let (block_bytes, leaf_tables) = block_and_table_bytes(cut);
        let found = if cut.columns() > 0 { 0.2 * block } else { 0.0 };
        // Huge pages round each of a thread's two buffers up.
        let scratch = block_bytes + block_bytes.min(2e6) + found + 2.5e5;
        let mut fixed_bytes = Self::trivial(board).fixed_bytes + leaf_tables + threads * scratch;
        let mut list_bytes = 0.0;
        match plan.marking {
            Marking::Lists => {
                let heightening = if cut.columns() > 0 { 0.3 * block } else { 0.0 };
                fixed_bytes += heightening + heads * (10.0 + BYTES_PER_HEAD / processes);
                let skipped = BYTES_PER_SKIPPED * positions * sieved_share(cut);
                list_bytes = (BYTES_PER_LISTED * p_positions + skipped) * profile.live_share;
            }
            Marking::Shadows => {
                let depth = cut.depth()?;
                fixed_bytes += shadow_bytes(board, depth, profile) + 4.0 * heads;
                fixed_bytes += 46.0 * depth as f64 * box_of(depth - 1, board.cols());
            }
        }
        let work: f64 =
            terms(plan, profile, heads).iter().map(|term| term.seconds_each * term.amount).sum();
        // Chains of blocks that wait for each other hide behind other work until they rival it.
        let busy = if plan.marking == Marking::Lists { 0.7 * sieved_share(cut) } else { 1.0 };
        let chain = 0.8 * cut.levels() as f64 * block / (positions * busy);
        let mut seconds = work * threads.recip().hypot(chain).min(1.0);
        if plan.is_shared() {
            // Every level ends in a wait for its last block, which is seldom one of the largest.
            seconds =
                PROCESS_SLOWDOWN * work * ((threads * processes).recip() + chain / 4.0).min(1.0);
            list_bytes *= PROCESS_SKEW / processes;
            // A round's lists are held as they are lent and as they arrive.
            let round = (plan.positions_per_round() as f64).min(positions / processes);
            fixed_bytes += PROCESS_BYTES + 4.0 * round * p_positions / positions;
            fixed_bytes += plan.room_for_copies() as f64;
        }
        let reading_bytes = 2e6 + 30.0 * heads + threads * 64.0 * block * p_positions / positions;
        let writing_bytes = 48.0 * board.cells() as f64
            + 6.0 * heads
            + threads * 4.0 * block * p_positions / positions;
        Some(Self { seconds, fixed_bytes, list_bytes, reading_bytes, writing_bytes })
    }
}
