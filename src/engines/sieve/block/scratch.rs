//! One thread's working space.

use super::found::Found;
use super::layout::Layout;
use crate::Error;
use crate::runtime::Buffer;

/// Room for the largest block of a sweep, which the plan keeps small.
#[derive(Debug)]
pub struct Scratch {
    /// The block to be sieved, at the start.
    pub open: Buffer,
    /// One shadow for each row of the block. Before the sieve, the marking works here.
    pub shadows: Buffer,
    pub found: Found,
}

impl Scratch {
    /// The lines of `open` and of `shadows`.
    pub fn lines(layout: &Layout) -> [usize; 2] {
        let mut open = 1;
        let mut shadows = 1;
        for rows in 1..=layout.rows() {
            let lines = |of_rows| layout.tier(of_rows).lines(layout.tier(rows).width());
            open = open.max(lines(rows));
            shadows = shadows.max((1..rows).map(|rows| lines(rows) + 1).sum());
        }
        [open, shadows]
    }

    pub fn new(layout: &Layout) -> Result<Self, Error> {
        let [open, shadows] = Self::lines(layout);
        Ok(Self {
            open: Buffer::new(open)?,
            shadows: Buffer::new(shadows)?,
            found: Found::default(),
        })
    }
}
