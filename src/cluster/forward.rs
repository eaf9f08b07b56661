//! Solved blocks on their way to the leader, for the store and other sinks that must see them
//! all.

use std::sync::Mutex;

use rayon::prelude::*;

use super::wire::{put_numbers, take_numbers};
use crate::Error;
use crate::engines::sieve::Tables;
use crate::engines::{Head, Sink, SolvedBlock, Tails};
use crate::runtime::lock;

/// The blocks of one round, as a message.
#[derive(Default)]
pub struct Outbox(Mutex<Vec<u8>>);

impl Outbox {
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut lock(&self.0))
    }

    pub fn put(&self, block: &SolvedBlock) -> Result<(), Error> {
        let message = &mut lock(&self.0);
        put_numbers(block.head.columns, message);
        put_numbers(block.head.rows, message);
        put_numbers(block.tails.ranks, message);
        Ok(())
    }
}

/// Shows `sinks` the blocks of an outbox, on the threads of the current pool.
pub fn deliver(mut message: &[u8], tables: &Tables, sinks: &[&dyn Sink]) -> Result<(), Error> {
    let next = || (!message.is_empty()).then(|| [(); 3].map(|()| take_numbers(&mut message)));
    std::iter::from_fn(next).par_bridge().try_for_each(|[columns, rows, ranks]| {
        let head = Head { columns: &columns, rows: &rows };
        let rows = tables.heads.cut.block(head).0;
        let tails = Tails { ranking: &tables.ranking, rows, ranks: &ranks, base: 0 };
        sinks.iter().try_for_each(|sink| sink.take_block(&SolvedBlock { head, tails }))
    })
}
