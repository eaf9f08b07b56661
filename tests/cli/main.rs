//! The `chomp` command, run as users run it.

mod bad_input;
mod claims;
mod docs;
mod engines;
mod formats;
mod play;
mod positions;
mod published;
mod run;
mod store;
#[cfg(unix)]
mod store_faults;
mod store_format;
mod tables;
