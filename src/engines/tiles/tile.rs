//! The five steps that solve a tile.
//!
//! Steps 1, 3 and 5 are compiled once for each number of rows, so that their loops over rows are unrolled.
//! The number of `slots` is a power of two, so that a mask can stand for a check of bounds.

use std::array::from_fn;
use std::cell::Cell;
use std::ops::Range;

use bytemuck::{Zeroable, cast};
use smallvec::SmallVec;

use super::batches::{Batch, LANES};
use super::strip::{LAST_ROW, STRETCH, STRIP, Strip};
use super::transpose::{self, GROUP, Tile};
use crate::kernel::{CacheLine, Cpu, HalfLine};

/// A bit for each top of a batch, in an order that only the transposition knows.
pub type Lanes = HalfLine;

#[inline(always)]
pub fn by_bottom(lines: &mut [CacheLine]) -> &mut [Lanes] {
    bytemuck::cast_slice_mut(lines)
}

/// A page of shadows, of which several rows have parts.
fn shared(page: &mut Tile) -> &[Cell<Lanes>; STRIP] {
    Cell::from_mut(bytemuck::cast_mut::<_, [Lanes; STRIP]>(page)).as_array_of_cells()
}

/// Calls a step with a number of rows as its constant, in a function of its own.
macro_rules! unrolled {
    ($cpu:ident, $rows:expr, $step:ident $arguments:tt) => {
        unrolled!($cpu, $rows, $step $arguments, 0 1 2 3 4 5 6 7 8 9 10)
    };
    ($cpu:ident, $rows:expr, $step:ident $arguments:tt, $($count:literal)*) => {
        match $rows {
            $($count => $cpu.enter(#[inline(always)] || $step::<C, $count> $arguments),)*
            _ => unreachable!("a split has no more rows"),
        }
    };
}

/// The tops of a batch that go with the pivot. The other lanes of a tile hold anything.
pub struct Tops<'a> {
    pub batch: &'a Batch,
    pub rows: usize,
    pub lanes: Range<usize>,
}

/// The memory that the next tile will need.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub batch: &'a Batch,
    pub slots: *const CacheLine,
    /// How many of the top's last rows had their shadows written too long ago to be in a near cache.
    pub far_rows: usize,
    pub of_pivot: *const CacheLine,
    /// The stretches of the shadows of the bottom's rows.
    pub of_bottom: &'a [*const CacheLine],
}

impl Ahead<'_> {
    /// One of four rounds' share of the pivot's shadow, which is nearly always far from any cache.
    #[inline(always)]
    fn fetch_pivot<C: Cpu>(self, cpu: C, round: usize, group: usize) {
        let first = self.of_pivot.wrapping_add((round * GROUP + group) * (GROUP / 4));
        (0..GROUP / 4).for_each(|line| cpu.prefetch_far(first.wrapping_add(line)));
    }

    /// One of two rounds' share of the shadows of the bottom's rows.
    #[inline(always)]
    fn fetch_bottom<C: Cpu>(self, cpu: C, round: usize, group: usize) {
        let share = self.of_bottom.len().div_ceil(2 * GROUP);
        for first in self.of_bottom.iter().skip((round * GROUP + group) * share).take(share) {
            (0..STRETCH).for_each(|line| cpu.prefetch_far(first.wrapping_add(line)));
        }
    }

    /// For a group of lanes, the shadows of the row that is so far from the last.
    #[inline(always)]
    fn fetch_slots<C: Cpu>(self, cpu: C, rows: usize, from_last: usize, group: usize) {
        if from_last >= self.far_rows {
            return;
        }
        let Some(of_tops) = self.batch.slots.get(group * GROUP * rows..(group + 1) * GROUP * rows)
        else {
            return;
        };
        let mut at = rows - 1 - from_last;
        while let Some(&slot) = of_tops.get(at) {
            cpu.prefetch_far(self.slots.wrapping_add(slot as usize));
            at += rows;
        }
    }
}

/// Step 1: writes over each top's line the positions that a bite in the top wins.
pub fn gather<C: Cpu>(cpu: C, tops: &Tops, slots: &[CacheLine], tile: &mut Tile) {
    #[inline(always)]
    fn step<C: Cpu, const ROWS: usize>(cpu: C, tops: &Tops, slots: &[CacheLine], tile: &mut Tile) {
        let mask = slots.len() - 1;
        let slots = &slots[..=mask];
        let of_tops = tops.batch.slots[tops.lanes.start * ROWS..].chunks_exact(ROWS);
        for (line, of_top) in tile[tops.lanes.clone()].iter_mut().zip(of_tops) {
            let mut won = cpu.zero();
            for &slot in of_top {
                won = cpu.or(won, cpu.load(&slots[slot as usize & mask]));
            }
            *line = cpu.store(won);
        }
    }
    unrolled!(cpu, tops.rows, step(cpu, tops, slots, tile));
}

/// Step 2: transposes the tile, so that a vector is one bottom.
pub fn to_bottoms<C: Cpu>(cpu: C, tops: &Tops, tile: &mut Tile, ahead: Ahead) {
    let rows = tops.rows;
    transpose::near(
        cpu,
        tile,
        &tops.lanes,
        #[inline(always)]
        |group| {
            ahead.fetch_pivot(cpu, 0, group);
            ahead.fetch_bottom(cpu, 0, group);
            let slots = ahead.batch.slots.as_ptr().cast::<CacheLine>().wrapping_add(group * rows);
            (0..rows).for_each(|line| cpu.prefetch_far(slots.wrapping_add(line)));
            cpu.prefetch_far(ahead.batch.copies.as_ptr().cast::<CacheLine>().wrapping_add(group));
            cpu.prefetch_far(
                ahead.batch.first_rows.as_ptr().cast::<CacheLine>().wrapping_add(group / 2),
            );
        },
    );
    transpose::far(
        cpu,
        tile,
        #[inline(always)]
        |group| {
            ahead.fetch_pivot(cpu, 1, group);
            ahead.fetch_bottom(cpu, 1, group);
        },
    );
}

/// Step 3: goes through the bottoms, and leaves the P-positions in `tile`.
pub fn solve_bottoms<C: Cpu>(
    cpu: C,
    rows: usize,
    strip: &Strip,
    tile: &mut Tile,
    pivot: &mut Tile,
    shadows: &mut [&mut Tile],
) {
    /// `ROWS` leaves out the last, whose shadow stays in a register.
    #[inline(always)]
    fn step<C: Cpu, const ROWS: usize>(
        cpu: C,
        strip: &Strip,
        tile: &mut [Lanes],
        pivot: &mut [Lanes],
        shadows: &[&[Cell<Lanes>; STRIP]],
    ) {
        let all: C::Half = cast([u64::MAX; 4]);
        let from_place = |place: usize| &shadows[place / STRIP][place % STRIP..];
        let mut last_row = cast(shadows[0][LAST_ROW].get());
        let mut transfers = strip.transfers.iter();
        for run in &strip.runs {
            for transfer in transfers.by_ref().take(run.transfers.into()) {
                let heirs = &from_place(transfer.to)[..transfer.count];
                for (heir, own) in heirs.iter().zip(from_place(transfer.from)) {
                    heir.set(own.get());
                }
            }
            if run.is_fresh {
                last_row = C::Half::zeroed();
            }
            let start = usize::from(run.start);
            let count = usize::from(run.count);
            let tile = &mut tile[start..][..count];
            let pivot = &mut pivot[start..][..count];
            // The remainder never wraps. It only spares a check of bounds.
            let shadows: [_; ROWS] =
                from_fn(|row| &from_place(run.places[row % run.places.len()] as usize)[..count]);
            for at in 0..count {
                let of_pivot = cast(pivot[at]);
                let of_rows: [C::Half; ROWS] = from_fn(|row| cast(shadows[row][at].get()));
                let mut won = cpu.half_or(cast(tile[at]), of_pivot);
                for shadow in of_rows {
                    won = cpu.half_or(won, shadow);
                }
                let open = cpu.half_without(all, won);
                let found = cpu.half_without(open, last_row);
                last_row = cpu.half_or(last_row, open);
                tile[at] = cast(found);
                pivot[at] = cast(cpu.half_or(of_pivot, found));
                for row in 0..ROWS {
                    shadows[row][at].set(cast(cpu.half_or(of_rows[row], found)));
                }
            }
        }
        shadows[0][LAST_ROW].set(cast(last_row));
        tile[strip.len..STRIP].fill(Lanes::default());
    }
    let shadows: SmallVec<[_; 64]> = shadows.iter_mut().map(|page| shared(page)).collect();
    unrolled!(cpu, rows - 1, step(cpu, strip, by_bottom(tile), by_bottom(pivot), &shadows))
}

/// Step 4: transposes it back, so that a vector is one top.
pub fn to_tops<C: Cpu>(cpu: C, tops: &Tops, tile: &mut Tile, ahead: Ahead) {
    let rows = tops.rows;
    transpose::far_back(
        cpu,
        tile,
        #[inline(always)]
        |group| {
            ahead.fetch_pivot(cpu, 2, group);
            ahead.fetch_slots(cpu, rows, 0, group);
        },
    );
    transpose::near(
        cpu,
        tile,
        &tops.lanes,
        #[inline(always)]
        |group| {
            ahead.fetch_pivot(cpu, 3, group);
            ahead.fetch_slots(cpu, rows, 1, group);
        },
    );
}

/// Step 5: adds each top's P-positions to its shadows. Returns the lanes that have any, in `live`.
pub fn scatter<'a, C: Cpu>(
    cpu: C,
    tops: &Tops,
    slots: &mut [CacheLine],
    tile: &Tile,
    live: &'a mut [u8; LANES],
) -> &'a [u8] {
    #[inline(always)]
    fn step<C: Cpu, const ROWS: usize>(
        cpu: C,
        tops: &Tops,
        slots: &mut [CacheLine],
        tile: &Tile,
        live: &mut [u8; LANES],
    ) -> usize {
        // Listing them first leaves no branch to mispredict.
        let mut count = 0;
        for (lane, line) in tops.lanes.clone().zip(&tile[tops.lanes.clone()]) {
            live[count % LANES] = lane as u8;
            count += usize::from(!cpu.is_zero(cpu.load(line)));
        }
        let mask = slots.len() - 1;
        let slots = &mut slots[..=mask];
        let of_tops = &tops.batch.slots[..];
        for lane in live[..count].iter().map(|&lane| usize::from(lane)) {
            let found = cpu.load(&tile[lane]);
            for &slot in &of_tops[lane * ROWS..][..ROWS] {
                let shadow = &mut slots[slot as usize & mask];
                *shadow = cpu.store(cpu.or(found, cpu.load(shadow)));
            }
        }
        count
    }
    let count = unrolled!(cpu, tops.rows, step(cpu, tops, slots, tile, live));
    &live[..count]
}

/// Before step 1: gives its own slot to each shadow that goes on from one which is still needed.
pub fn copy_shadows<C: Cpu>(cpu: C, batch: &Batch, slots: &mut [CacheLine]) {
    cpu.enter(
        #[inline(always)]
        || {
            for &[from, to] in &batch.copies {
                slots[to as usize] = slots[from as usize];
            }
        },
    );
}
