//! A value for every position, from the values of all that it can move to.
//!
//! The values of a line stand side by side. A bite in the body keeps the first row, so each child
//! is found once and then serves the whole line.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::bodies::Bodies;
use super::levels::{Effort, each_line};
use crate::Error;
use crate::engines::grundy::Value;
use crate::runtime::Progress;

/// How a position's value follows from those of its moves. The poison cannot be taken.
pub trait Rule: Send {
    /// For values below `bound`.
    fn new(bound: usize) -> Self;

    fn start_line(&mut self);

    /// Adds a move that all further positions of the line have.
    fn add_for_line(&mut self, value: Value);

    /// The value of the next position, which also has these moves.
    fn next(&mut self, moves: impl Iterator<Item = Value>) -> Value;
}

/// The least value that no move has.
pub struct Grundy {
    for_line: Vec<u8>,
    seen: Vec<u8>,
    /// From here on `for_line` is all 0.
    end: usize,
}

impl Rule for Grundy {
    fn new(bound: usize) -> Self {
        Self { for_line: vec![0; bound + 1], seen: vec![0; bound + 1], end: 0 }
    }

    fn start_line(&mut self) {
        self.for_line[..std::mem::take(&mut self.end)].fill(0);
    }

    #[inline]
    fn add_for_line(&mut self, value: Value) {
        self.for_line[usize::from(value)] = 1;
        self.end = self.end.max(usize::from(value) + 1);
    }

    #[inline]
    fn next(&mut self, moves: impl Iterator<Item = Value>) -> Value {
        self.seen.copy_from_slice(&self.for_line);
        let seen = &mut self.seen[..];
        moves.for_each(|value| seen[usize::from(value)] = 1);
        memchr::memchr(0, seen).expect("a value is below the bound") as Value
    }
}

/// One more than the least even value of a move, which leaves a P-position, or else than the
/// greatest value.
pub struct Remoteness {
    best: Option<Value>,
}

/// Higher for the move that its maker prefers.
#[inline]
fn appeal(value: Value) -> Value {
    (value >> 1) ^ (value & 1).wrapping_sub(1)
}

impl Rule for Remoteness {
    fn new(_: usize) -> Self {
        Self { best: None }
    }

    fn start_line(&mut self) {
        self.best = None;
    }

    #[inline]
    fn add_for_line(&mut self, value: Value) {
        self.best = self.best.max(Some(appeal(value)));
    }

    #[inline]
    fn next(&mut self, moves: impl Iterator<Item = Value>) -> Value {
        match moves.map(appeal).max().max(self.best) {
            None => 0,
            Some(best @ ..0x8000) => 2 * best + 2,
            Some(best) => 2 * !best + 1,
        }
    }
}

#[derive(Debug)]
pub struct Values {
    /// `[top row][cells below it]`: where the lines of such bodies would start, if all before them
    /// were as long as they are. It may have wrapped.
    origins: Vec<u64>,
    width: usize,
    values: Vec<AtomicU16>,
}

impl Values {
    /// Where a position with no first row would be on the line of this body.
    #[inline(always)]
    fn origin(&self, bodies: &Bodies, number: u64, level: usize, top: u32) -> u64 {
        let length = bodies.longest(level) + 1 - top.max(1);
        self.origins[top as usize * self.width + level - top as usize]
            .wrapping_add(number * u64::from(length))
    }

    #[inline(always)]
    fn slot(&self, origin: u64, first_row: u32) -> &AtomicU16 {
        &self.values[origin.wrapping_add(first_row.into()) as usize]
    }

    #[inline]
    pub fn get(
        &self,
        bodies: &Bodies,
        number: u64,
        level: usize,
        top: u32,
        first_row: u32,
    ) -> Value {
        self.slot(self.origin(bodies, number, level, top), first_row).load(Relaxed)
    }

    fn blank(bodies: &Bodies) -> Self {
        let (limit, width) = bodies.top_row();
        let mut origins = vec![0; (limit as usize + 1) * width];
        let mut count = 0u64;
        for level in 0..bodies.levels() {
            for (top, before, through) in bodies.tops(level) {
                let length = bodies.first_rows(level, top).count() as u64;
                let skipped = (bodies.starts[level] + before) * length + u64::from(top.max(1));
                origins[top as usize * width + level - top as usize] = count.wrapping_sub(skipped);
                count += (through - before) * length;
            }
        }
        Self { origins, width, values: bytemuck::zeroed_vec(count as usize) }
    }

    /// No position may have more than `cells` cells, which must fit in a [`Value`].
    pub fn solve<R: Rule>(
        bodies: &Bodies,
        cells: usize,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let all = Self::blank(bodies);
        each_line(
            bodies,
            Effort::Positions,
            progress,
            || (R::new(cells), Vec::new()),
            |space, line| {
                let top = line.top();
                space.0.start_line();
                space.1.clear();
                line.children(
                    space,
                    |(_, origins), child| {
                        let top = if child.row == 0 { child.kept } else { top };
                        origins.push(all.origin(bodies, child.number, child.level, top));
                    },
                    |(rule, _), child| {
                        // The same bite in the first row leaves the start of that child's line.
                        if let kept @ 1.. = child.kept {
                            rule.add_for_line(all.get(
                                bodies,
                                child.number,
                                child.level,
                                kept,
                                kept,
                            ));
                        }
                        true
                    },
                );
                let own = all.origin(bodies, line.number, line.level, top);
                let (rule, origins) = space;
                for first_row in line.first_rows() {
                    let value =
                        rule.next(origins.iter().map(|&x| all.slot(x, first_row).load(Relaxed)));
                    all.slot(own, first_row).store(value, Relaxed);
                    rule.add_for_line(value);
                    progress.check()?;
                }
                Ok(())
            },
        )?;
        Ok(all)
    }
}
