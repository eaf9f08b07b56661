//! A command that was started as several ranks: rank 0 runs it, and the others serve that one.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use super::{Cli, Command, Failure, execute, report};
use crate::analysis::deputies::deputy;
use crate::cluster::{Cluster, Launch};

/// Time for rank 0 to fail and for the launcher to end the other ranks.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn run(cli: Cli, launch: Launch) -> ExitCode {
    let cannot = |why: String| {
        let ranks = launch.ranks;
        refuse(Failure::Usage(format!(
            "started as {ranks} ranks, but {why}; start it once, without mpirun or srun, or add \
             --alone if each process has a job and files of its own"
        )))
    };
    use Command::{Census, Check, Openings, Rectangles, Solve, Tables};
    if !matches!(
        cli.command,
        Tables(_) | Openings(_) | Rectangles(_) | Census(_) | Check(_) | Solve(_)
    ) {
        return cannot(
            "only tables, openings, rectangles, census, check and solve share their work".into(),
        );
    }
    let cluster = match Cluster::join(launch) {
        Ok(cluster) => Arc::new(cluster),
        Err(error) => return cannot(error.to_string()),
    };
    let status = if cluster.leads() {
        report(execute(cli, Some(cluster.clone())))
    } else {
        cluster.serve(deputy);
        ExitCode::SUCCESS
    };
    cluster.leave();
    status
}

/// Reports a failure that every rank meets, from rank 0 alone unless the launcher lets the others
/// live on.
pub(super) fn refuse(failure: Failure) -> ExitCode {
    if Launch::detect().is_some_and(|launch| launch.rank > 0) {
        std::thread::sleep(PATIENCE);
    }
    report(Err(failure))
}
