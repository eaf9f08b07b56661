//! Head bites by shadows: each head row has one dense shadow, handed on as that row grows.
//!
//! A head takes row `i`'s shadow from the head that biting the row's last cell leaves, adds its
//! own P-positions, and leaves it for the head whose row `i` is one longer. That bite also
//! shortens the equal rows below, so a head with equal rows has several takers. All heads have the
//! same number of rows, and no columns.

use std::sync::{Arc, Mutex};

use super::HeadBites;
use crate::Error;
use crate::engines::sieve::block::{Blocks, Scratch, bits};
use crate::engines::{Cut, Head};
use crate::game::Ranking;
use crate::kernel::{CacheLine, Cpu};
use crate::runtime::{Control, lock};

/// The complement of a head row's shadow: the tails from which no bite in that row wins. It has no
/// lines when emptying that row wins, which it then does from every tail.
type Spared = Arc<Vec<CacheLine>>;

/// What a row has spared, and the length of that row in the head that takes it.
type Slot = Mutex<Option<(u32, Spared)>>;

pub struct Shadows<'a> {
    cut: &'a Cut,
    ranking: &'a Ranking,
    blocks: &'a Blocks,
    control: &'a Control,
    /// By row, and by the rank of the other head rows.
    slots: Vec<Vec<Slot>>,
}

impl<'a> Shadows<'a> {
    pub fn new(
        cut: &'a Cut,
        ranking: &'a Ranking,
        blocks: &'a Blocks,
        control: &'a Control,
    ) -> Self {
        let depth = cut.board().rows() as usize - blocks.layout.rows();
        let others = ranking.count(depth - 1, cut.board().cols());
        let slots = (0..depth).map(|_| (0..others).map(|_| Slot::default()).collect()).collect();
        Self { cut, ranking, blocks, control, slots }
    }

    /// The slot of `row` for `head` with `raised` rows below that row made one longer.
    fn slot(&self, head: &[u32], row: usize, raised: usize) -> &Slot {
        let mut rank = 0;
        for at in (0..head.len()).filter(|&at| at != row) {
            let length = head[at] + u32::from(at > row && at <= row + raised);
            rank += self.ranking.first_with(head.len() - at - usize::from(at < row), length);
        }
        &self.slots[row][rank as usize]
    }

    /// Widens `spared` by one column, leaving room for some of its growth up to `final_width`.
    #[inline(always)]
    fn widen<C: Cpu>(&self, cpu: C, spared: &mut Spared, width: u32, final_width: u32) {
        if spared.is_empty() {
            return;
        }
        let rows = self.blocks.layout.rows();
        let tier = self.blocks.layout.tier(rows);
        let len = tier.lines(width + 1);
        if spared.capacity() < len || Arc::get_mut(spared).is_none() {
            let mut roomier = Vec::with_capacity((len + len / 4).min(tier.lines(final_width)));
            roomier.extend_from_slice(spared);
            *spared = Arc::new(roomier);
        }
        let lines = Arc::make_mut(spared);
        lines.resize(len, CacheLine::default());
        self.blocks.widen(cpu, rows, width, lines);
    }
}

impl HeadBites for Shadows<'_> {
    type Held = Vec<Spared>;

    fn open<C: Cpu>(
        &self,
        cpu: C,
        head: Head,
        by_row: &mut Vec<Spared>,
        scratch: &mut Scratch,
    ) -> Result<bool, Error> {
        self.reopen(head, by_row)?;
        if by_row.iter().any(|spared| spared.is_empty()) {
            return Ok(false);
        }
        let open = scratch.open.lines(by_row[0].len());
        cpu.enter(
            #[inline(always)]
            || {
                // The first two are read together, and with one head row that is the same one
                // twice.
                let first = &by_row[0];
                let second = &by_row[by_row.len().min(2) - 1];
                for (line, (a, b)) in open.iter_mut().zip(first.iter().zip(second.iter())) {
                    *line = cpu.store(cpu.and(cpu.load(a), cpu.load(b)));
                }
                for of_row in by_row.iter().skip(2) {
                    for (line, spared) in open.iter_mut().zip(of_row.iter()) {
                        *line = cpu.store(cpu.and(cpu.load(line), cpu.load(spared)));
                    }
                }
            },
        );
        Ok(true)
    }

    fn reopen(
        &self,
        Head { rows: head, .. }: Head,
        by_row: &mut Vec<Spared>,
    ) -> Result<bool, Error> {
        for (row, &length) in head.iter().enumerate() {
            by_row.push(if length == 0 {
                Arc::new(vec![CacheLine([1, 0, 0, 0, 0, 0, 0, 0])])
            } else {
                let slot = self.slot(head, row, 0);
                self.control.wait_for(|| lock(slot).take_if(|(due, _)| *due == length))?.1
            });
        }
        Ok(true)
    }

    fn close<C: Cpu>(
        &self,
        cpu: C,
        Head { rows: head, .. }: Head,
        by_row: &mut Vec<Spared>,
        found: &[u32],
    ) -> Result<(), Error> {
        cpu.enter(
            #[inline(always)]
            || {
                for (row, mut spared) in by_row.drain(..).enumerate() {
                    let length = head[row];
                    let longest = if row == 0 { self.cut.board().cols() } else { head[row - 1] };
                    if length == longest {
                        continue;
                    }
                    if length == 0 && !found.is_empty() {
                        spared = Spared::default();
                    } else if !found.is_empty() {
                        let lines = Arc::make_mut(&mut spared).as_mut_slice();
                        found.iter().for_each(|&bit| bits::clear(lines, bit));
                    }
                    let equal = head[row + 1..].iter().take_while(|&&x| x == length).count();
                    for raised in 0..equal {
                        *lock(self.slot(head, row, raised)) = Some((length + 1, spared.clone()));
                    }
                    if row + equal + 1 == head.len() {
                        let final_width = if equal == 0 { longest } else { length + 1 };
                        self.widen(cpu, &mut spared, length, final_width);
                    }
                    *lock(self.slot(head, row, equal)) = Some((length + 1, spared));
                }
            },
        );
        Ok(())
    }
}
