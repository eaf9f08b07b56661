//! Numbering the bodies of a region.
//!
//! Bodies are numbered level by level, and in lexicographic order within a level. So a body's number
//! is the start of its level, plus for each of its rows the number of ways to lay out the cells from
//! that row down with that row shorter. A row of length 1 adds nothing.

use std::ops::RangeInclusive;

use crate::game::{Region, Rows};

/// The counts are `f64` for pricing a region of any size, and `u64` for solving one.
#[derive(Debug)]
pub struct Bodies<Count = u64> {
    /// The limits of the first row and of the cells.
    first_row: u32,
    cells: u64,
    /// The most rows in a body.
    pub height: usize,
    /// For each row of a body that can be longer than 1.
    pub rows: Vec<BodyRow<Count>>,
    /// The number of the first body of each level, and then of all bodies.
    pub starts: Vec<Count>,
}

#[derive(Debug)]
pub struct BodyRow<Count> {
    pub limit: u32,
    /// One more than the most cells below this row.
    pub width: usize,
    /// `[length][cells below]`: the ways to lay out as many cells with this row shorter.
    shorter: Vec<Count>,
}

impl<Count> BodyRow<Count> {
    #[inline(always)]
    pub fn term(&self, length: u32, below: usize) -> Count
    where
        Count: Copy,
    {
        self.shorter[length as usize * self.width + below]
    }

    /// By the number of cells below.
    #[inline]
    pub fn shorter(&self, length: u32) -> &[Count] {
        &self.shorter[length as usize * self.width..][..self.width]
    }
}

impl<Count: Copy + From<u8> + std::ops::Add<Output = Count>> Bodies<Count> {
    /// The ways to lay out exactly `cells` cells from `row` down, in rows of at most `longest`.
    fn ways(&self, row: usize, cells: usize, longest: u32) -> Count {
        let Some(counts) = self.rows.get(row) else {
            return u8::from(cells == 0 || longest > 0 && cells <= self.height - row).into();
        };
        let longest = cells.min(longest.min(counts.limit) as usize) as u32;
        match cells - longest as usize {
            0 => counts.shorter(longest)[0] + 1.into(),
            below if below >= counts.width => 0.into(),
            below => counts.shorter(longest + 1)[below - 1],
        }
    }

    /// For each length of the body's top row that a level has: that length, and how many bodies of
    /// the level have a shorter one and one no longer.
    pub fn tops(&self, level: usize) -> impl Iterator<Item = (u32, Count, Count)> {
        let (limit, width) = self.top_row();
        let least = (level + 1).saturating_sub(width).max(level.min(1)) as u32;
        let shorter =
            move |top: u32| if level == 0 { 0.into() } else { self.ways(0, level, top - 1) };
        (least..=limit.min(level as u32).min(self.longest(level)))
            .map(move |top| (top, shorter(top), self.ways(0, level, top)))
    }
}

impl<Count> Bodies<Count> {
    /// The limit and the width of the body's top row, even if that has no counts.
    pub fn top_row(&self) -> (u32, usize) {
        self.rows.first().map_or((1, self.height.max(1)), |row| (row.limit, row.width))
    }

    pub fn levels(&self) -> usize {
        self.starts.len() - 1
    }

    /// The longest first row above a body of this level.
    #[inline]
    pub fn longest(&self, level: usize) -> u32 {
        (self.cells - level as u64).min(self.first_row.into()) as u32
    }

    /// The first rows of a line, whose body has this level and this top row.
    #[inline]
    pub fn first_rows(&self, level: usize, top: u32) -> RangeInclusive<u32> {
        top.max(1)..=self.longest(level)
    }
}

impl Bodies<f64> {
    /// With no counts yet.
    fn blank(region: &Region) -> (Self, usize) {
        let limits = region.limits();
        let cells = region.cells();
        let mut below = Rows::new(&limits[1..]).cells();
        let levels = below.min(cells - 1) as usize + 1;
        let row = |&limit: &u32| {
            below -= u64::from(limit);
            BodyRow { limit, width: below.min(cells) as usize + 1, shorter: Vec::new() }
        };
        let rows = limits[1..].iter().take_while(|&&limit| limit > 1).map(row).collect();
        let first_row = limits[0];
        let height = limits.len() - 1;
        (Self { first_row, cells, height, rows, starts: vec![0.0] }, levels)
    }

    /// The counts that [`Self::new`] would hold.
    pub fn entries(region: &Region) -> f64 {
        let (Self { rows, .. }, levels) = Self::blank(region);
        rows.iter().map(|x| f64::from(x.limit + 2) * x.width as f64).sum::<f64>() + levels as f64
    }

    pub fn new(region: &Region) -> Self {
        let (mut bodies, levels) = Self::blank(region);
        for row in (0..bodies.rows.len()).rev() {
            let BodyRow { limit, width, .. } = bodies.rows[row];
            let mut shorter = vec![0.0; (limit as usize + 2) * width];
            // A cell moves from the rows below into this one.
            for (length, below) in itertools::iproduct!(1..=limit, 1..width) {
                let at = length as usize * width + below;
                shorter[at + width - 1] = shorter[at] + bodies.ways(row + 1, below, length);
            }
            bodies.rows[row].shorter = shorter;
        }
        for level in 0..levels {
            let size = bodies.ways(0, level, bodies.longest(level));
            bodies.starts.push(bodies.starts[level] + size);
        }
        bodies
    }

    /// The counts that are used are exact for any region that fits in a memory.
    pub fn exact(self) -> Bodies {
        let whole = |counts: Vec<f64>| counts.into_iter().map(|count| count as u64).collect();
        let Self { first_row, cells, height, rows, starts } = self;
        let rows = rows.into_iter();
        let rows =
            rows.map(|x| BodyRow { limit: x.limit, width: x.width, shorter: whole(x.shorter) });
        Bodies { first_row, cells, height, rows: rows.collect(), starts: whole(starts) }
    }
}

impl Bodies {
    /// The number and the level of `body`.
    pub fn number(&self, body: &[u32]) -> (u64, usize) {
        let long = body.partition_point(|&length| length > 1);
        let mut number = 0;
        let mut cells = body.len() - long;
        for (&length, row) in body[..long].iter().zip(&self.rows).rev() {
            number += row.shorter(length)[cells];
            cells += length as usize;
        }
        (self.starts[cells] + number, cells)
    }

    /// The number of positions with each number of cells, from 0.
    pub fn positions_by_cells(&self) -> Vec<u64> {
        let mut changes = vec![0u64; self.cells as usize + 2];
        for level in 0..self.levels() {
            for (top, before, through) in self.tops(level) {
                let (first, last) = self.first_rows(level, top).into_inner();
                let start = level + first as usize;
                let end = level + last as usize + 1;
                changes[start] = changes[start].wrapping_add(through - before);
                changes[end] = changes[end].wrapping_sub(through - before);
            }
        }
        let counts = changes[1..=self.cells as usize].iter().scan(0u64, |count, &change| {
            *count = count.wrapping_add(change);
            Some(*count)
        });
        std::iter::once(1).chain(counts).collect()
    }
}
