//! The first row that makes each body a P-position.
//!
//! A bite in the body keeps the first row, so a first row is ruled out if some child has it as its
//! own. The least that is left is P, unless a bite in the first row that cuts into the body wins.
//! Such a bite wins for the whole line, which then has no P-position.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::bodies::Bodies;
use super::levels::{Effort, each_line};
use super::line::Line;
use crate::Error;
use crate::game::Bite;
use crate::runtime::Progress;

/// By the number of the body. It is 0 if no first row in the region makes a P-position.
#[derive(Debug)]
pub enum FirstRows {
    Short(Vec<AtomicU8>),
    Long(Vec<AtomicU32>),
}

struct Space {
    /// By first row: the last line for which it was ruled out, counted from 1.
    ruled_out: Vec<u64>,
    columns: Vec<u32>,
}

impl FirstRows {
    pub fn bytes_each(longest: u32) -> f64 {
        if longest <= u8::MAX.into() { 1.0 } else { 4.0 }
    }

    /// A region that is its own transpose can be `mirrored`: only positions that are no taller than
    /// wide are solved. Each passes its outcome to its transpose, which is in a later level.
    pub fn solve(bodies: &Bodies, mirrored: bool, progress: &Progress) -> Result<Self, Error> {
        let lines = bodies.starts[bodies.levels()] as usize;
        let first_rows = match u8::try_from(bodies.longest(0)) {
            Ok(_) => Self::Short(bytemuck::zeroed_vec(lines)),
            Err(_) => Self::Long(bytemuck::zeroed_vec(lines)),
        };
        // Each bite rules out one first row, from the body's width or height on.
        let start = || Space { ruled_out: vec![0; 2 * bodies.levels() + 256], columns: Vec::new() };
        let effort = if mirrored { Effort::BitesIfWide } else { Effort::Bites };
        each_line(bodies, effort, progress, start, |space, line| {
            let height = line.body().len() as u32 + 1;
            let (shortest, longest) = line.first_rows().into_inner();
            // Only a hook can be P and as wide as it is tall.
            let least_width = height + u32::from(line.top() > 1);
            let shortest = if mirrored { shortest.max(least_width) } else { shortest };
            if shortest <= longest
                && first_rows.get(line.number) == 0
                && let Some(found) = first_rows.find(line, shortest, longest, &mut space.ruled_out)
            {
                first_rows.set(line.number, found);
                if mirrored && found > height {
                    let image = line.position(found).transposed(&mut space.columns);
                    first_rows.set(bodies.number(&image[1..]).0, height);
                }
            }
            Ok(())
        })?;
        Ok(first_rows)
    }

    fn find(
        &self,
        line: &mut Line,
        shortest: u32,
        longest: u32,
        ruled_out: &mut [u64],
    ) -> Option<u32> {
        match self {
            Self::Short(all) => {
                let all = &all[..];
                least_free(
                    |x| all[x as usize].load(Relaxed).into(),
                    line,
                    shortest,
                    longest,
                    &mut ruled_out[..256],
                )
            }
            Self::Long(all) => {
                let all = &all[..];
                least_free(|x| all[x as usize].load(Relaxed), line, shortest, longest, ruled_out)
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, number: u64) -> u32 {
        match self {
            Self::Short(all) => all[number as usize].load(Relaxed).into(),
            Self::Long(all) => all[number as usize].load(Relaxed),
        }
    }

    #[inline]
    fn set(&self, number: u64, first_row: u32) {
        match self {
            Self::Short(all) => all[number as usize].store(first_row as u8, Relaxed),
            Self::Long(all) => all[number as usize].store(first_row, Relaxed),
        }
    }

    /// Calls `visit` with each bite that wins somewhere on the line, and with the least and the
    /// greatest first row for which it does. Those may lie beyond the line.
    pub fn winning_bites(&self, line: &mut Line, mut visit: impl FnMut(Bite, u32, u32)) {
        line.children(
            &mut visit,
            |visit, child| {
                let bite = Bite { row: child.row as u32 + 2, col: child.kept + 1 };
                let first_row = self.get(child.number);
                visit(bite, first_row, first_row);
            },
            |visit, top| {
                if top.kept > 0 && self.get(top.number) == top.kept {
                    visit(Bite { row: 1, col: top.kept + 1 }, 0, u32::MAX);
                }
                true
            },
        );
        if let own @ 1.. = self.get(line.number) {
            visit(Bite { row: 1, col: own + 1 }, own + 1, u32::MAX);
        }
    }
}

/// The first row from `shortest` to `longest` that makes a P-position on `line`, given those of its
/// children. It stops as soon as all are ruled out.
#[inline(always)]
fn least_free(
    first_row: impl Fn(u64) -> u32,
    line: &mut Line,
    shortest: u32,
    longest: u32,
    ruled_out: &mut [u64],
) -> Option<u32> {
    // Most lines are short, and a word then holds a bit for each first row that is still free.
    if longest - shortest < 63 {
        let mut free = (2u64 << (longest - shortest)) - 1;
        line.children(
            &mut free,
            |free, child| *free &= !(1 << first_row(child.number).wrapping_sub(shortest).min(63)),
            |free, top| {
                if top.kept > 0 && first_row(top.number) == top.kept {
                    *free = 0;
                }
                *free != 0
            },
        );
        return (free != 0).then(|| shortest + free.trailing_zeros());
    }
    let stamp = line.number + 1;
    let mut state = (ruled_out, shortest);
    line.children(
        &mut state,
        |(ruled_out, _), child| ruled_out[first_row(child.number) as usize] = stamp,
        |(ruled_out, least), top| {
            if top.kept > 0 && first_row(top.number) == top.kept {
                *least = u32::MAX;
            }
            while *least <= longest && ruled_out[*least as usize] == stamp {
                *least += 1;
            }
            *least <= longest
        },
    );
    Some(state.1).filter(|&least| least <= longest)
}
