//! A researcher's own sum or search over the P-positions of a board.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Solver;
use crate::engines::{EachBatch, Job, Positions, Question};
use crate::game::{Batch, Board, Rows};
use crate::runtime::PerThread;
use crate::{Error, choice};

/// Folds every P-position of `board` into one value, on all threads and without holding them.
///
/// Each thread makes a value with `start` and calls `add` with its share of the positions, in no
/// fixed order. The values are then joined with `merge`. If `add` breaks, all threads stop soon
/// after, and what they have so far is merged.
///
/// ```
/// use std::ops::ControlFlow;
/// use chomp_sieve::{Solver, fold_p_positions};
///
/// let cells = fold_p_positions(
///     &Solver::new(),
///     "2x3".parse()?,
///     || 0,
///     |sum, rows| ControlFlow::Continue(*sum += rows.cells()),
///     |a, b| a + b,
/// )?;
/// assert_eq!(cells, 1 + 3 + 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fold_p_positions<T: Send>(
    solver: &Solver,
    board: Board,
    start: impl Fn() -> T + Sync,
    add: impl Fn(&mut T, Rows) -> ControlFlow<()> + Sync,
    merge: impl FnMut(T, T) -> T,
) -> Result<T, Error> {
    let job = &Job::new(solver.to_solve()?);
    let stream = choice::ask(job, &Question::new(board, Positions::P))?.into_stream();
    // A value is taken out while it is added to. If `add` uses rayon, its thread can be given
    // another batch meanwhile.
    let values = PerThread::<Vec<T>>::new(job.threads());
    let has_broken = AtomicBool::new(false);
    let sink = EachBatch::new(&stream.frame, |batch: &Batch| {
        let mut value = values.with(Vec::new, Vec::pop).unwrap_or_else(&start);
        let mut columns = Vec::new();
        batch.for_each(|facts| {
            if !has_broken.load(Relaxed) && add(&mut value, facts.rows(&mut columns)).is_break() {
                has_broken.store(true, Relaxed);
            }
        });
        values.with(Vec::new, |values| values.push(value));
        if has_broken.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    });
    match stream.run(job, &[&sink]) {
        Err(Error::Cancelled) if has_broken.load(Relaxed) => {}
        run => {
            run?;
        }
    }
    Ok(values.take_all().flatten().reduce(merge).unwrap_or_else(&start))
}
