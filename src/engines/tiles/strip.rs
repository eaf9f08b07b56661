//! Some bottoms in a row, and what is the same in all their tiles.

use super::split::{MOST_ROWS, Split, Transfer};

/// The bottoms in a strip.
pub const STRIP: usize = 512;

/// Memory is fetched ahead in stretches of so many lines.
pub const STRETCH: usize = 4;

/// Bottoms that differ only in their last row, which grows by one from each to the next. Their places in
/// one row's shadow are on one page.
#[derive(Clone, Copy)]
pub struct Run {
    /// Where it begins in the strip.
    pub start: u16,
    pub count: u16,
    /// How many of the strip's transfers come just before it.
    pub transfers: u16,
    /// Whether its last row begins at 0, and so with no shadow.
    pub is_fresh: bool,
    /// For each row but the last: where the shadow of its first bottom is.
    pub places: [u32; MOST_ROWS - 1],
    pub first_bottom: [u16; MOST_ROWS],
}

/// The places before those of the shadows. One is always empty. The other carries the last row's
/// shadow from one strip to the next.
pub const EMPTY: usize = 0;
pub const LAST_ROW: usize = 1;

#[derive(Default)]
pub struct Strip {
    pub pivot: u32,
    /// Among the strips of its pivot.
    pub number: usize,
    pub len: usize,
    pub runs: Vec<Run>,
    /// These widen or empty the shadows of the bottom's rows. Each is from one page to one page.
    pub transfers: Vec<Transfer>,
    /// The first line of each stretch that holds a place which it uses, rising.
    pub stretches: Vec<u32>,
    /// These widen the pivot's shadow for the next pivot. They start in this strip, and each ends in one
    /// strip, counting from the first bottom of all.
    pub bequests: Vec<Transfer>,
}

pub fn strips(split: &Split, pivot: u32) -> usize {
    (split.bottoms(pivot) as usize).div_ceil(STRIP)
}

/// Where each row's shadow begins, and last the number of places. A shadow has a place for each choice of
/// the rows below its own.
pub fn shadow_starts(split: &Split, pivot: u32) -> impl Iterator<Item = usize> {
    let sizes = (1..split.bottom.len()).map(move |row| split.ends(row, pivot + 1) as usize);
    itertools::chain([LAST_ROW + 1], sizes).scan(0usize, |end, size| {
        *end = size.saturating_add(*end);
        Some(*end)
    })
}

/// The pages that the shadows of a batch's bottom rows take.
pub fn bottom_pages(split: &Split, pivot: u32) -> usize {
    shadow_starts(split, pivot).last().unwrap_or(0).div_ceil(STRIP)
}

impl Strip {
    pub fn plan(&mut self, split: &Split, pivot: u32, number: usize) {
        let first = number * STRIP;
        self.pivot = pivot;
        self.number = number;
        self.len = STRIP.min(split.bottoms(pivot) as usize - first);
        self.plan_runs(split, first);
        self.list_stretches(split.bottom.len() - 1);
        self.bequests.clear();
        if pivot < split.longest_pivot {
            split.widening(0, pivot + 1).for_each(|transfer| self.add_bequests(transfer, first));
        }
    }

    fn plan_runs(&mut self, split: &Split, first: usize) {
        self.runs.clear();
        self.transfers.clear();
        let last = split.bottom.len() - 1;
        let starts = Vec::from_iter(shadow_starts(split, self.pivot));
        let mut bottom = bottom_with_number(split, first as u64);
        let mut start = 0;
        while start < self.len {
            let longest = |row: usize| {
                split.bottom[row].min(if row == 0 { self.pivot } else { bottom[row - 1] })
            };
            let before = self.transfers.len();
            let is_fresh = bottom[last] == 0;
            if is_fresh {
                // The last row that is not empty has just grown, and those below it begin anew.
                for row in (0..last).rev() {
                    let moved = |x: Transfer| Transfer {
                        from: starts[row] + x.from,
                        to: starts[row] + x.to,
                        ..x
                    };
                    if bottom[row] > 0 {
                        let widening = split.widening(row + 1, bottom[row]).map(moved);
                        self.transfers.extend(widening.flat_map(by_pages));
                        break;
                    }
                    self.transfers.push(Transfer { from: EMPTY, to: starts[row], count: 1 });
                }
            }
            let mut places = [0; _];
            let mut below = 0;
            for row in (0..last).rev() {
                below += split.ends(row + 1, bottom[row + 1]) as usize;
                places[row] = (starts[row] + below) as u32;
            }
            let rest_of_row = (longest(last) + 1 - bottom[last]) as usize;
            let on_pages = places[..last].iter().map(|&place| rest_of_page(place as usize));
            let count = on_pages.fold(rest_of_row.min(self.len - start), usize::min);
            self.runs.push(Run {
                start: start as u16,
                count: count as u16,
                transfers: (self.transfers.len() - before) as u16,
                is_fresh,
                places,
                first_bottom: bottom.map(|length| length as u16),
            });
            start += count;
            if count < rest_of_row {
                bottom[last] += count as u32;
                continue;
            }
            let Some(row) = (0..last).rev().find(|&row| bottom[row] < longest(row)) else { break };
            bottom[row] += 1;
            bottom[row + 1..].fill(0);
        }
    }

    fn list_stretches(&mut self, rows: usize) {
        let stretch_of = |place: usize| place / 2 / STRETCH;
        self.stretches.clear();
        self.stretches.push(0);
        for (row, run) in itertools::iproduct!(0..rows, &self.runs) {
            let first = run.places[row] as usize;
            let own = stretch_of(first)..=stretch_of(first + usize::from(run.count) - 1);
            self.stretches.extend(own.map(|stretch| (stretch * STRETCH) as u32));
        }
        self.stretches.sort_unstable();
        self.stretches.dedup();
    }

    /// Adds the part of `transfer` that starts in this strip, whose first bottom has this number.
    fn add_bequests(&mut self, transfer: Transfer, first: usize) {
        let end = (transfer.from + transfer.count).min(first + self.len);
        let from = transfer.from.max(first);
        let to = transfer.to + from - transfer.from;
        let own = Transfer { from: from - first, to, count: end.saturating_sub(from) };
        self.bequests.extend(by_pages(own));
    }
}

fn rest_of_page(place: usize) -> usize {
    STRIP - place % STRIP
}

/// The parts of a transfer that neither start nor end on two pages.
fn by_pages(mut rest: Transfer) -> impl Iterator<Item = Transfer> {
    std::iter::from_fn(move || {
        let Transfer { from, to, count: left } = rest;
        let count = left.min(rest_of_page(from)).min(rest_of_page(to));
        rest = Transfer { from: from + count, to: to + count, count: left - count };
        (count > 0).then_some(Transfer { from, to, count })
    })
}

/// Bottoms are numbered in lexicographic order.
fn bottom_with_number(split: &Split, mut number: u64) -> [u32; MOST_ROWS] {
    let mut bottom = [0; _];
    for (row, &limit) in split.bottom.iter().enumerate() {
        bottom[row] =
            (1..=limit).take_while(|&length| split.ends(row, length) <= number).count() as u32;
        number -= split.ends(row, bottom[row]);
    }
    bottom
}
