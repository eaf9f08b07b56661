//! The algorithms that solve Chomp. Each folder but `interface/` and `settings/` is an engine, which says
//! what it can answer and at what price. The files here are what several of them share.

mod cut;
mod estimate;
pub(crate) mod families;
mod fate;
pub(crate) mod grundy;
mod heads;
pub(crate) mod hooks;
mod interface;
mod levels;
mod numbering;
mod ranked;
pub(crate) mod region;
pub(crate) mod remoteness;
mod results;
mod sample;
mod settings;
pub(crate) mod sieve;
pub(crate) mod three_row;
pub(crate) mod tiles;
mod valued;
pub(crate) mod wavefront;

pub(crate) use cut::{Cut, Head};
pub(crate) use estimate::Estimate;
pub use fate::Fate;
pub(crate) use heads::{HeadBite, HeadId, Heads, LevelOrder};
pub(crate) use interface::*;
pub use interface::{Answer, Reader};
use levels::Levels;
pub(crate) use numbering::SweepRanking;
pub(crate) use ranked::{Coverage, RankSet, Ranked};
use results::Results;
use sample::{Profile, Sample};
pub use settings::TuningError;
pub(crate) use settings::{CRITICAL_PATH, Folder, Job, Key, SYMMETRY, Settings, Tuning};
