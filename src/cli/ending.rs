//! Ending the process early: on a signal, or at once with a status.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use signal_hook::{consts, flag, low_level};

use super::system::is_ignored;
use crate::report::remove_partial_files;

/// Where the number of a signal that asks the process to end appears.
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// Takes over those signals, unless they are being ignored.
    pub fn catch() -> io::Result<Self> {
        #[cfg(unix)]
        let signals = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
        #[cfg(windows)]
        let signals = [consts::SIGINT, consts::SIGTERM, consts::SIGBREAK];
        let caught = Arc::new(AtomicUsize::new(0));
        for signal in signals.into_iter().filter(|&signal| !is_ignored(signal)) {
            flag::register_usize(signal, caught.clone(), signal as usize)?;
        }
        // With a handler, a write past `ulimit -f` fails like one to a full disk.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(Self(caught))
    }

    pub fn caught(&self) -> Option<i32> {
        Some(self.0.load(Relaxed) as i32).filter(|&signal| signal != 0)
    }
}

/// A shell stops its loop only if the command died of the signal, and not if it merely exited.
pub(super) fn die_of(signal: i32) -> ! {
    remove_partial_files(true);
    #[cfg(feature = "mpi")]
    crate::cluster::abort(128 + signal);
    // On Windows this would end the process with status 3, which means something else.
    #[cfg(unix)]
    low_level::emulate_default_handler(signal).ok();
    low_level::exit(128 + signal)
}

/// Runs no destructors. `may_wait` is false on a thread that may itself be renaming files.
pub(super) fn exit(status: i32, may_wait: bool) -> ! {
    remove_partial_files(may_wait);
    #[cfg(feature = "mpi")]
    crate::cluster::abort(status);
    low_level::exit(status)
}
