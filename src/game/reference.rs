//! The solver written straight from the rules. Every faster engine is tested against it.

use bitvec::vec::BitVec;

use super::{Bite, Board, Outcome, Ranking, Staircase};

/// The outcome of every position of a small board, found by trying every move.
///
/// ```
/// use chomp_sieve::game::{Bite, Board, Reference, Staircase};
///
/// let solved = Reference::solve(Board::new(5, 9)?)?;
/// let bar = Staircase::from_rows(&[9; 5])?;
/// assert_eq!(solved.winning_moves(&bar), Some(vec![Bite { row: 3, col: 6 }]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Reference {
    board: Board,
    ranking: Ranking,
    is_p: BitVec,
}

/// A board on which the reference solver would have to try more than 10¹¹ moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is too large for the reference solver; use the sieve")]
pub struct TooLargeForReference(Board);

impl Reference {
    /// Solves every position that fits in `board`.
    pub fn solve(board: Board) -> Result<Self, TooLargeForReference> {
        let moves = board.positions().and_then(|positions| positions.checked_mul(board.cells()));
        if moves.is_none_or(|moves| moves > 100_000_000_000) {
            return Err(TooLargeForReference(board));
        }
        let ranking = Ranking::new(board);
        let mut rows = vec![0; board.rows() as usize];
        // The empty board is N: the previous player has just eaten the poison.
        let mut is_p = BitVec::repeat(false, 1);
        // A bite lowers the rank, so whatever it leaves has been solved already.
        while Ranking::advance(&mut rows, board.cols()) {
            let wins = |row: usize, kept: u32| {
                let (above, below) = rows.split_at(row);
                let left = above.iter().copied().chain(below.iter().map(|&x| x.min(kept)));
                is_p[ranking.rank(rows.len(), left) as usize]
            };
            let can_win = (0..rows.len()).any(|row| (0..rows[row]).any(|kept| wins(row, kept)));
            is_p.push(!can_win);
        }
        Ok(Self { board, ranking, is_p })
    }

    /// The outcome of `position`, or `None` if it does not fit in the board.
    pub fn outcome(&self, position: &Staircase) -> Option<Outcome> {
        let rows = position.rows();
        let board_rows = self.board.rows() as usize;
        let fits = rows.len() <= board_rows && rows.iter().all(|&x| x <= self.board.cols());
        fits.then(|| Outcome::p_if(self.is_p[self.ranking.rank(board_rows, rows) as usize]))
    }

    /// Every bite that leaves a P-position, or `None` if `position` does not fit in the board.
    pub fn winning_moves(&self, position: &Staircase) -> Option<Vec<Bite>> {
        self.outcome(position)?;
        let leaves = |bite| position.after(bite).and_then(|left| self.outcome(&left));
        Some(position.bites().filter(|&bite| leaves(bite) == Some(Outcome::P)).collect())
    }

    #[cfg(test)]
    pub(crate) fn rank(&self, position: &Staircase) -> usize {
        self.ranking.rank(self.board.rows() as usize, position.rows()) as usize
    }

    /// By rank: what `rule` makes of the values of a position's moves, without eating the poison.
    #[cfg(test)]
    fn values(&self, rule: impl Fn(Vec<u16>) -> u16) -> Vec<Option<u16>> {
        let mut rows = vec![0; self.board.rows() as usize];
        let mut values = vec![None];
        while Ranking::advance(&mut rows, self.board.cols()) {
            let bites = (0..rows.len()).flat_map(|row| (0..rows[row]).map(move |kept| (row, kept)));
            let moves = bites.filter_map(|(row, kept)| {
                let left =
                    rows[..row].iter().copied().chain(rows[row..].iter().map(|&x| x.min(kept)));
                values[self.ranking.rank(rows.len(), left) as usize]
            });
            values.push(Some(rule(moves.collect())));
        }
        values
    }

    #[cfg(test)]
    pub(crate) fn grundy_values(&self) -> Vec<Option<u16>> {
        self.values(|moves| (0..).find(|value| !moves.contains(value)).unwrap())
    }

    #[cfg(test)]
    pub(crate) fn remoteness(&self) -> Vec<Option<u16>> {
        self.values(|moves| {
            let quickest_win = moves.iter().filter(|&&value| value % 2 == 0).min();
            quickest_win.or(moves.iter().max()).map_or(0, |value| value + 1)
        })
    }

    /// The ranks of the P-positions, in order.
    #[cfg(test)]
    pub(crate) fn p_ranks(&self) -> Vec<u64> {
        self.is_p.iter_ones().map(|rank| rank as u64).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_classical_theorems() {
        let solved = Reference::solve(Board::new(8, 8).unwrap()).unwrap();
        let outcome = |rows: &[u32]| solved.outcome(&Staircase::from_rows(rows).unwrap());
        assert_eq!(outcome(&[]), Some(Outcome::N));
        assert_eq!(outcome(&[9]), None);
        for long in 1..=8 {
            for short in 0..=long {
                assert_eq!(outcome(&[long, short]), Some(Outcome::p_if(long == short + 1)));
                let hook = [vec![long], vec![1; short.saturating_sub(1) as usize]].concat();
                assert_eq!(outcome(&hook), Some(Outcome::p_if(long == short.max(1))));
            }
        }
        // G. Yancey, chomp-fast.
        assert_eq!(solved.p_ranks().len(), 322);
    }

    #[test]
    fn refuses_a_board_it_could_not_finish() {
        assert!(Reference::solve(Board::new(20, 20).unwrap()).is_err());
    }
}
