//! Going through all lines on all threads, one level after another.

use rayon::prelude::*;

use super::bodies::Bodies;
use super::line::Line;
use crate::Error;
use crate::runtime::{PerThread, Progress};

/// A thread takes lines with about this many bites at a time.
const BITES_AT_A_TIME: u64 = 1 << 18;

/// What the work of a line grows with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Bites,
    /// The same, but a line whose positions are all taller than wide takes next to none.
    BitesIfWide,
    /// Its bites, for each of its positions.
    Positions,
}

/// Roughly the share of a level's bodies that are no taller than `longest`. The height of a random
/// partition follows a Gumbel law, and these bodies are taller for being no wider than that.
fn wide_share(level: usize, longest: u32) -> f64 {
    let scale = 0.78 * (level.max(4) as f64).sqrt();
    (-2.0 * scale * (-f64::from(longest) / scale).exp()).exp()
}

/// Calls `visit` with each line, on the threads of the current pool, and with a level only once all
/// before it are done. Each thread has a working space from `start`, and all are returned.
pub fn each_line<Space: Send>(
    bodies: &Bodies,
    effort: Effort,
    progress: &Progress,
    start: impl Fn() -> Space + Sync,
    visit: impl Fn(&mut Space, &mut Line) -> Result<(), Error> + Sync,
) -> Result<Vec<Space>, Error> {
    let bites = |level: usize| {
        let all = level as u64 + 20;
        let longest = bodies.longest(level);
        match effort {
            Effort::Bites => all,
            Effort::BitesIfWide => 6 + (all as f64 * wide_share(level, longest)) as u64,
            Effort::Positions => all * u64::from(longest.div_ceil(3)),
        }
    };
    let size = |level: usize| bodies.starts[level + 1] - bodies.starts[level];
    progress.count_to((0..bodies.levels()).map(|level| size(level) * bites(level)).sum());
    let spaces = PerThread::new(rayon::current_num_threads());
    for level in 0..bodies.levels() {
        let batch = BITES_AT_A_TIME.div_ceil(bites(level));
        (0..size(level).div_ceil(batch)).into_par_iter().try_for_each(|at| {
            let count = batch.min(size(level) - at * batch);
            spaces.with(
                || (start(), Line::new(bodies)),
                |(space, line)| {
                    line.go_to(level, bodies.starts[level] + at * batch);
                    for left in (0..count).rev() {
                        visit(space, line)?;
                        if left > 0 {
                            line.advance();
                        }
                    }
                    progress.advance(count * bites(level))
                },
            )
        })?;
    }
    Ok(spaces.take_all().map(|(space, _)| space).collect())
}
