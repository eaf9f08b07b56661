//! Sieving a leaf: the lowest open bit is a P-position, and one mask strikes all its parents.

use std::hint::select_unpredictable;

use super::bits;
use super::found::Found;
use super::layout::{Layout, Place};
use crate::game::Ranking;
use crate::kernel::{CacheLine, Cpu, FirstBytes};

const PLACES: usize = CacheLine::BITS as usize;

type Masks = [CacheLine; PLACES];

const NO_BITS: CacheLine = CacheLine([0; 8]);

/// For each byte of a line, all later ones.
static AFTER_BYTE: [CacheLine; 64] = {
    let mut masks = [NO_BITS; 64];
    let mut bit = 0;
    while bit < 64 * PLACES {
        let byte = bit / PLACES;
        let place = bit % PLACES;
        masks[byte].0[place / 64] |= ((place / 8 > byte) as u64) << (place % 64);
        bit += 1;
    }
    masks
};

/// The masks for the leaves of one number of rows, indexed by a P-position's bit.
#[derive(Debug)]
pub struct Leaf {
    /// All in the leaf that can move to the position.
    parents: Box<Masks>,
    /// What widening adds to the position, from the leaf that its first row fills to the widest leaf.
    widened: Box<Masks>,
    /// The staircases past the widest leaf that can move to the position by a bite in the first
    /// row, line by line: all of the widest leaf of one row fewer, or else the next sub-block.
    next_shadow: Vec<Masks>,
}

impl Leaf {
    /// `None` if no block of so many rows is wider than a leaf.
    fn next_shadow_width(layout: &Layout, rows: usize) -> Option<u32> {
        let tier = layout.tier(rows);
        let below = layout.tier(rows - 1);
        let least = if rows == 2 { 0 } else { below.leaf_width };
        (tier.leaf_width < tier.width()).then_some(least.max(tier.leaf_width + 1))
    }

    pub fn bytes(layout: &Layout, rows: usize) -> usize {
        let width = Self::next_shadow_width(layout, rows);
        size_of::<Masks>() * (2 + width.map_or(0, |width| layout.tier(rows - 1).lines(width)))
    }

    pub fn new(layout: &Layout, rows: usize) -> Self {
        let tier = layout.tier(rows);
        let below = layout.tier(rows - 1);
        let [mut parents, mut widened] = [(); 2].map(|()| Box::new([NO_BITS; PLACES]));
        let mut lengths = vec![0; rows];
        for bit in 0.. {
            for kept in 0..lengths[0] {
                let mut left = bit;
                for (row, &length) in lengths.iter().enumerate().rev() {
                    if length > kept {
                        let starts = &layout.tier(rows - row).starts;
                        left -= starts[length as usize].bit - starts[kept as usize].bit;
                        bits::set(&mut parents[left as usize..], bit);
                    }
                }
                bits::set(&mut widened[left as usize..], bit);
            }
            if !Ranking::advance(&mut lengths, tier.leaf_width) {
                break;
            }
        }

        let mut next_shadow = Vec::new();
        if let Some(width) = Self::next_shadow_width(layout, rows) {
            next_shadow.resize(below.lines(width), [CacheLine::default(); PLACES]);
            let mut rest = vec![0; rows - 1];
            loop {
                let bit = layout.bit(rows - 1, rest.iter().copied());
                let masks = &mut next_shadow[(bit / CacheLine::BITS) as usize];
                for kept in 0..=tier.leaf_width {
                    let clipped = rest.iter().map(|&length| length.min(kept));
                    let left = layout.bit(rows, std::iter::once(kept).chain(clipped));
                    bits::set(&mut masks[left as usize..], bit % CacheLine::BITS);
                }
                if !Ranking::advance(&mut rest, width) {
                    break;
                }
            }
        }
        Self { parents, widened, next_shadow }
    }

    /// Leaves only the P-positions of `open` in `line`, adds them to `found`, and returns the union
    /// of their `marks`.
    ///
    /// Open bits are taken several at a time, as candidates that an earlier one may yet strike,
    /// with no branch on which are P. There are only about 1.5 candidates to a P-position, and
    /// looking for the lowest bit anew would wait for each mask to load.
    #[inline(always)]
    fn sieve<'a, C: Cpu>(
        &self,
        cpu: C,
        (mut open, line): (C::Vector, &mut CacheLine),
        at: Place,
        found: &mut Found,
        marks: impl Fn(usize) -> &'a CacheLine,
    ) -> C::Vector {
        let (bits, ranks) = found.spare(PLACES);
        let mut count = 0;
        let mut marked = cpu.zero();
        let mut unseen = open;
        loop {
            let FirstBytes { mut values, places, more } = cpu.first_bytes(unseen);
            while values != 0 {
                let packed = values.trailing_zeros();
                values &= values - 1;
                let bit = 8 * ((places >> (packed & 56)) as u32 & 63) + packed % 8;
                let is_p = cpu.spread(open, bit);
                let parents = cpu.load(&self.parents[bit as usize]);
                open = cpu.without(open, cpu.and(parents, is_p));
                marked = cpu.or(marked, cpu.and(cpu.load(marks(bit as usize)), is_p));
                bits[count % PLACES] = at.bit + bit;
                ranks[count % PLACES] = at.rank + bit;
                count += cpu.store(is_p).0[0] as usize & 1;
            }
            if !more {
                break;
            }
            unseen = cpu.and(open, cpu.load(&AFTER_BYTE[(places >> 56) as usize % 64]));
        }
        found.keep(count);
        *line = cpu.store(open);
        marked
    }

    /// Sieves a block that is one leaf.
    #[inline(always)]
    pub fn sieve_alone<C: Cpu>(&self, cpu: C, line: &mut CacheLine, found: &mut Found) {
        self.sieve(cpu, (cpu.load(line), line), Place::default(), found, |_| &NO_BITS);
    }

    /// Sieves a sub-block that is a leaf, and returns the shadow of the row above with what it
    /// adds. The bits from `full` on have a first row as long as that row, so they widen.
    #[inline(always)]
    pub fn sieve_and_widen<C: Cpu>(
        &self,
        cpu: C,
        (line, shadow): (&mut CacheLine, C::Vector),
        full: u32,
        at: Place,
        found: &mut Found,
    ) -> C::Vector {
        let open = cpu.without(cpu.load(line), shadow);
        let widened = &*self.widened;
        let marked = self.sieve(cpu, (open, line), at, found, |bit| {
            select_unpredictable(bit < full as usize, &NO_BITS, &widened[bit])
        });
        cpu.or(shadow, cpu.or(marked, cpu.load(line)))
    }

    /// Sieves the widest leaf, and starts the first row's shadow over the next sub-block.
    #[inline(always)]
    pub fn sieve_widest<C: Cpu>(
        &self,
        cpu: C,
        line: &mut CacheLine,
        at: Place,
        found: &mut Found,
        shadow: &mut [CacheLine],
    ) {
        let before = found.len();
        let masks = &self.next_shadow[0];
        shadow[0] =
            cpu.store(self.sieve(cpu, (cpu.load(line), line), at, found, |bit| &masks[bit]));
        for (line, masks) in shadow[1..].iter_mut().zip(&self.next_shadow[1..]) {
            let mut struck = cpu.zero();
            for &bit in &found.bits()[before..] {
                struck = cpu.or(struck, cpu.load(&masks[(bit - at.bit) as usize % PLACES]));
            }
            *line = cpu.store(struck);
        }
    }
}
