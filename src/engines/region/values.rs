//! A value for every position, from the values of all that it can move to.
//!
//! The values of a line stand side by side. A bite in the body keeps the first row, so each child
//! is found once and then serves the whole line.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::bodies::Bodies;
use super::levels::{Effort, each_line};
use super::line::{Child, Line};
use super::outcomes::FirstRows;
use crate::Error;
use crate::engines::grundy::Value;
use crate::runtime::Progress;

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

    /// Finds the moves that the positions of a line have in common. `origins` gets those of the lines that a
    /// bite in the body leads to, and `visit` the value that each bite in the first row leaves, if it also
    /// cuts the body.
    #[inline(always)]
    fn find_moves(
        &self,
        bodies: &Bodies,
        line: &mut Line,
        origins: &mut Vec<u64>,
        visit: impl FnMut(Value),
    ) {
        let top = line.top();
        origins.clear();
        line.children(
            &mut (origins, visit),
            |(origins, _), child| origins.push(self.origin_of(bodies, child, top)),
            |(_, visit), child| {
                // The same bite in the first row leaves the start of that child's line.
                if let kept @ 1.. = child.kept {
                    visit(self.get(bodies, child.number, child.level, kept, kept));
                }
                true
            },
        );
    }

    /// For the child of a body with this top row.
    #[inline(always)]
    fn origin_of(&self, bodies: &Bodies, child: Child, top: u32) -> u64 {
        self.origin(
            bodies,
            child.number,
            child.level,
            if child.row == 0 { child.kept } else { top },
        )
    }

    /// The least value that no move has. No position may have more than `cells` cells, which must fit in
    /// a [`Value`].
    pub fn grundy(bodies: &Bodies, cells: usize, progress: &Progress) -> Result<Self, Error> {
        let all = Self::blank(bodies);
        let start = || (Vec::new(), vec![0; cells + 1], vec![0; cells + 1]);
        each_line(
            bodies,
            Effort::Positions,
            progress,
            start,
            |(origins, for_line, seen), line| {
                // No value is as high as the number of cells.
                let bound = line.level + *line.first_rows().end() as usize + 1;
                let for_line = &mut for_line[..bound];
                let seen = &mut seen[..bound];
                for_line.fill(0);
                all.find_moves(bodies, line, origins, |value| for_line[usize::from(value)] = 1);
                let own = all.origin(bodies, line.number, line.level, line.top());
                for first_row in line.first_rows() {
                    seen.copy_from_slice(for_line);
                    for &origin in &*origins {
                        seen[usize::from(all.slot(origin, first_row).load(Relaxed))] = 1;
                    }
                    let value = memchr::memchr(0, seen).expect("a value is below the bound");
                    all.slot(own, first_row).store(value as Value, Relaxed);
                    for_line[value] = 1;
                    progress.check()?;
                }
                Ok(())
            },
        )?;
        Ok(all)
    }

    /// One more than the least value of a winning move, or else than the greatest of any move. So only the
    /// one P-position of a line has to look at all its moves.
    pub fn remoteness(
        bodies: &Bodies,
        outcomes: &FirstRows,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let all = Self::blank(bodies);
        let start = <(Vec<u64>, Vec<Value>)>::default;
        each_line(bodies, Effort::Bites, progress, start, |(origins, quickest), line| {
            let top = line.top();
            let (shortest, longest) = line.first_rows().into_inner();
            // The least value that a win leaves: for each first row, and for all from here on.
            quickest.clear();
            quickest.resize((longest + 1 - shortest) as usize, Value::MAX);
            let mut for_line = Value::MAX;
            line.children(
                &mut (&mut quickest[..], &mut for_line),
                |(quickest, _), child| {
                    let first_row = outcomes.get(child.number);
                    if let Some(least) = quickest.get_mut(first_row.wrapping_sub(shortest) as usize)
                    {
                        let left = all.slot(all.origin_of(bodies, child, top), first_row);
                        *least = left.load(Relaxed).min(*least);
                    }
                },
                |(_, least), Child { kept, number, level, .. }| {
                    if kept > 0 && outcomes.get(number) == kept {
                        **least = all.get(bodies, number, level, kept, kept).min(**least);
                    }
                    true
                },
            );
            let own = all.origin(bodies, line.number, line.level, top);
            let p_position = outcomes.get(line.number);
            for (first_row, &least) in (shortest..).zip(&*quickest) {
                let value = if first_row == p_position {
                    let mut slowest = None;
                    all.find_moves(bodies, line, origins, |value| {
                        slowest = slowest.max(Some(value))
                    });
                    let in_body = origins.iter().map(|&origin| all.slot(origin, first_row));
                    let slots =
                        in_body.chain((shortest..first_row).map(|kept| all.slot(own, kept)));
                    let slowest = slots.map(|slot| slot.load(Relaxed)).max().max(slowest);
                    let value = slowest.map_or(0, |slowest| slowest + 1);
                    for_line = value;
                    value
                } else {
                    least.min(for_line) + 1
                };
                all.slot(own, first_row).store(value, Relaxed);
            }
            progress.check()
        })?;
        Ok(all)
    }
}
