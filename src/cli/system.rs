//! The two questions to the C library for which no crate here has a safe wrapper.
#![allow(unsafe_code)]

/// Whether whoever started the process, such as `nohup`, has asked that it ignore `signal`.
#[cfg(unix)]
pub(super) fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, `sigaction` only writes the present one to `action`. That is a
    // plain C struct, for which zeros are a value too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub(super) fn is_ignored(_: i32) -> bool {
    false
}

/// glibc gives threads heaps of their own, and reserves 64 MB of addresses for each. Under
/// `ulimit -v` those count as used, so there all threads share one heap.
pub(super) fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if crate::runtime::machine::address_space() != u64::MAX
        && std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
    {
        // SAFETY: it takes two integers, and no other thread exists, not even one of an interpreter.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
