//! Carrying out a plan, in this process or with others.

use super::tuning::{COST_TERMS, followed};
use super::{Archive, Plan, critical_path, sweep};
use crate::Error;
use crate::engines::{CRITICAL_PATH, Job, Sink, View, Way};

/// Processes that share a sweep, as the one that leads them sees them.
#[cfg(feature = "mpi")]
pub(crate) trait Crew: Send + Sync {
    /// Solves with all of them what `archive` lacks, and shows it to `sinks`.
    fn sweep(
        &self,
        job: &Job,
        plan: &Plan,
        archive: Option<&dyn Archive>,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error>;
}

/// Solves what `archive` lacks, on as many processes as the plan has.
pub(crate) fn run(
    job: &Job,
    plan: &Plan,
    view: View,
    archive: Option<&dyn Archive>,
    sinks: &[&dyn Sink],
) -> Result<Way, Error> {
    let tuning = &job.settings.tuning;
    let finds_critical_path = tuning.is_yes(CRITICAL_PATH) == Some(true) && archive.is_none();
    let followed = followed(tuning, Some(plan), view).with_yes(CRITICAL_PATH, finds_critical_path);
    job.follows_only(&followed, &format!("this sweep of {}", view.swept));
    if tuning.is_yes(COST_TERMS) == Some(true) {
        job.progress.note(format!("cost terms: {}", plan.cost_terms()));
    }
    let way = Way { head_columns: plan.cut.columns(), ..Way::named(plan.marking.name()) };
    let way = way.with("least_head_lengths", plan.cut.least());
    #[cfg(feature = "mpi")]
    if let Some(crew) = job.settings.crew.as_ref().filter(|_| plan.is_shared()) {
        crew.sweep(job, plan, archive, sinks)?;
        return Ok(way);
    }
    job.leaves_others_idle(&format!("solving {}", view.swept));
    if finds_critical_path {
        report_critical_path(job, plan, sinks)?;
    } else {
        let scratch =
            job.scratch_folder()?.filter(|&folder| !crate::runtime::disk::is_in_memory(folder));
        let folder = scratch.or(archive.and_then(Archive::folder));
        sweep(plan, archive, folder, &job.progress, sinks)?;
    }
    Ok(way)
}

fn report_critical_path(job: &Job, plan: &Plan, sinks: &[&dyn Sink]) -> Result<(), Error> {
    let schedule = critical_path(plan, &job.progress, sinks)?;
    job.progress.note(format!(
        "{} planned for {} threads: {schedule}",
        plan.cut.board(),
        plan.threads
    ));
    Ok(())
}
