//! A command that was started as several processes: the leader runs it, and the others serve that
//! one.

use std::time::Duration;

use super::monitor::say;
use super::{Cli, Command, Failure, execute, report};
use crate::Solver;
use crate::runtime::Launch;

#[cfg(feature = "mpi")]
use crate::cluster::Cluster;

/// Time for the leader to fail and for the launcher to end the other processes.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn run(cli: Cli, launch: Launch) -> u8 {
    use Command::{Census, Check, Openings, Rectangles, Solve, Tables};
    if cli.common.alone {
        let solver = Solver::new();
        let share = solver.settings().memory / launch.on_this_machine as u64;
        return report(execute(cli, solver.memory(share)));
    }
    let shares_its_work = matches!(
        cli.command,
        Tables(_) | Openings { .. } | Rectangles { .. } | Census(_) | Check { .. } | Solve(_)
    );
    let why = match shares_its_work.then(|| join(launch)) {
        #[cfg(feature = "mpi")]
        Some(Ok(cluster)) => return take_part(cli, cluster),
        Some(Err(why)) => why,
        None => {
            "only tables, openings, rectangles, census, check and solve share their work".into()
        }
    };
    let started = launch
        .processes
        .map_or(format!("rank {} of an MPI job", launch.process), |all| format!("{all} ranks"));
    let advice = "start it once, without mpirun or srun, or add --alone if each process has a job and files of its own";
    if launch.is_surely_one_of_several() {
        return refuse(Failure::Usage(format!("started as {started}, but {why}; {advice}")));
    }
    say(&format!("warning: started as {started}, but {why}, so it works by itself; {advice}"));
    report(execute(cli, Solver::new()))
}

#[cfg(not(feature = "mpi"))]
fn join(_: Launch) -> Result<std::convert::Infallible, String> {
    Err("this chomp was built without MPI (`--features mpi` adds it)".into())
}

#[cfg(feature = "mpi")]
fn join(launch: Launch) -> Result<Cluster, String> {
    Cluster::join(launch, crate::tables::divisible::statistics()).map_err(|error| error.to_string())
}

#[cfg(feature = "mpi")]
fn take_part(cli: Cli, cluster: Cluster) -> u8 {
    let cluster = std::sync::Arc::new(cluster);
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        super::ending::exit(101, false)
    }));
    let status = if cluster.leads() {
        let solver = Solver::new().threads(cluster.share.threads).memory(cluster.share.memory);
        report(execute(cli, solver.leading(cluster.clone())))
    } else {
        super::allocator::PROCESS_NAME.get_or_init(|| format!("{}: ", cluster.name()));
        outlive_signals();
        cluster.serve();
        0
    };
    cluster.leave();
    status
}

/// Ends on a signal, but only after the leader has had time to remove its partial files and say how
/// to go on. All processes are killed as soon as one has ended.
#[cfg(feature = "mpi")]
fn outlive_signals() {
    use super::ending::{Signals, die_of};
    use super::monitor::TICK;
    // Without a thread to catch them, signals simply end this process at once.
    let _unless_refused = std::thread::Builder::new().stack_size(1 << 18).spawn(|| {
        let Ok(signals) = Signals::catch() else { return };
        loop {
            std::thread::sleep(TICK);
            if let Some(signal) = signals.caught() {
                std::thread::sleep(10 * TICK);
                die_of(signal);
            }
        }
    });
}

fn is_follower() -> bool {
    Launch::detect().is_some_and(|launch| launch.process > 0)
}

/// Reports a failure that every process meets, from the leader alone unless the launcher lets the
/// others live on.
pub(super) fn refuse(failure: Failure) -> u8 {
    if is_follower() {
        std::thread::sleep(PATIENCE);
    }
    report(Err(failure))
}

/// Prints the help or the version, from the leader alone.
pub(super) fn show(text: &clap::Error) -> u8 {
    if is_follower() { 0 } else { text.exit() }
}
