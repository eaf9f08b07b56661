//! The first rows that a bite in the lower rows rules out, for one second row after another.

use super::family::Family;
use super::lengths::{Children, Lengths};

/// Rivals that are read anew for one family, a strip of second rows at a time.
pub struct Strips<'a> {
    rivals: &'a [&'a Family],
    first_q: u32,
    /// By p − q: the places in the strip at which some rival has it.
    blocked: Vec<u64>,
}

impl<'a> Strips<'a> {
    pub fn new(rivals: &'a [&'a Family], first_q: u32) -> Self {
        let excesses = rivals.iter().map(|rival| rival.most_excess as usize + 1).max();
        Self { rivals, first_q, blocked: vec![0; excesses.unwrap_or(0)] }
    }

    /// It is called for one `q` after another.
    #[inline]
    pub fn move_to(&mut self, q: u32) {
        if !(q - self.first_q).is_multiple_of(u64::BITS) {
            return;
        }
        self.blocked.fill(0);
        for rival in self.rivals {
            for (at, excess) in (0..u64::BITS).zip(rival.excess_from(q)) {
                self.blocked[excess as usize] |= 1 << at;
            }
        }
    }

    /// Whether no rival has this first row with the current `q`.
    #[inline]
    fn is_free(&self, p: u32, q: u32) -> bool {
        let place = (q - self.first_q) % u64::BITS;
        self.blocked.get((p - q) as usize).is_none_or(|places| places >> place & 1 == 0)
    }
}

impl Children for Strips<'_> {
    #[inline]
    fn least_free(&mut self, q: u32, used: &Lengths, lesser: &Strips) -> u32 {
        self.move_to(q);
        used.first_outside(&Lengths::default(), q, |p| self.is_free(p, q) && lesser.is_free(p, q))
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
    fn least_free(&mut self, q: u32, used: &Lengths, lesser: &Strips) -> u32 {
        for new_q in self.taken.len() as u32..=q {
            let mut taken = Lengths::at_least(new_q);
            let begun = self.families.iter().filter(|family| family.first_q <= new_q);
            begun.filter_map(|family| family.first_row(new_q)).for_each(|p| taken.insert(p));
            self.taken.push(taken);
            self.low_water.push(new_q);
        }
        let taken = &self.taken[q as usize];
        let low_water = &mut self.low_water[q as usize];
        *low_water = taken.first_gap(*low_water);
        used.first_outside(taken, *low_water, |p| lesser.is_free(p, q))
    }
}
