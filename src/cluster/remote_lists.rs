//! What one process holds of other processes' lists: those borrowed for a round, and copies of
//! some.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wire::take_numbers;
use crate::engines::HeadId;
use crate::engines::sieve::{List, ListView};

/// The bits that are wanted of some lists.
pub type Wants = Vec<(HeadId, Range<u32>)>;

struct RemoteList {
    bits: Range<u32>,
    places: Vec<u32>,
    /// Its place in the round's buffer.
    codes: Range<usize>,
}

pub struct RemoteLists {
    round: FxHashMap<HeadId, RemoteList>,
    /// It serves round after round, since fresh memory costs more than the copy into it.
    buffer: Vec<u8>,
    filled: usize,
    /// The next level mostly reads the same lists.
    copies: FxHashMap<HeadId, (Range<u32>, List)>,
    room_for_copies: u64,
}

fn bytes(places: &[u32], codes: &[u8]) -> u64 {
    (size_of::<(HeadId, Range<u32>, List)>() + size_of_val(places) + size_of_val(codes)) as u64
}

impl RemoteLists {
    pub fn new(room_for_copies: u64) -> Self {
        Self {
            round: Default::default(),
            buffer: Vec::new(),
            filled: 0,
            copies: Default::default(),
            room_for_copies,
        }
    }

    /// The copy that has these bits of a list.
    pub fn copy(&self, head: HeadId, bits: &Range<u32>) -> Option<&List> {
        let (held, list) = self.copies.get(&head)?;
        (held.start <= bits.start && bits.end <= held.end).then_some(list)
    }

    pub fn view(&self, head: HeadId, bits: &Range<u32>) -> ListView<'_> {
        self.copy(head, bits).map(List::view).unwrap_or_else(|| {
            let RemoteList { places, codes, .. } = &self.round[&head];
            ListView { places, codes: &self.buffer[codes.clone()] }
        })
    }

    /// Takes from a message the places of each wanted list, which end with its number of codes, and
    /// gives the room for those codes.
    pub fn expect(&mut self, wants: &Wants, mut all_places: &[u8]) -> &mut [u8] {
        let start = self.filled;
        for (head, bits) in wants {
            let mut places: Vec<u32> = take_numbers(&mut all_places);
            let codes = self.filled..self.filled + places.pop().unwrap_or(0) as usize;
            self.filled = codes.end;
            self.round.insert(*head, RemoteList { bits: bits.clone(), places, codes });
        }
        self.buffer.resize(self.buffer.len().max(self.filled), 0);
        &mut self.buffer[start..self.filled]
    }

    /// Drops the round's lists, but for the copies that there is room for.
    pub fn end_round(&mut self) {
        for (head, RemoteList { bits, places, codes }) in self.round.drain() {
            let codes = &self.buffer[codes];
            let old = self.copies.get(&head).map_or(0, |(_, x)| bytes(&x.places, &x.codes));
            let new = bytes(&places, codes);
            if new > old && new - old <= self.room_for_copies {
                self.room_for_copies -= new - old;
                let list = List { places: places.into(), codes: codes.into() };
                self.copies.insert(head, (bits, list));
            }
        }
        self.filled = 0;
    }

    pub fn keep_only(&mut self, read: &FxHashSet<HeadId>) {
        for (_, (_, list)) in self.copies.extract_if(|head, _| !read.contains(head)) {
            self.room_for_copies += bytes(&list.places, &list.codes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::wire::put_numbers;

    /// A round that borrows the first hundred bits of one list.
    fn borrow(remote: &mut RemoteLists, head: HeadId, codes: &[u8]) {
        let mut places = Vec::new();
        put_numbers(&[0, 3, codes.len() as u32], &mut places);
        remote.expect(&vec![(head, 0..100)], &places).copy_from_slice(codes);
        assert_eq!(remote.view(head, &(0..100)).codes, codes);
        remote.end_round();
    }

    #[test]
    fn copies_stay_within_their_room_and_serve_only_the_bits_that_were_borrowed() {
        let mut remote = RemoteLists::new(bytes(&[0, 3], &[5, 6, 7]));
        borrow(&mut remote, 1, &[5, 6, 7]);
        borrow(&mut remote, 2, &[8]);
        assert_eq!(remote.view(1, &(3..50)).codes, [5, 6, 7]);
        assert!(remote.copy(1, &(3..101)).is_none() && remote.copy(2, &(0..100)).is_none());

        remote.keep_only(&[2].into_iter().collect());
        borrow(&mut remote, 2, &[8]);
        assert!(remote.copy(1, &(3..50)).is_none() && remote.copy(2, &(0..100)).is_some());
    }
}
