//! The flags that all commands share, and what is made from them.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;

use super::failure::{Done, Failure};
use super::monitor::{Monitor, say};
use super::output::OutputFlags;
use crate::report::{Destination, Saved};
use crate::requests::count;
use crate::store::Store;
use crate::{Error, Solver, TuningError};

fn tune_help() -> String {
    let keys = crate::engines::Key::help(&crate::choice::keys());
    format!("Force a choice of the planner, which never changes a result: {keys}")
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    threads: Option<NonZeroUsize>,
    /// The most memory to use, such as 300MB or 4GiB [default: what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    memory: Option<Memory>,
    /// Keep P-positions in this folder, and read them from it
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Let what does not fit in memory wait in this folder
    #[arg(long, global = true, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// No progress and no summaries
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Under mpirun or srun, work as a single process; for tasks that each have their own files
    #[arg(long, global = true)]
    pub alone: bool,
    #[arg(long, global = true, value_name = "KEY=VALUE", value_delimiter = ',', help = tune_help())]
    tune: Vec<String>,
    #[command(flatten)]
    pub output: OutputFlags,
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    bytes: u64,
    has_unit: bool,
}

fn memory(text: &str) -> Result<Memory, &'static str> {
    let size = text.trim().parse::<ByteSize>().ok().filter(|size| size.0 > 0);
    size.map(|size| Memory { bytes: size.0, has_unit: text.contains(char::is_alphabetic) })
        .ok_or("give a size above zero with its unit, such as 300MB, 1.5GB or 4GiB")
}

impl Common {
    /// What to add to a message about memory. Slurm takes a bare number for megabytes.
    pub fn memory_remark(&self) -> String {
        match self.memory {
            Some(Memory { bytes: bytes @ ..8_000_000, has_unit: false }) => {
                format!("; --memory {bytes} means {bytes} bytes, so for megabytes write {bytes}MB")
            }
            _ => String::new(),
        }
    }
}

pub(super) struct Context {
    pub common: Common,
    pub solver: Solver,
    pub monitor: Arc<Monitor>,
    /// The files that the command reads.
    inputs: Vec<PathBuf>,
}

impl Context {
    /// `solver` has the threads and memory that the process gets unless the flags say otherwise.
    pub fn new(common: Common, inputs: Vec<PathBuf>, mut solver: Solver) -> Result<Self, Failure> {
        for setting in &common.tune {
            match solver.tune(setting) {
                Ok(tuned) => solver = tuned,
                Err(TuningError::UnknownKey(key)) => say(&format!(
                    "warning: --tune {key} does not apply and is ignored; see --help for the keys"
                )),
                Err(error) => return Err(Failure::Usage(format!("--tune: {error}"))),
            }
        }
        if let Some(threads) = common.threads {
            solver = solver.threads(threads);
        }
        if let Some(folder) = &common.store {
            solver = solver.store(folder);
        }
        if let Some(folder) = &common.scratch {
            solver = solver.scratch(folder);
        }
        if let Some(memory) = common.memory {
            solver = solver.memory(memory.bytes);
        }
        let monitor = Monitor::start(
            common.quiet,
            solver.settings().memory,
            common.memory_remark(),
            common.store.is_some(),
        )?;
        let listener = monitor.clone();
        Ok(Self {
            common,
            solver: solver.on_event(move |event| listener.hear(event)),
            monitor,
            inputs,
        })
    }

    /// Where the command's one output goes. It is tried now, before any work.
    pub fn destination(&self) -> Result<Destination, Error> {
        if let Some(output) = &self.common.output.file {
            Store::make_around(&self.solver.job(), output)?;
        }
        Destination::probe(self.common.output.file.as_deref())?.sparing(&self.inputs)
    }

    pub fn saved(&self, saved: Saved) {
        saved.warnings.iter().for_each(|warning| self.monitor.warn(warning));
    }

    /// Whether the table goes to a terminal.
    pub fn on_terminal(&self) -> bool {
        self.common.output.file.is_none() && io::stdout().is_terminal()
    }

    pub fn store(&self) -> Result<&Path, Failure> {
        self.solver
            .settings()
            .store_path()
            .ok_or_else(|| Failure::usage("name the store with --store DIR"))
    }

    /// For a command that prints no table.
    pub fn has_no_output(&self) -> Done {
        self.common.output.is_not_for_a_table("this command writes no table")?;
        let refusal = || Failure::usage("this command writes no table; leave out -o");
        self.common.output.file.is_none().then_some(()).ok_or_else(refusal)
    }

    /// A summary on standard error.
    pub fn note(&self, text: &str) {
        self.monitor.note(text);
    }
}
