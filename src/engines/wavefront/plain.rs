//! The method of the wavefront with one line at a time, for the reader and for the tests.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Task;

/// Each P-position, or each position after its Grundy value.
pub fn solve(task: &Task) -> BTreeSet<Vec<u32>> {
    // For each line and each of its rows: the shadow, with the line's own P-position.
    let mut shadows = HashMap::<Vec<u32>, Vec<HashSet<u32>>>::new();
    // The lines of families that have ended, there or before.
    let mut ended = HashSet::new();
    let mut found = BTreeSet::new();
    for line in lines(&task.limits) {
        let q = line[0];
        let shadow = |row: usize| match line[row] {
            0 => HashSet::new(),
            _ => shadows[&without_last_cell(&line, row)][row].clone(),
        };
        let mut own = Vec::from_iter((0..line.len()).map(shadow));
        let is_free = |p: &u32| !own.iter().any(|shadow| shadow.contains(p));
        let has_ended = q > 0 && ended.contains(&without_last_cell(&line, 0));
        let p = match task.last_p {
            Some(last_p) => (q.max(1)..=last_p).find(is_free).filter(|_| !has_ended),
            // The empty board has no value.
            None => (0..).find(is_free).filter(|_| q > 0),
        };
        if task.last_p.is_some() && (has_ended || p == Some(q)) {
            ended.insert(line.clone());
        }
        own.iter_mut().for_each(|shadow| shadow.extend(p));
        found.extend(p.map(|p| [&[p], &line[..]].concat()));
        shadows.insert(line, own);
    }
    found
}

/// What is left by biting the last cell of a row. Any other bite in that row can be made from there.
fn without_last_cell(line: &[u32], row: usize) -> Vec<u32> {
    let clipped = line[row..].iter().map(|&length| length.min(line[row] - 1));
    line[..row].iter().copied().chain(clipped).collect()
}

/// In lexicographic order.
fn lines(limits: &[u32]) -> Vec<Vec<u32>> {
    limits.iter().fold(vec![Vec::new()], |shorter, &limit| {
        let with_a_row = |above: Vec<u32>| {
            let longest = above.last().map_or(limit, |&length| length.min(limit));
            (0..=longest).map(move |length| [&above[..], &[length]].concat())
        };
        shorter.into_iter().flat_map(with_a_row).collect()
    })
}
