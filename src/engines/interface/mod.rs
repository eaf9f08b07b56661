//! What every engine is asked, and how it replies.
//!
//! A [`Question`] is plain data. An [`Engine`] that can answer it makes an [`Offer`], which has a
//! price. The offer that `choice.rs` takes is started, and gives a [`Reply`]. Most replies are a
//! [`Stream`] of P-positions, which go by and are received by [`Sink`]s, or a [`Solution`], in which
//! positions are looked up.

mod block;
mod offer;
mod pace;
mod question;
mod reply;
mod sink;
mod solution;
mod view;

pub(crate) use block::{SolvedBlock, Tails};
pub(crate) use offer::{Engine, Offer, Price, Standing, Work, on_threads};
pub(crate) use pace::Probe;
pub(crate) use question::{EachAsked, Form, Load, Moves, Need, Question, Reach, Symmetry, Wanted};
pub(crate) use reply::{Reply, Run, Stream, Way};
pub(crate) use sink::{Batch, Collector, EachBatch, EachBlock, Interest, Sink, Statistic};
pub use solution::{Answer, Reader};
pub(crate) use solution::{LookUp, Solution, Values, Walkable};
pub(crate) use view::{Frame, View};
