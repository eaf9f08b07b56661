//! One rank's lists, and those that it borrows from other ranks for a round.

use std::borrow::Borrow;
use std::io;
use std::ops::{Deref, Range};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::crew::Crew;
use super::wire::{decode, encode, put_numbers, take_numbers};
use crate::sieve::{HeadId, Heads, Keeper, List, Source, SweepError, lock};

/// The bits that are wanted of some lists.
pub type Wants = Vec<(HeadId, Range<u32>)>;

#[derive(Default)]
pub struct Shard {
    lists: FxHashMap<HeadId, List>,
    borrowed: Vec<HeadId>,
    /// The lists of this round, which none of its heads reads.
    new: Mutex<Vec<(HeadId, List)>>,
    /// By level: the lists that no higher level reads.
    expiring: FxHashMap<u64, Vec<HeadId>>,
}

impl Shard {
    pub fn has(&self, head: HeadId) -> bool {
        self.lists.contains_key(&head)
    }

    /// Gets from each rank what this one wants of it, and lends what that one wants.
    pub fn borrow_from(&mut self, crew: &mut Crew, wants: &[Wants]) {
        for (ahead, behind) in crew.partners() {
            let asked: Wants = decode(&crew.swap(ahead, &encode(&wants[ahead]), behind));
            let message = crew.swap(behind, &self.lend(&asked), ahead);
            let mut rest = &message[..];
            for &(head, _) in &wants[ahead] {
                let (pages, offsets) = (take_numbers(&mut rest), take_numbers(&mut rest));
                self.lists.insert(head, List { pages: pages.into(), offsets: offsets.into() });
                self.borrowed.push(head);
            }
        }
    }

    fn lend(&self, asked: &Wants) -> Vec<u8> {
        let mut message = Vec::new();
        for (head, bits) in asked {
            let list = &self.lists[head];
            let (wanted, pages) = List::excerpt(&list.pages, bits);
            put_numbers(&pages, &mut message);
            put_numbers(&list.offsets[wanted], &mut message);
        }
        message
    }

    pub fn end_round(&mut self, heads: &Heads) {
        self.borrowed.drain(..).for_each(|head| _ = self.lists.remove(&head));
        let mut head = Vec::new();
        for (id, list) in lock(&self.new).drain(..) {
            heads.get(id, &mut head);
            self.expiring.entry(heads.cut.last_reader(&head)).or_default().push(id);
            self.lists.insert(id, list);
        }
    }

    pub fn end_level(&mut self, level: u64) {
        self.expiring.remove(&level).iter().flatten().for_each(|head| _ = self.lists.remove(head));
    }
}

/// Lists expire by level, so their readers are not counted.
impl Keeper for Shard {
    fn fetch(&self, source: &Source) -> Result<impl Deref<Target: Borrow<List>>, SweepError> {
        Ok(&self.lists[&source.head])
    }

    fn skip(&self, _: HeadId) {}

    fn is_wanted(&self, _: HeadId) -> bool {
        true
    }

    fn put(&self, head: HeadId, list: List) -> io::Result<()> {
        lock(&self.new).push((head, list));
        Ok(())
    }
}
