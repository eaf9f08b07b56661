//! Going from one line to the next, and to the lines that a bite in its body leads to.

use std::ops::RangeInclusive;

use super::bodies::Bodies;
use crate::game::Rows;

/// One thread's place among the lines.
pub struct Line<'a> {
    bodies: &'a Bodies,
    /// The number of its body, and the cells in that.
    pub number: u64,
    pub level: usize,
    /// A first row, and then the body.
    lengths: Vec<u32>,
    /// How many of the body's rows are longer than 1.
    long: usize,
    /// `[row][cells]`: what the level and the body's rows above `row` add to the number of a body
    /// that shares them, and has so many cells from `row` down.
    above: Vec<Vec<u64>>,
    /// How many of those are up to date. Neighbouring lines share nearly all.
    known: usize,
}

/// What a bite in the body leaves.
#[derive(Clone, Copy)]
pub struct Child {
    /// The row of the body that is bitten, from 0, and the cells that are kept of it.
    pub row: usize,
    pub kept: u32,
    pub number: u64,
    pub level: usize,
}

impl<'a> Line<'a> {
    /// The line of the empty body.
    pub fn new(bodies: &'a Bodies) -> Self {
        Self { bodies, number: 0, level: 0, lengths: vec![1], long: 0, above: vec![], known: 0 }
    }

    #[inline]
    pub fn body(&self) -> &[u32] {
        &self.lengths[1..]
    }

    /// The length of the body's top row.
    #[inline]
    pub fn top(&self) -> u32 {
        self.lengths.get(1).copied().unwrap_or(0)
    }

    #[inline]
    pub fn first_rows(&self) -> RangeInclusive<u32> {
        self.bodies.first_rows(self.level, self.top())
    }

    #[inline]
    pub fn position(&mut self, first_row: u32) -> Rows<'_> {
        self.lengths[0] = first_row;
        Rows::new(&self.lengths)
    }

    pub fn go_to(&mut self, level: usize, number: u64) {
        self.level = level;
        self.number = number;
        self.known = 0;
        self.lay_out(0, level, number - self.bodies.starts[level]);
    }

    pub fn go_to_body(&mut self, body: &[u32]) {
        (self.number, self.level) = self.bodies.number(body);
        self.lengths.splice(1.., body.iter().copied());
        self.long = body.partition_point(|&length| length > 1);
        self.known = 0;
    }

    /// Steps to the next line, which must be of the same level.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.number += 1;
        // Three times in four, two rows of 1 become a row of 2.
        if self.body().len() >= self.long + 2 && self.long < self.bodies.rows.len() {
            self.long += 1;
            self.lengths[self.long] = 2;
            self.lengths.pop();
            self.known = self.known.min(self.long);
        } else {
            self.carry();
        }
    }

    /// The lowest row that can take a cell from those below it does so.
    fn carry(&mut self) {
        let height = self.body().len();
        let mut row = self.long.min(height - 2).min(self.bodies.rows.len() - 1);
        let ones = height - self.long.max(row + 1);
        let mut below = ones + self.body()[row + 1..height - ones].iter().sum::<u32>() as usize;
        while row > 0 && self.lengths[row + 1] == self.lengths[row].min(self.bodies.rows[row].limit)
        {
            below += self.lengths[row + 1] as usize;
            row -= 1;
        }
        self.lengths[row + 1] += 1;
        self.known = self.known.min(row + 1);
        self.lay_out(row + 1, below - 1, 0);
    }

    /// Fills the body from `row` down with the layout of `cells` cells that has this rank.
    #[inline]
    fn lay_out(&mut self, mut row: usize, mut cells: usize, mut rank: u64) {
        while rank > 0 || cells > self.bodies.height - row {
            let counts = &self.bodies.rows[row];
            let shorter = |length: usize| counts.shorter(length as u32)[cells - length];
            let mut least = (cells + 1).saturating_sub(counts.width).max(1);
            let mut most = cells.min(counts.limit as usize);
            while least < most {
                let middle = (least + most).div_ceil(2);
                if shorter(middle) <= rank { least = middle } else { most = middle - 1 }
            }
            rank -= shorter(least);
            cells -= least;
            row += 1;
            self.lengths.resize(self.lengths.len().max(row + 1), 1);
            self.lengths[row] = least as u32;
        }
        let stale = self.long.min(row + cells).max(row);
        self.lengths.resize(row + cells + 1, 1);
        self.lengths[row + 1..stale + 1].fill(1);
        self.long = row;
    }

    fn update_above(&mut self) {
        self.above.resize_with(self.above.len().max(self.long + 1), Vec::new);
        if self.known == 0 {
            self.bodies.starts[..=self.level].clone_into(&mut self.above[0]);
        }
        for row in self.known.max(1) - 1..self.long {
            let length = self.lengths[row + 1];
            let (done, next) = self.above.split_at_mut(row + 1);
            let terms =
                done[row][length as usize..].iter().zip(self.bodies.rows[row].shorter(length));
            next[0].clear();
            next[0].extend(terms.map(|(above, own)| above + own));
        }
        self.known = self.long + 1;
    }

    /// Calls `visit` with each child, column by column and upwards. After a column, `go_on` gets
    /// the child of its top bite, and can end the search. Both are handed `state`.
    #[inline(always)]
    pub fn children<S>(
        &mut self,
        state: &mut S,
        visit: impl Fn(&mut S, Child),
        go_on: impl Fn(&mut S, Child) -> bool,
    ) {
        if self.level == 0 {
            return;
        }
        self.update_above();
        let body = self.body();
        let level = self.level;
        let mut long = self.long;
        let child = |row, kept, above: &[u64], cells: usize, rank| Child {
            row,
            kept,
            number: above[cells] + rank,
            level: level + 1 + cells - above.len(),
        };
        let mut cells = body.len() - long;
        let mut rank = 0;
        (0..cells).for_each(|ones| visit(state, child(long + ones, 0, &self.above[long], ones, 0)));
        for kept in 0..body[0] {
            while long > 0 && body[long - 1] <= kept {
                long -= 1;
                rank += self.bodies.rows[long].shorter(kept)[cells];
                cells += kept as usize;
            }
            let mut cells = if kept == 0 { 0 } else { cells };
            let mut rank = rank;
            for (row, (counts, above)) in
                self.bodies.rows.iter().zip(&self.above[..long]).enumerate().rev()
            {
                if kept > 1 {
                    rank += counts.term(kept, cells);
                }
                cells += kept as usize;
                visit(state, child(row, kept, above, cells, rank));
            }
            if !go_on(state, child(0, kept, &self.above[0], cells, rank)) {
                return;
            }
        }
    }
}
