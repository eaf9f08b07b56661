//! Hooks, which need no search: a first row and a first column are two heaps of Nim.

use crate::game::{Bite, Board, Outcome, Rows};

/// The hooks that fit in a board.
#[derive(Debug)]
pub(crate) struct Hooks(pub Board);

impl Hooks {
    pub fn holds(&self, rows: Rows) -> bool {
        rows.is_hook() && rows.fit_in(self.0)
    }

    pub fn outcome(rows: Rows) -> Outcome {
        Outcome::p_if(!rows.is_empty() && rows.len() as u32 == rows.cols())
    }

    /// The bite that cuts the longer arm to the length of the shorter.
    pub fn winning_moves(rows: Rows) -> Vec<Bite> {
        let (height, width) = (rows.len() as u32, rows.cols());
        match height.cmp(&width) {
            std::cmp::Ordering::Less => vec![Bite { row: 1, col: height + 1 }],
            std::cmp::Ordering::Equal => Vec::new(),
            std::cmp::Ordering::Greater => vec![Bite { row: width + 1, col: 1 }],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Below, Reference};

    #[test]
    fn agrees_with_the_reference() {
        let reference = Reference::solve("6x8".parse().unwrap()).unwrap();
        let all = Below::new(vec![8, 1, 1, 1, 1, 1]);
        for lengths in (0..all.count()).map(|rank| all.unrank(rank)) {
            let rows = Rows::new(&lengths);
            assert_eq!(Some(Hooks::outcome(rows)), reference.outcome(&rows.to_staircase()));
            assert_eq!(
                Some(Hooks::winning_moves(rows)),
                reference.winning_moves(&rows.to_staircase())
            );
        }
    }
}
