//! The library, used as a researcher's program uses it.

mod floors;
mod jobs;
mod listings;
mod lookups;
mod planner;
