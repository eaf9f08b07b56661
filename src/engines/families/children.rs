//! The first rows that a bite in the lower rows rules out, for one second row after another.

use super::family::Family;
use super::lengths::{Children, Lengths};

/// Children that are read anew for one family, a strip of second rows at a time.
pub struct Strips<'a> {
    children: &'a [&'a Family],
    first_q: u32,
    /// By p − q: the places in the strip at which some child has it.
    blocked: Vec<u64>,
}

impl<'a> Strips<'a> {
    pub fn new(children: &'a [&'a Family], first_q: u32) -> Self {
        let most_excess = children.iter().map(|child| child.most_excess).max().unwrap_or(0);
        Self { children, first_q, blocked: vec![0; most_excess as usize + 1] }
    }
}

impl Children for Strips<'_> {
    #[inline]
    fn least_free(&mut self, q: u32, used: &Lengths, barred: &[u32]) -> u32 {
        let place = (q - self.first_q) % u64::BITS;
        if place == 0 {
            self.blocked.fill(0);
            for child in self.children {
                for (at, excess) in (0..u64::BITS).zip(child.excess_from(q)) {
                    self.blocked[excess as usize] |= 1 << at;
                }
            }
        }
        let is_free =
            |p: u32| self.blocked.get((p - q) as usize).is_none_or(|x| x >> place & 1 == 0);
        used.first_outside(&Lengths::default(), q, |p| is_free(p) && !barred.contains(&p))
    }
}

/// The children of lower rows that are one row or one column. They are all the families so far, so
/// each is read once, and not once for each later family.
#[derive(Default)]
pub struct Chain<'a> {
    families: Vec<&'a Family>,
    /// By second row, as far as any was asked for: the first rows that the families have with it.
    taken: Vec<Lengths>,
    /// By second row: no first row below this is free.
    low_water: Vec<u32>,
}

impl<'a> Chain<'a> {
    pub fn add(&mut self, family: &'a Family) {
        let with_q = (0..).zip(&mut self.taken).skip(family.first_q as usize);
        for ((q, taken), excess) in with_q.zip(family.excess_from(family.first_q)) {
            taken.insert(q + excess);
        }
        self.families.push(family);
    }

    pub fn bytes(&self) -> u64 {
        self.taken.iter().map(Lengths::bytes).sum()
    }
}

impl Children for Chain<'_> {
    fn least_free(&mut self, q: u32, used: &Lengths, barred: &[u32]) -> u32 {
        for new_q in self.taken.len() as u32..=q {
            let mut taken = Lengths::at_least(new_q);
            let begun = self.families.iter().filter(|family| family.first_q <= new_q);
            begun.filter_map(|family| family.first_row(new_q)).for_each(|p| taken.insert(p));
            self.taken.push(taken);
            self.low_water.push(new_q);
        }
        let (taken, low_water) = (&self.taken[q as usize], &mut self.low_water[q as usize]);
        *low_water = taken.first_gap(*low_water);
        used.first_outside(taken, *low_water, |p| !barred.contains(&p))
    }
}
