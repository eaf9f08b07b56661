//! The three-row tables in `data/`, against a solver that shares nothing with the engine. The sieve
//! cannot reach that far, so this is their second way.

use itertools::Itertools;

use crate::run::{data, lines, numbers};

/// First-row lengths that are not P, because a move from there reaches a P-position.
struct Struck {
    words: Vec<u64>,
    /// No earlier word has a length left.
    first_open: usize,
}

impl Struck {
    fn below(shortest: usize, longest: usize) -> Self {
        let mut words = vec![0; longest / 64 + 1];
        words[shortest / 64] = (1 << (shortest % 64)) - 1;
        Self { words, first_open: shortest / 64 }
    }

    fn strike(&mut self, p: usize) {
        self.words[p / 64] |= 1 << (p % 64);
        while self.words[self.first_open] == u64::MAX {
            self.first_open += 1;
        }
    }

    fn least_left_by_both(&self, other: &Self) -> usize {
        let mut at = self.first_open.max(other.first_open);
        let chunks = [self, other].map(|x| x.words[at..].as_chunks::<32>().0);
        let is_full = |(a, b): &(&[u64; 32], &[u64; 32])| {
            (0..32).fold(u64::MAX, |all, i| all & (a[i] | b[i])) == u64::MAX
        };
        at += 32 * chunks[0].iter().zip(chunks[1]).take_while(is_full).count();
        while self.words[at] | other.words[at] == u64::MAX {
            at += 1;
        }
        at * 64 + (self.words[at] | other.words[at]).trailing_ones() as usize
    }
}

/// Finds the P-positions (p, q, r) with q up to `last_q`.
fn solve(last_q: usize, mut found: impl FnMut(usize, usize, usize)) {
    let longest = 2 * last_q + 64;
    let mut diagonal = Vec::new();
    // By r: what bites in the second row strike, or `None` once a bite in the first always wins.
    let mut by_r = Vec::new();
    // Many q at a time, or the run waits for memory.
    for first in (0..=last_q).step_by(48) {
        let batch = first..=last_q.min(first + 47);
        let mut by_q = batch.map(|q| (q, Struck::below(q.max(1), longest))).collect::<Vec<_>>();
        by_r.extend(by_q.iter().map(|&(r, _)| Some(Struck::below(r, longest))));
        for (r, slot) in by_r.iter_mut().enumerate() {
            for (q, of_q) in by_q.iter_mut().filter(|x| x.0 >= r) {
                if r > 0 {
                    of_q.strike(diagonal[r - 1]);
                }
                let Some(of_r) = slot else { continue };
                let p = of_r.least_left_by_both(of_q);
                found(p, *q, r);
                of_q.strike(p);
                of_r.strike(p);
                // Too short for the next q.
                of_r.strike(*q);
                if *q == r {
                    diagonal.push(p);
                }
                if p == *q {
                    *slot = None;
                }
            }
        }
    }
}

enum Fate {
    EndsAt(usize),
    Repeats { start: usize, pattern: Vec<usize> },
}

fn stored_fates() -> Vec<Fate> {
    let number = |text: &str| text.parse().unwrap();
    let fate = |line: Vec<String>| match &line[1][..] {
        "finite" => Fate::EndsAt(number(&line[5])),
        _ => {
            let pattern = line[4].split(' ').map(number).collect_vec();
            let period = number(&line[2]);
            assert_eq!(pattern.len(), period);
            let turned = |by| [&pattern[by..], &pattern[..by]].concat();
            assert!((1..period).all(|by| turned(by) != pattern), "a shorter period: {line:?}");
            Fate::Repeats { start: number(&line[3]), pattern }
        }
    };
    lines(&data("three_row_periods.csv")).into_iter().map(fate).collect()
}

fn confirm_up_to(cols: usize) {
    let fates = stored_fates();
    let mut openings = Vec::new();
    solve(cols, |p, q, r| {
        if q == r && p <= cols {
            openings.push([3, p, 2, q + 1, 2, p - q]);
        }
        if p == q {
            openings.push([3, p, 3, r + 1, 1, p - r]);
        }
        let fits = match fates.get(r) {
            Some(&Fate::EndsAt(last)) => (p == q) == (q == last),
            Some(Fate::Repeats { start, pattern }) if q >= *start => {
                p - q == pattern[(q - start) % pattern.len()]
            }
            // The period begins no earlier than it is said to.
            Some(Fate::Repeats { start, pattern }) => {
                p > q && (q + 1 < *start || Some(&(p - q)) != pattern.last())
            }
            None => true,
        };
        assert!(fits, "({p}, {q}, {r})");
    });
    let stored = numbers::<6>(&data("three_row_openings.csv")).into_iter();
    let stored = stored.map(|line| line.map(|x| x as usize)).filter(|line| line[1] <= cols);
    assert!(stored.eq(openings.into_iter().sorted()));
}

#[test]
fn the_first_columns_are_confirmed() {
    confirm_up_to(5000);
}

#[test]
#[ignore = "takes nine minutes and 2.6 GB in a release build"]
fn slow_all_columns_are_confirmed() {
    confirm_up_to(150_000);
}
