//! The system's allocator, ending the run with a message and status 3 where Rust would abort.
//!
//! Stable Rust has no hook for a failed allocation. Each call here passes its arguments, and so
//! its caller's promises, to `System` unchanged, and none unwinds.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::ending;

/// See the module.
#[derive(Debug)]
pub struct Allocator;

/// What the message starts with on a process of a cluster other than the leader.
pub(super) static PROCESS_NAME: OnceLock<String> = OnceLock::new();

static IS_IN_CHARGE: AtomicBool = AtomicBool::new(false);

/// Until this is called, a failed allocation is its caller's to handle. So the Python package, which
/// is a library as well as the command, can have this allocator too.
pub(super) fn take_over() {
    IS_IN_CHARGE.store(true, Relaxed);
    // The standard library panics if it cannot map the signal stack of a new thread.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match io::Error::last_os_error().kind() {
        io::ErrorKind::OutOfMemory => exit_for_lack_of_memory(),
        _ => report_panic(panic),
    }));
}

fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && IS_IN_CHARGE.load(Relaxed) {
        exit_for_lack_of_memory();
    }
    memory
}

fn exit_for_lack_of_memory() -> ! {
    let process = PROCESS_NAME.get().map_or("", String::as_str);
    let cause = "out of memory; give a lower --memory or fewer --threads, or ask for less\n";
    // The lock is kept, so that a second thread in the same plight says nothing.
    let mut stderr = io::stderr().lock();
    for text in ["error: ", process, cause].iter() {
        stderr.write_all(text.as_bytes()).ok();
    }
    // This thread may be the one that holds the list of files.
    ending::exit(3, false)
}

// SAFETY: every method forwards to `System`.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those of `System`.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those of `System`.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `memory` came from `System`, and the caller's promises are those of `System`.
        or_exit(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: `memory` came from `System` with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}
