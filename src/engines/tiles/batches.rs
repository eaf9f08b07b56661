//! Dealing the tops into batches, and giving each of their shadows a slot.
//!
//! No top of a batch can move to another of it, or to one of a later batch. Tops are dealt in order of
//! their last row, then of the row above, and so on, each to the first batch that may have it and has
//! room. That order has three merits:
//!
//! 1. Nearly all batches are full.
//! 2. A top's shadows are mostly wanted in the very next batch, while they are in a cache.
//! 3. As the pivot grows, the tops that drop out are those of the first batches. So a top keeps its
//!    batch and its lane, and the pivot's shadow can stay where it is.

use super::split::{MOST_ROWS, Split, steps};
use crate::Error;
use crate::runtime::Progress;

/// The tops in a batch.
pub const LANES: usize = 256;

/// Its tops are in the order of their last rows.
pub struct Batch {
    /// One top after another.
    pub lengths: Vec<u16>,
    /// The first row of each again, which is all that counting needs of them.
    pub first_rows: Vec<u16>,
    /// For each row of each top: the slot with its shadow.
    pub slots: Vec<u32>,
    /// Each from one slot to another, before the batch is solved.
    pub copies: Vec<[u32; 2]>,
    /// The lanes whose tops have so few steps that a sink may want them, each with its steps.
    pub wanted: Vec<[u8; 2]>,
}

pub struct Batches {
    pub rows: usize,
    pub all: Vec<Batch>,
    /// How many slots the batches use.
    pub slot_count: usize,
}

impl Batch {
    fn new(rows: usize) -> Self {
        Self {
            lengths: Vec::with_capacity(LANES * rows),
            first_rows: Vec::with_capacity(LANES),
            slots: Vec::with_capacity(LANES * rows),
            copies: Vec::new(),
            wanted: Vec::new(),
        }
    }

    /// The greatest pivot that one of its tops goes with.
    pub fn last_pivot(&self) -> u32 {
        self.lengths.last().map_or(0, |&length| length.into())
    }

    /// The first lane whose top goes with this pivot, or the number of its lanes.
    #[inline]
    pub fn first_lane(&self, rows: usize, pivot: u32) -> usize {
        let mut low = 0;
        let mut high = self.lengths.len() / rows;
        while low < high && u32::from(self.lengths[(low + 1) * rows - 1]) < pivot {
            let middle = low.midpoint(high);
            if u32::from(self.lengths[(middle + 1) * rows - 1]) < pivot {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }
}

// Until a row has its slot, it has the place of its *child*, which is the top that biting its last cell
// leaves, and two marks. A place is a batch's number times `LANES`, plus a lane.
const NO_CHILD: u32 = (1 << 30) - 1;
/// No later top reads the child's shadow.
const READS_LAST: u32 = 1 << 30;
/// No top reads this row's.
const IS_UNREAD: u32 = 1 << 31;

/// Every place is then below [`NO_CHILD`], with room to spare for batches that are not full.
pub const MOST_TOPS: u64 = 1 << 29;

impl Batches {
    pub fn new(split: &Split, most_steps: usize, progress: &Progress) -> Result<Self, Error> {
        let mut batches = Self { rows: split.top.len(), all: Vec::new(), slot_count: 0 };
        macro_rules! with_rows {
            ($($rows:literal)*) => {
                match batches.rows {
                    $($rows => batches.deal::<$rows>(split, most_steps, progress)?,)*
                    _ => unreachable!("a top has from 1 to {MOST_ROWS} rows"),
                }
            };
        }
        with_rows!(1 2 3 4 5 6 7 8 9 10);
        batches.give_slots(progress)?;
        Ok(batches)
    }

    fn deal<const ROWS: usize>(
        &mut self,
        split: &Split,
        most_steps: usize,
        progress: &Progress,
    ) -> Result<(), Error> {
        let mut places = vec![0u32; split.tops(0) as usize];
        // For each batch, one that is no later than the first with room from there on.
        let mut onwards: Vec<usize> = Vec::new();
        let mut top = [split.base; ROWS];
        for number in (0..places.len()).rev() {
            let mut marked = [NO_CHILD; ROWS];
            let mut earliest = 0;
            let mut child = number;
            let mut below_run = ROWS;
            for row in (0..ROWS).rev() {
                let length = top[row];
                if row + 1 < ROWS && top[row + 1] < length {
                    child = number;
                    below_run = row + 1;
                }
                let longest =
                    if row == 0 { split.top[0] } else { split.top[row].min(top[row - 1]) };
                if length > split.base {
                    child += split.starts(row, length) as usize;
                    earliest = earliest.max(places[child] as usize / LANES + 1);
                    // The top that also has one cell more in the row below these reads it later.
                    let has_heir = below_run < ROWS
                        && top[below_run] + 1 == length
                        && length <= split.top[below_run];
                    marked[row] = places[child] | if has_heir { 0 } else { READS_LAST };
                }
                if length == longest {
                    marked[row] |= IS_UNREAD;
                }
            }
            let at = first_with_room(&mut onwards, earliest);
            if at == self.all.len() {
                progress.check()?;
                self.all.push(Batch::new(ROWS));
            }
            let batch = &mut self.all[at];
            let lane = batch.first_rows.len();
            places[number] = (at * LANES + lane) as u32;
            if steps(top) <= most_steps {
                batch.wanted.push([lane as u8, steps(top) as u8]);
            }
            batch.lengths.extend_from_slice(&top.map(|length| length as u16));
            batch.first_rows.push(top[0] as u16);
            batch.slots.extend_from_slice(&marked);
            if lane + 1 == LANES {
                onwards[at] = at + 1;
            }
            if let Some(row) = (0..ROWS).find(|&row| top[row] < split.top[row]) {
                let length = top[row] + 1;
                top[..=row].fill(length);
            }
        }
        Ok(())
    }

    /// The last top that reads a shadow takes over its slot. A slot that has just come free is the next
    /// to be used, since it is still in a cache.
    fn give_slots(&mut self, progress: &Progress) -> Result<(), Error> {
        let rows = self.rows;
        let mut free = Vec::new();
        let mut freed = Vec::new();
        let mut copies = Vec::new();
        for at in 0..self.all.len() {
            progress.check()?;
            let (earlier, [batch, ..]) = self.all.split_at_mut(at) else { break };
            for of_top in batch.slots.chunks_exact_mut(rows) {
                for (row, slot) in of_top.iter_mut().enumerate() {
                    let marked = *slot;
                    let child = (*slot & NO_CHILD) as usize;
                    let inherited = earlier
                        .get(child / LANES)
                        .map(|batch| batch.slots[child % LANES * rows + row]);
                    *slot = match inherited {
                        Some(inherited) if marked & READS_LAST != 0 => inherited,
                        _ => {
                            let own = free.pop().unwrap_or(self.slot_count as u32);
                            self.slot_count = self.slot_count.max(own as usize + 1);
                            copies.extend(inherited.map(|inherited| [inherited, own]));
                            own
                        }
                    };
                    if marked & IS_UNREAD != 0 {
                        freed.push(*slot);
                    }
                }
            }
            batch.copies = copies.clone();
            copies.clear();
            free.append(&mut freed);
        }
        Ok(())
    }
}

#[inline]
fn first_with_room(onwards: &mut Vec<usize>, from: usize) -> usize {
    let mut at = from;
    while at < onwards.len() && onwards[at] != at {
        at = onwards[at];
    }
    if at == onwards.len() {
        onwards.push(at);
    }
    let mut passed = from;
    while passed < at {
        passed = std::mem::replace(&mut onwards[passed], at);
    }
    at
}
