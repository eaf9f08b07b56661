//! The library, used as a researcher's program uses it.

mod jobs;
mod lookups;
