//! Finding out together which blocks of a level are all N, before the others are divided.
//!
//! That takes only single look-ups, so processes send each other questions and not lists.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::division::Division;
use super::peers::Peers;
use super::shard::Shard;
use super::wire::{decode, encode};
use crate::engines::HeadId;
use crate::engines::sieve::Tables;

/// Whether a bit of a head's block is P.
type Question = (HeadId, u32);

/// Tells `shard` which of `heads` have a bite that wins whatever the tail. Each process takes up to
/// `at_once` of them at a time.
pub fn decide(
    peers: &mut Peers,
    tables: &Tables,
    division: &Division,
    shard: &mut Shard,
    heads: &[HeadId],
    at_once: usize,
) {
    for heads in heads.chunks(at_once * peers.processes) {
        let each = heads.len().div_ceil(peers.processes);
        let questions = |buffer: &mut Vec<u32>, &id: &HeadId| {
            let mut questions = Vec::new();
            tables.heads.all_deciding_bites(tables.heads.get(id, buffer), |bite| {
                if !shard.is_all_n[bite.leaves as usize] {
                    questions.push((bite.leaves, tables.strike(bite).bits.start));
                }
                true
            });
            questions
        };
        let own = heads.chunks(each).nth(peers.process).unwrap_or_default();
        let by_head: Vec<_> = own.par_iter().map_init(Vec::new, questions).collect();
        let is_p = ask(peers, tables, division, shard, by_head.iter().flatten().copied());
        let wins = by_head.iter().map(|questions| questions.iter().any(|x| is_p[x]));
        for (&id, is_all_n) in heads.iter().zip(peers.tell_all(wins.collect::<Vec<_>>()).concat()) {
            shard.is_all_n[id as usize] = is_all_n;
        }
    }
}

/// Puts each question to the process that has its list, and answers those of the others.
fn ask(
    peers: &mut Peers,
    tables: &Tables,
    division: &Division,
    shard: &Shard,
    questions: impl Iterator<Item = Question>,
) -> FxHashMap<Question, bool> {
    let mut is_p: FxHashMap<_, _> = questions.map(|question| (question, false)).collect();
    let mut by_owner = vec![Vec::new(); peers.processes];
    let mut buffer = Vec::new();
    is_p.keys().for_each(|&x| by_owner[division.owner(tables, x.0, &mut buffer)].push(x));
    let answer =
        |asked: &[Question]| Vec::from_iter(asked.iter().map(|&(id, bit)| shard.is_p(id, bit)));
    let own = &by_owner[peers.process];
    is_p.extend(own.iter().copied().zip(answer(own)));
    for (ahead, behind) in peers.partners() {
        let asked: Vec<Question> = decode(&peers.swap(ahead, &encode(&by_owner[ahead]), behind));
        let answers: Vec<bool> = decode(&peers.swap(behind, &encode(&answer(&asked)), ahead));
        is_p.extend(by_owner[ahead].iter().copied().zip(answers));
    }
    is_p
}
