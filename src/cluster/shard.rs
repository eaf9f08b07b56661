//! One process's lists, which it lends to the others.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::peers::Peers;
use super::remote_lists::{RemoteLists, Wants};
use super::wire::{decode, encode, put_numbers};
use crate::Error;
use crate::engines::sieve::{HoldsList, List, ListKeeper, ListView, Strike};
use crate::engines::{Head, HeadId, Heads};
use crate::runtime::lock;

pub struct Shard<'a> {
    heads: &'a Heads,
    /// By head, of any process: whether its block is known to have no P-position, and so no list.
    pub is_all_n: Vec<bool>,
    lists: FxHashMap<HeadId, List>,
    pub remote: RemoteLists,
    outgoing: Vec<u8>,
    /// The lists of this round, which none of its heads reads.
    new: Mutex<Vec<(HeadId, List)>>,
    /// By level: the lists that no higher level reads.
    expiring: FxHashMap<u64, Vec<HeadId>>,
}

impl<'a> Shard<'a> {
    pub fn new(heads: &'a Heads, remote: RemoteLists) -> Self {
        Self {
            heads,
            is_all_n: vec![false; heads.count() as usize],
            lists: FxHashMap::default(),
            remote,
            outgoing: Vec::new(),
            new: Mutex::default(),
            expiring: FxHashMap::default(),
        }
    }

    pub fn needs_borrowing(&self, head: HeadId) -> bool {
        !self.is_all_n[head as usize] && !self.lists.contains_key(&head)
    }

    /// For a list of its own.
    pub fn is_p(&self, head: HeadId, bit: u32) -> bool {
        self.lists[&head].view().contains(bit)
    }

    /// Gets from each process what this one wants of it, and lends what that one wants.
    pub fn borrow_from(&mut self, peers: &mut Peers, wants: &[Wants]) {
        for (ahead, behind) in peers.partners() {
            let asked: Wants = decode(&peers.swap(ahead, &encode(&wants[ahead]), behind));
            let all_places = peers.swap(behind, &self.lend(&asked), ahead);
            let incoming = self.remote.expect(&wants[ahead], &all_places);
            peers.swap_into(behind, &self.outgoing, ahead, incoming);
        }
    }

    /// Puts the codes in `outgoing`, and returns the places as a message.
    fn lend(&mut self, asked: &Wants) -> Vec<u8> {
        let mut all_places = Vec::new();
        self.outgoing.clear();
        for (head, bits) in asked {
            let ListView { places, codes } = self.lists[head].view().excerpt(bits);
            put_numbers(&[places, &[codes.len() as u32]].concat(), &mut all_places);
            self.outgoing.extend_from_slice(codes);
        }
        all_places
    }

    pub fn end_round(&mut self) {
        self.remote.end_round();
        let mut buffer = Vec::new();
        for (id, list) in lock(&self.new).drain(..) {
            let last_reader = self.heads.cut.last_reader(self.heads.get(id, &mut buffer));
            self.expiring.entry(last_reader).or_default().push(id);
            self.lists.insert(id, list);
        }
    }

    pub fn end_level(&mut self, level: u64) {
        for head in self.expiring.remove(&level).iter().flatten() {
            self.lists.remove(head);
        }
    }
}

impl ListKeeper for Shard<'_> {
    fn fetch(&self, strike: &Strike) -> Result<Option<impl HoldsList>, Error> {
        let own = || self.lists.get(&strike.head).map(List::view);
        let view = || own().unwrap_or_else(|| self.remote.view(strike.head, &strike.bits));
        Ok((!self.is_all_n[strike.head as usize]).then(view))
    }

    fn is_wanted(&self, _: Head) -> bool {
        true
    }

    fn put(&self, head: Head, list: Option<List>) -> Result<(), Error> {
        let id = self.heads.id(head);
        if !self.is_all_n[id as usize] {
            // The other processes do not know that it is empty, and will ask for it.
            let list = list.unwrap_or_else(|| List::new(&[], &mut Vec::new()));
            lock(&self.new).push((id, list));
        }
        Ok(())
    }

    fn is_all_n(&self, head: Head) -> Option<bool> {
        Some(self.is_all_n[self.heads.id(head) as usize])
    }
}
