//! The first rows that a bite in the lower rows rules out, for one second row after another.

use super::family::Family;

/// A set of first rows.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths(Vec<u64>);

impl Lengths {
    pub fn insert(&mut self, length: u32) {
        let word = length as usize / 64;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (length % 64);
    }

    fn word(&self, at: usize) -> u64 {
        self.0.get(at).copied().unwrap_or(0)
    }

    /// The members from `least` on, each less `least`.
    pub fn from(&self, least: u32) -> Self {
        let shifted =
            |at| (u128::from(self.word(at + 1)) << 64 | u128::from(self.word(at))) >> (least % 64);
        let mut words: Vec<_> =
            (least as usize / 64..self.0.len()).map(|at| shifted(at) as u64).collect();
        words.pop_if(|last| *last == 0);
        Self(words)
    }

    /// The first length from `least` on that is no member.
    fn first_gap(&self, least: u32) -> u32 {
        self.first_outside(self, least, |_| true)
    }

    /// The first length from `least` on that is in neither set, and that `accepts` does.
    #[inline]
    fn first_outside(&self, other: &Self, least: u32, accepts: impl Fn(u32) -> bool) -> u32 {
        let mut at = least as usize / 64;
        let mut free = !(self.word(at) | other.word(at)) & u64::MAX << (least % 64);
        loop {
            while free != 0 {
                let length = 64 * at as u32 + free.trailing_zeros();
                if accepts(length) {
                    return length;
                }
                free &= free - 1;
            }
            at += 1;
            free = !(self.word(at) | other.word(at));
        }
    }
}

pub trait Children {
    /// The least first row from `q` on that is not `used` and that no child has with this `q`. It is
    /// asked for one `q` after another.
    fn least_free(&mut self, q: u32, used: &Lengths) -> u32;
}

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
    fn least_free(&mut self, q: u32, used: &Lengths) -> u32 {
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
        used.first_outside(&Lengths::default(), q, is_free)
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
        self.taken.iter().map(|taken| 24 + 8 * taken.0.capacity() as u64).sum()
    }
}

impl Children for Chain<'_> {
    fn least_free(&mut self, q: u32, used: &Lengths) -> u32 {
        for new_q in self.taken.len() as u32..=q {
            let mut taken = Lengths::default();
            let begun = self.families.iter().filter(|family| family.first_q <= new_q);
            begun.filter_map(|family| family.first_row(new_q)).for_each(|p| taken.insert(p));
            self.taken.push(taken);
            self.low_water.push(new_q);
        }
        let (taken, low_water) = (&self.taken[q as usize], &mut self.low_water[q as usize]);
        *low_water = taken.first_gap(*low_water);
        used.first_outside(taken, *low_water, |_| true)
    }
}
