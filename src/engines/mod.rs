//! The algorithms that solve Chomp. They are told what to do, and choose nothing themselves.

mod cut;
mod estimate;
pub(crate) mod families;
mod fate;
pub(crate) mod grundy;
mod heads;
pub(crate) mod hooks;
mod levels;
mod numbering;
pub(crate) mod region;
mod results;
mod sample;
pub(crate) mod sieve;
mod statistic;
pub(crate) mod three_row;
mod watch;

pub(crate) use cut::{Cut, Head};
pub(crate) use estimate::Estimate;
pub use fate::Fate;
pub(crate) use heads::{HeadBite, HeadId, Heads, LevelOrder};
use levels::Levels;
pub(crate) use numbering::SweepRanking;
use results::Results;
use sample::{Profile, Sample};

pub(crate) use statistic::{Collector, Statistic};
pub(crate) use watch::{SolvedBlock, Tails, Watcher};
