//! The statistics that each process works out on its own blocks, for the leader to add up.
//!
//! Any other sink works too: the blocks are then forwarded to the leader, which is slower.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::wire::{decode, encode};
use crate::engines::{Collector, Sink, Statistic};

/// How one kind of statistic travels between processes.
#[derive(Clone, Copy)]
pub(crate) struct Divisible {
    /// The settings that rebuild a sink in another process, or `None` if it is of another kind.
    pub(super) settings: fn(&dyn Sink) -> Option<Vec<u8>>,
    /// From those settings and the number of threads.
    pub(super) rebuild: fn(&[u8], usize) -> Box<dyn Sink>,
    pub(super) take_total: fn(&dyn Sink) -> Vec<u8>,
    pub(super) add_total: fn(&dyn Sink, &[u8]),
}

fn collector<S: Statistic>(sink: &dyn Sink) -> Option<&Collector<S>> {
    sink.as_any().and_then(<dyn Any>::downcast_ref)
}

impl Divisible {
    pub fn of<S>() -> Self
    where
        S: Statistic<Total: Serialize + DeserializeOwned> + Serialize + DeserializeOwned,
    {
        const KIND: &str = "the sink is of the kind that its settings came from";
        Self {
            settings: |sink| collector::<S>(sink).map(|x| encode(&(&x.statistic, &x.frame))),
            rebuild: |settings, threads| {
                let (statistic, frame) = decode(settings);
                Box::new(Collector::<S>::new(statistic, &frame, threads))
            },
            take_total: |sink| encode(&collector::<S>(sink).expect(KIND).take_total()),
            add_total: |sink, total| {
                let collector = collector::<S>(sink).expect(KIND);
                collector.with_total(|statistic, own| statistic.merge(own, decode(total)));
            },
        }
    }
}
