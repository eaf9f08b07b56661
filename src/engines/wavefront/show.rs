//! Showing sinks the P-positions of a region.

use itertools::Itertools;

use super::Task;
use super::sweep::Sweeper;
use super::watch::{Audience, Watch};
use crate::Error;
use crate::engines::{FewRows, Frame, Sink};
use crate::runtime::Progress;

/// `limits` are those of the frame's region, as it is swept.
pub fn show(
    sweeper: Sweeper,
    limits: &[u32],
    frame: &Frame,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    let task = &Task::outcomes(limits);
    let (counting, taking): (Vec<_>, Vec<_>) =
        sinks.iter().partition(|&&sink| frame.gives_counts_to(sink));
    let show = &|positions: &[FewRows]| frame.show_all(positions, limits.len(), &taking);
    let audience = Audience { watch: watch(task, &taking), show, counts: !counting.is_empty() };
    let all = sweeper.solve(task, &audience)?;
    if audience.counts {
        let by_shape = by_shape(sweeper, limits, all)?;
        counting.iter().for_each(|sink| sink.take_counts(&by_shape));
    }
    Ok(())
}

fn watch(task: &Task, sinks: &[&dyn Sink]) -> Watch {
    let most_steps = |sink: &&dyn Sink| match sink.bitten_from() {
        Some(_) => 2,
        None => sink.interest().most_steps(),
    };
    let most_steps = sinks.iter().map(most_steps).max().unwrap_or(0);
    if most_steps > task.limits.len() {
        return Watch::ALL;
    }
    // A bite in the first row leaves the same line as a bite in the second, or no other line.
    let lines = Watch::lines(task, |visit| {
        for [_, line @ ..] in sinks.iter().filter_map(|sink| sink.bitten_from()).flatten() {
            visit(line);
            for (row, kept) in
                (0..line.len()).flat_map(|row| (0..line[row]).map(move |kept| (row, kept)))
            {
                let mut left = *line;
                left[row..].iter_mut().for_each(|length| *length = kept.min(*length));
                visit(&left);
            }
        }
    });
    lines.and_few_steps(most_steps)
}

/// The counts by number of rows and by p, from those of `all` by p. The boards with fewer rows are solved
/// again, which takes a small share of the time.
fn by_shape(sweeper: Sweeper, limits: &[u32], all: Vec<u64>) -> Result<Vec<u64>, Error> {
    let progress: &Progress = &sweeper.progress.uncounted();
    let sweeper = Sweeper { progress, finds_critical_path: false, ..sweeper };
    let audience = Audience { watch: Watch::default(), show: &|_| Ok(()), counts: true };
    let mut at_most = vec![vec![0; all.len()]];
    for rows in 1..limits.len() {
        at_most.push(sweeper.solve(&Task::outcomes(&limits[..rows]), &audience)?);
    }
    at_most.push(all);
    let exactly = |(fewer, more): (Vec<u64>, Vec<u64>)| {
        (1..=limits[0] as usize).map(move |p| more[p] - fewer[p])
    };
    Ok(at_most.into_iter().tuple_windows().flat_map(exactly).collect())
}
