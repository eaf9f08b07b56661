//! Where each head leaves its result, until every level that can move to it is finished.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::{Head, HeadId, Heads};
use crate::Error;
use crate::runtime::{Control, lock};

const UNSOLVED: u8 = 0;
const NOTHING: u8 = 1;
const HELD: u8 = 2;

/// Each head's result. A result is cheap to clone, and most heads of a sieve have none.
pub(crate) struct Results<'a, T> {
    heads: &'a Heads,
    states: Vec<AtomicU8>,
    slots: Vec<Mutex<Option<T>>>,
    /// By level: the heads that are yet to put their results.
    unsolved: Vec<AtomicU32>,
    /// By level: the heads that no higher level reads.
    expiring: Vec<Mutex<Vec<HeadId>>>,
    /// All levels below this one are finished.
    finished: Mutex<usize>,
}

impl<'a, T: Clone> Results<'a, T> {
    /// `sizes` has the number of heads in each level. Each must [`Self::put`] once.
    pub fn new(heads: &'a Heads, sizes: &[u32]) -> Self {
        Self {
            heads,
            states: (0..heads.count()).map(|_| UNSOLVED.into()).collect(),
            slots: (0..heads.count()).map(|_| Mutex::default()).collect(),
            unsolved: sizes.iter().map(|&size| size.into()).collect(),
            expiring: sizes.iter().map(|_| Mutex::default()).collect(),
            finished: Mutex::new(0),
        }
    }

    /// Says too that `head` will fetch nothing more.
    pub fn put(&self, head: Head, result: Option<T>) {
        let cut = &self.heads.cut;
        let id = self.heads.id(head);
        let state = if result.is_some() { HELD } else { NOTHING };
        if result.is_some() {
            *lock(&self.slots[id as usize]) = result;
            lock(&self.expiring[cut.last_reader(head) as usize]).push(id);
        }
        self.states[id as usize].store(state, Release);
        if self.unsolved[cut.level(head) as usize].fetch_sub(1, AcqRel) == 1 {
            self.free_expired();
        }
    }

    fn free_expired(&self) {
        let finished = &mut *lock(&self.finished);
        while self.unsolved.get(*finished).is_some_and(|heads| heads.load(Acquire) == 0) {
            for id in std::mem::take(&mut *lock(&self.expiring[*finished])) {
                lock(&self.slots[id as usize]).take();
            }
            *finished += 1;
        }
    }

    /// Waits for the result if another thread is still working on it.
    #[inline]
    pub fn fetch(&self, head: HeadId, control: &Control) -> Result<Option<T>, Error> {
        let state = || Some(self.states[head as usize].load(Acquire)).filter(|&x| x != UNSOLVED);
        if state().map_or_else(|| control.wait_for(state), Ok)? == NOTHING {
            return Ok(None);
        }
        Ok(Some(lock(&self.slots[head as usize]).clone().expect("it is kept for its last reader")))
    }
}
