//! What every engine is asked, and how it replies.
//!
//! A [`Question`] is plain data, and its [`Need`] fixes the type of the reply. An [`Engine`] that can
//! answer it makes an [`Offer`], which has a price. The offer that `choice.rs` takes is started, and
//! gives the reply. For [`Positions`] that is a [`Stream`] of P-positions, which go by and are received by
//! [`Sink`]s, or a [`Solution`] that is [`Kept`], in which positions are looked up.

mod block;
mod kept;
mod offer;
mod pace;
mod positions;
mod question;
mod reply;
mod sink;
mod solution;
mod view;
mod work;

pub(crate) use block::{SolvedBlock, Tails};
pub(crate) use kept::Kept;
pub(crate) use offer::{Engine, Offer, Price, Selected, weigh};
pub(crate) use pace::Probe;
pub(crate) use positions::{Moves, Positions, Reach, Usage};
#[cfg(feature = "figures")]
pub(crate) use question::Sheet;
pub(crate) use question::{
    FamilyFates, Form, GrundyCounts, Load, Need, Question, Symmetry, ThirdRows, ValuesOf, Wanted,
};
pub(crate) use reply::{EachAsked, Found, Run, Stream, Valuer, Way};
pub(crate) use sink::{
    ANY_LENGTH, Collector, EachBatch, EachBlock, FewRows, Interest, Sink, Statistic, few_rows,
};
pub use solution::{Answer, Reader};
pub(crate) use solution::{LookUp, Solution, Values, values_of};
pub(crate) use view::{Frame, View};
pub(crate) use work::{Work, on_threads};
