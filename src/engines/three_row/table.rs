//! Filling the table, on all threads.
//!
//! In a *round*, some strips follow each other through the bands. Between rounds, the lowest rows leave
//! the table if they have ended or are proved periodic.

use std::collections::VecDeque;
use std::sync::Mutex;

use itertools::Itertools;

use super::SIDE;
use super::band::Band;
use super::diagonal::Diagonal;
use super::extent::Extent;
use super::periods::{Future, Periodic, PeriodicRow};
use super::show::{Audience, Found};
use super::strip::Strip;
use super::tile::{Pending, Setting, Tile};
use crate::Error;
use crate::engines::Fate;
use crate::engines::fate::shortest_period;
use crate::kernel::{CacheLine, Cpu, InstructionSet, OnCpu};
use crate::runtime::relay::{self, Course};
use crate::runtime::{Progress, lock, thread_pool};

const STRIPS_IN_ROUND_PER_THREAD: u32 = 12;
const BANDS_IN_LEG: usize = 48;
/// A row is first followed for so many steps, and for twice as many each time that this is not enough.
const USUAL_STEPS: u32 = 256;

/// How the table is filled. None of this changes a result.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub threads: usize,
    pub instruction_set: InstructionSet,
    /// The side of a tile.
    pub side: u32,
    /// The lengths in a window.
    pub width: u32,
    pub progress: &'a Progress,
}

/// The rows that have left the table.
#[derive(Default)]
pub struct Settled {
    pub periodic: Periodic,
    /// For the periodic rows, if they kept histories. It is `None` if the history began too late.
    pub fates: Vec<Option<Fate>>,
}

impl<'a> Table<'a> {
    pub fn new(threads: usize, instruction_set: InstructionSet, progress: &'a Progress) -> Self {
        Self { threads, instruction_set, side: SIDE as u32, width: u64::BITS, progress }
    }

    /// With tiles no larger than this, which is from 1 to [`SIDE`].
    pub fn with_side(self, side: u32) -> Self {
        Self { side, ..self }
    }

    /// Shows `audience` the positions within `extent`. With `history_from`, the periods' starts are found
    /// too; see [`Setting::history_from`].
    pub(super) fn fill(
        self,
        extent: Extent,
        audience: &Audience,
        history_from: Option<u32>,
    ) -> Result<Vec<Option<Fate>>, Error> {
        let setting = &Setting {
            diagonal: Diagonal::new(extent.last_r),
            end: extent.last_p + 1,
            width: self.width,
            watch: &audience.watch,
            history_from,
        };
        self.progress.count_to((extent.cells() + audience.periodic_cells(extent)) as u64);
        let filling = Filling { table: self, extent, setting, audience };
        thread_pool(self.threads)?.install(|| {
            let Settled { periodic, fates } = self.instruction_set.run(filling)?;
            audience.show_periodic(&periodic.rows, extent, self.progress)?;
            Ok(fates)
        })
    }
}

#[derive(Clone, Copy)]
struct Filling<'a> {
    table: Table<'a>,
    extent: Extent,
    setting: &'a Setting<'a>,
    audience: &'a Audience<'a>,
}

impl OnCpu for Filling<'_> {
    type Output = Result<Settled, Error>;

    fn run<C: Cpu>(self, cpu: C) -> Result<Settled, Error> {
        let Table { threads, side, .. } = self.table;
        let Extent { last_q, last_r, .. } = self.extent;
        let runner = |_| Runner { found: self.audience.found(self.extent), ..Runner::default() };
        let mut runners = (0..relay::runners_for(threads)).map(runner).collect_vec();
        let mut bands = VecDeque::new();
        let mut settled = Settled::default();
        let mut q = 0;
        let mut next_r = 0;
        let mut steps = USUAL_STEPS;
        while q <= last_q && (next_r <= last_r || !bands.is_empty()) {
            let strips = (STRIPS_IN_ROUND_PER_THREAD * threads as u32).min((last_q - q) / side + 1);
            let round = Round {
                cpu,
                filling: self,
                periodic: &settled.periodic,
                first_q: q,
                strips,
                legs: bands.make_contiguous().chunks_mut(BANDS_IN_LEG).map(Mutex::new).collect(),
                next_r,
                new_bands: Mutex::default(),
            };
            relay::run(&round, &mut runners)?;
            let new_bands = std::mem::take(&mut *lock(&round.new_bands));
            next_r += side * new_bands.len() as u32;
            bands.extend(new_bands);
            q += strips * side;
            while bands
                .pop_front_if(|band| self.settle(band, q, &mut steps, &mut settled))
                .is_some()
            {}
        }
        runners.iter().for_each(|runner| self.audience.show_counts(&runner.found.counts));
        Ok(settled)
    }
}

impl Filling<'_> {
    /// Lets the rows of the lowest band leave in turn, before this q. Returns whether all have.
    fn settle(self, band: &mut Band, q: u32, steps: &mut u32, settled: &mut Settled) -> bool {
        if band.low > q {
            return false;
        }
        while band.live != 0 {
            let row = band.live.trailing_zeros() as usize;
            let free = band.free_of_row(row, q);
            if band.top >= self.setting.end {
                // What it does past the board is not known, so it stays until it has nothing left to take.
                if !free.is_empty() {
                    return false;
                }
            } else {
                match settled.periodic.follow(q, free, band.top, *steps) {
                    Future::Repeats(excesses) => settled.add(band, row, q, &excesses),
                    Future::Changes => return false,
                    Future::Unknown => {
                        *steps = steps.saturating_mul(2);
                        return false;
                    }
                }
            }
            *steps = USUAL_STEPS;
            band.live &= band.live - 1;
        }
        true
    }
}

impl Settled {
    /// For a row of `band` that repeats these `excesses` from `first_q` on.
    fn add(&mut self, band: &Band, row: usize, first_q: u32, excesses: &[u32]) {
        let r = band.first_r + row as u32;
        let period = shortest_period(excesses);
        self.periodic.add(PeriodicRow { r, first_q, pattern: excesses[..period].into() });
        self.fates.push(band.history.as_ref().and_then(|history| {
            let known = [&history.excesses[row][..], &excesses[..period]].concat();
            let from_q = history.first_q.max(r);
            let fate = Fate::repeating(from_q, known, period);
            let may_start_sooner =
                matches!(fate, Fate::Periodic { start_q, .. } if start_q == from_q);
            (from_q == r || !may_start_sooner).then_some(fate)
        }));
    }
}

struct Round<'a, C> {
    cpu: C,
    filling: Filling<'a>,
    periodic: &'a Periodic,
    first_q: u32,
    strips: u32,
    legs: Vec<Mutex<&'a mut [Band]>>,
    /// The last leg has the bands from this r on, which begin in this round.
    next_r: u32,
    new_bands: Mutex<Vec<Band>>,
}

#[derive(Default)]
struct Runner {
    strip: Strip,
    pending: Pending,
    found: Found,
}

impl<C: Cpu> Course for Round<'_, C> {
    type Runner = Runner;

    fn passes(&self) -> usize {
        self.strips as usize
    }

    fn legs(&self) -> usize {
        self.legs.len() + 1
    }

    fn begin(&self, runner: &mut Runner, pass: usize) {
        let Filling { table: Table { side, .. }, extent, setting, .. } = self.filling;
        let first_q = self.first_q + side * pass as u32;
        let last_q = extent.last_q.min(first_q + side - 1);
        // Only q + r lengths can be in use, so p ≤ q + r + 1.
        let end = setting.end.min(last_q + last_q.min(extent.last_r) + 2);
        let columns = (last_q - first_q + 1) as usize;
        self.cpu.enter(
            #[inline(always)]
            || runner.strip.begin(first_q, columns, end, self.periodic),
        );
    }

    fn take_leg(&self, runner: &mut Runner, _: usize, leg: usize) -> Result<(), Error> {
        let Filling { table, audience, .. } = self.filling;
        let bands = match self.legs.get(leg) {
            Some(bands) => self.solve_tiles(runner, &mut lock(bands)),
            None => self.take_last_leg(runner),
        };
        audience.show(&runner.found.positions)?;
        runner.found.positions.clear();
        table.progress.advance(bands as u64 * u64::from(table.side).pow(2))
    }
}

impl<C: Cpu> Round<'_, C> {
    /// Returns the number of tiles.
    fn solve_tiles(&self, runner: &mut Runner, bands: &mut [Band]) -> usize {
        let setting = self.filling.setting;
        let Runner { strip, pending, found } = runner;
        self.cpu.enter(
            #[inline(always)]
            || {
                for band in bands.iter_mut().filter(|band| band.live != 0) {
                    // Another thread has had the next bands last.
                    let ahead = std::ptr::from_ref(band).wrapping_add(2).cast::<CacheLine>();
                    let lines = 0..size_of::<Band>().div_ceil(size_of::<CacheLine>());
                    lines.for_each(|line| self.cpu.prefetch(ahead.wrapping_add(line)));
                    let least_shared = strip.least_shared(&setting.diagonal);
                    Tile { setting, band, strip, pending, found }.solve(least_shared);
                }
            },
        );
        bands.len()
    }

    /// A band begins with the first strip that can give it a length on the board. Returns the number of
    /// tiles.
    fn take_last_leg(&self, runner: &mut Runner) -> usize {
        let Filling { table: Table { side, .. }, extent, setting, .. } = self.filling;
        let bands = &mut *lock(&self.new_bands);
        self.solve_tiles(runner, bands);
        loop {
            let first_r = self.next_r + side * bands.len() as u32;
            let is_due = first_r <= extent.last_r.min(runner.strip.first_q);
            if !is_due || runner.strip.least_shared(&setting.diagonal) >= setting.end {
                return bands.len();
            }
            let mut band =
                Band::new(first_r, side.min(extent.last_r - first_r + 1), &setting.diagonal);
            self.solve_tiles(runner, std::slice::from_mut(&mut band));
            bands.push(band);
        }
    }
}
