//! Doing tasks on all threads, and taking their results in order on this one.

use itertools::Itertools;
use rayon::prelude::*;

use super::thread_pool;
use crate::Error;

/// So many results for each thread are made while as many are taken.
const TASKS_PER_THREAD: usize = 8;

/// The first error in the order of the tasks ends it, after all results before that have been taken.
pub(crate) fn in_order<Task: Send, Made: Send>(
    threads: usize,
    mut tasks: impl Iterator<Item = Result<Task, Error>>,
    make: impl Fn(Task) -> Result<Made, Error> + Sync,
    mut take: impl FnMut(Made) -> Result<(), Error>,
) -> Result<(), Error> {
    if threads == 1 {
        return tasks.try_for_each(|task| take(make(task?)?));
    }
    let pool = thread_pool(threads)?;
    let mut next_round = || tasks.by_ref().take(TASKS_PER_THREAD * threads).collect_vec();
    let mut round = next_round();
    let mut made = Vec::new();
    while !round.is_empty() || !made.is_empty() {
        let ready: Vec<Result<Made, Error>> = std::mem::take(&mut made);
        round = pool.in_place_scope(|scope| {
            scope.spawn(|_| made = round.into_par_iter().map(|task| make(task?)).collect());
            ready.into_iter().try_for_each(|result| take(result?)).map(|()| next_round())
        })?;
    }
    Ok(())
}
