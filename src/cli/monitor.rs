//! The thread that shows progress, answers signals, and holds the run to its memory.

use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytesize::ByteSize;

use super::display::Display;
use super::ending::{self, Signals};
use crate::Event;
use crate::runtime::lock;
use crate::runtime::machine::resident_memory;

pub(super) const TICK: Duration = Duration::from_millis(50);

/// More than the program by itself holds before it does anything.
const BYTES_AT_START: u64 = 9_000_000;

pub(super) struct Monitor {
    quiet: bool,
    display: Mutex<Display>,
    signals: Signals,
    memory_limit: AtomicU64,
    /// What the process held beyond the program itself when it began, as an interpreter does.
    host_bytes: u64,
    memory_remark: String,
    has_store: bool,
    may_draw: AtomicBool,
}

/// Prints a line on standard error, which may be closed.
pub(super) fn say(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

/// The end of the message of a run that is cut short.
fn outlook(display: &Display) -> String {
    display.how_to_go_on().map(|how| format!("; {how}")).unwrap_or_default()
}

impl Monitor {
    pub fn start(
        quiet: bool,
        memory: u64,
        memory_remark: String,
        has_store: bool,
    ) -> io::Result<Arc<Self>> {
        let monitor = Arc::new(Self {
            quiet,
            display: Mutex::default(),
            signals: Signals::catch()?,
            memory_limit: memory.into(),
            host_bytes: resident_memory().unwrap_or(0).saturating_sub(BYTES_AT_START),
            memory_remark,
            has_store,
            may_draw: true.into(),
        });
        let shared = monitor.clone();
        let watch = move || loop {
            std::thread::sleep(TICK);
            shared.tick();
        };
        std::thread::Builder::new().stack_size(1 << 18).spawn(watch).map_err(|error| {
            io::Error::other(format!(
                "cannot start a thread: {error}; allow more memory or processes"
            ))
        })?;
        Ok(monitor)
    }

    fn tick(&self) {
        self.answer_signal();
        let resident = resident_memory();
        let limit = self.memory_limit.load(Relaxed);
        let display = &mut lock(&self.display);
        if resident.is_some_and(|resident| resident.saturating_sub(self.host_bytes) > limit) {
            display.clear();
            let limit = ByteSize(limit).display().si();
            let remark = &self.memory_remark;
            let go_on = if self.has_store { outlook(display) } else { String::new() };
            say(&format!(
                "error: out of memory: the run needs more than {limit}; raise --memory{remark}{go_on}"
            ));
            ending::exit(3, true);
        } else if !self.quiet {
            display.show(resident, self.may_draw.load(Relaxed)).iter().for_each(|line| say(line));
        }
    }

    fn answer_signal(&self) {
        if let Some(signal) = self.signals.caught() {
            // The lock is kept, so that nothing more is drawn or said.
            let display = &mut lock(&self.display);
            display.clear();
            say(&format!("interrupted{}", outlook(display)));
            ending::die_of(signal);
        }
    }

    pub fn hear(&self, event: Event) {
        match event {
            Event::Planned(stage) => lock(&self.display).plan(stage),
            Event::Status(status) => lock(&self.display).update(status),
            Event::Note(text) => self.note(text),
            Event::Warning(text) => self.warn(text),
            Event::Ended => std::mem::take(&mut *lock(&self.display)).clear(),
        }
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            self.say(text);
        }
    }

    pub fn warn(&self, text: &str) {
        self.say(&format!("warning: {text}"));
    }

    fn say(&self, text: &str) {
        let display = &mut lock(&self.display);
        display.clear();
        say(text);
    }

    /// Draws no more bars, because a table is being printed where they would be.
    pub fn leave_the_terminal(&self) {
        self.may_draw.store(false, Relaxed);
        lock(&self.display).clear();
    }

    pub fn lift_memory_limit(&self) {
        self.memory_limit.store(u64::MAX, Relaxed);
    }

    /// For the end of the command. Its memory is then no cause for a second message, but a signal
    /// since the last tick still has to end the shell's loop.
    pub fn end(&self) {
        self.lift_memory_limit();
        self.answer_signal();
    }
}
