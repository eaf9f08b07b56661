//! Running a job on a thread of its own, while Python's thread shows progress and hears Ctrl-C.

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bytesize::ByteSize;
use chomp_sieve::report::read_tables;
use chomp_sieve::{Cancel, Error, Event, Solver};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError};
use pyo3::prelude::*;

use crate::arguments::{Keywords, bad};

const TICK: Duration = Duration::from_millis(50);
const MOST_THREADS: usize = 4096;

pub fn exception(error: Error) -> PyErr {
    let cause = error.to_string();
    match error {
        Error::Request(_) | Error::Claim(_) | Error::Sequence(_) => bad(cause),
        Error::WouldReplace(_) => {
            bad(cause + "; name another folder with out=, or replace it with force=True")
        }
        Error::TooLarge { .. } | Error::TooManyCells(_) | Error::PastLimit(_) => {
            PyMemoryError::new_err(cause)
        }
        Error::Io(error) if error.kind() == ErrorKind::OutOfMemory => PyMemoryError::new_err(cause),
        Error::Io(error) => error.into(),
        _ => PyOSError::new_err(cause),
    }
}

fn solver(keywords: &Keywords) -> PyResult<Solver> {
    let mut solver = Solver::new();
    if let Some(threads) = keywords.get::<usize>("threads")? {
        let threads = NonZeroUsize::new(threads).filter(|x| x.get() <= MOST_THREADS);
        solver = solver.threads(
            threads.ok_or_else(|| bad(format!("threads must be from 1 to {MOST_THREADS}")))?,
        );
    }
    if let Some(memory) = keywords.raw("memory")? {
        let bytes =
            memory.str()?.to_cow()?.trim().parse::<ByteSize>().ok().filter(|size| size.0 > 0);
        solver = solver
            .memory(bytes.ok_or_else(|| bad("memory must be bytes, or a size such as \"4GB\""))?.0);
    }
    if let Some(folder) = keywords.get::<PathBuf>("store")? {
        solver = solver.store(folder);
    }
    if let Some(folder) = keywords.get::<PathBuf>("scratch")? {
        solver = solver.scratch(folder);
    }
    keywords
        .names("tune")?
        .iter()
        .try_fold(solver, |solver, setting| solver.tune(setting).map_err(bad))
}

/// What a job has told, and Python has not yet heard.
#[derive(Default)]
struct News {
    status: Option<(String, f64)>,
    /// Each with the listener's method that takes it.
    remarks: Vec<(&'static str, String)>,
}

/// Does `work` with the solver that `keywords` describe. Their `listener` is told how it goes.
pub fn run<T: Send>(
    keywords: &Keywords,
    work: impl FnOnce(&Solver) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let py = keywords.0.py();
    let listener = keywords.raw("listener")?;
    let files = keywords.paths("from_")?;
    let frames = keywords.frames()?;
    let cancel = Cancel::new();
    let news = Arc::new(Mutex::new(News::default()));
    let heard = news.clone();
    let solver = solver(keywords)?.cancelled_by(&cancel).on_event(move |event| {
        let mut news = heard.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Status(status) => news.status = Some((status.task.clone(), status.share)),
            Event::Note(text) => news.remarks.push(("note", text.into())),
            Event::Warning(text) => news.remarks.push(("warn", text.into())),
            _ => {}
        }
    });
    let tell = || {
        let News { status, remarks } =
            std::mem::take(&mut *news.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(listener) = &listener else { return Ok(()) };
        status.map(|status| listener.call_method1("show", status)).transpose()?;
        remarks
            .into_iter()
            .try_for_each(|(method, text)| listener.call_method1(method, (text,)).map(drop))
    };
    std::thread::scope(|scope| {
        // Nothing is sent. The channel closes when the thread ends, even by a panic.
        let (running, mut ended) = mpsc::channel::<()>();
        let worker =
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
                let _running = running;
                if files.is_empty() && frames.is_empty() {
                    return work(&solver);
                }
                let mut saved = read_tables(&solver, &files)?;
                for (number, frame) in (1..).zip(&frames) {
                    saved.read(&solver, &format!("DataFrame {number}"), frame.as_bytes())?;
                }
                work(&solver.reading(saved))
            })?;
        let mut stopped = Ok(());
        while stopped.is_ok() {
            let ended = &mut ended;
            let is_over =
                py.detach(move || ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout));
            stopped = py.check_signals().and_then(|()| tell());
            if is_over {
                break;
            }
        }
        if stopped.is_err() {
            cancel.cancel();
        }
        let result = py.detach(|| worker.join());
        stopped?;
        result
            .map_err(|_| PyRuntimeError::new_err("chomp-sieve has met a fault of its own"))?
            .map_err(exception)
    })
}
