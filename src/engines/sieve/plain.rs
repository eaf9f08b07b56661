//! The shadow sieve in its plain form: one `bool` a position, no vectors, no padding, no threads.
//! It is here to be read, and to stand between the reference solver and the tuned sieve in tests.
//!
//! `block(r, t)` lists the staircases of `r` rows, none longer than `t`, in lexicographic order.
//! Those whose first row is `u` are a *sub-block*: `u`, followed by each *rest* in `block(r-1, u)`.
//! The first row's *shadow* marks each rest for which a bite in that row wins.
//!
//! The 3×3 board, where `#` is struck by the shadow, `P` is found, and `.` is N by a lower bite:
//!
//! ```text
//!     rest    00  10  11  20  21  22  30  31  32  33
//!     u = 0   #                                           the empty board is not P
//!     u = 1   P   .   .                                   1
//!     u = 2   #   P   .   .   P   .                       2 1, and 2 2 1
//!     u = 3   #   #   P   P   #   .   .   #   .   .       3 1 1, and 3 2
//! ```
//!
//! `2 1` is P, so `3 1` is struck. `2 2 1` is P, so `3 2 1` is struck, and so is `3 3 1`: cutting
//! the first row to 2 cuts the second row too. Copying marks to such new rests is called
//! *widening*.
//!
//! Each of the `r` levels of the recursion touches each position a fixed number of times. Trying
//! every bite would take `r` × `t` steps for each.

use num_integer::binomial;

/// The number of staircases in `block(rows, width)`.
fn size(rows: usize, width: usize) -> usize {
    binomial(rows + width, rows)
}

/// Sieves `block(rows, width)`. Before, a position is true unless a bite above these rows wins from
/// it. After, it is true exactly if it is P.
fn sieve(rows: usize, width: usize, mut open: &mut [bool]) {
    if rows == 0 {
        return;
    }
    let mut shadow = vec![false];
    for first in 0..=width {
        let sub_block;
        (sub_block, open) = open.split_at_mut(size(rows - 1, first));
        for (is_open, is_struck) in sub_block.iter_mut().zip(&shadow) {
            *is_open &= !is_struck;
        }
        sieve(rows - 1, first, sub_block);
        for (is_struck, is_p) in shadow.iter_mut().zip(sub_block) {
            *is_struck |= *is_p;
        }
        shadow = widened(rows - 1, first, &shadow);
    }
}

/// From marks on `block(rows, width)` to marks on `block(rows, width + 1)`. Each new staircase
/// takes the mark of itself with its rows cut to `width`.
fn widened(rows: usize, width: usize, marks: &[bool]) -> Vec<bool> {
    if rows == 0 {
        return marks.to_vec();
    }
    // The new staircases have a first row of `width + 1`, so they are cut into the last sub-block.
    let last_sub_block = &marks[marks.len() - size(rows - 1, width)..];
    [marks, &widened(rows - 1, width, last_sub_block)].concat()
}

/// The ranks of the P-positions of a board: their places in lexicographic order.
pub fn p_ranks(rows: usize, cols: usize) -> Vec<u64> {
    let mut open = vec![true; size(rows, cols)];
    // The player who left the empty board has eaten the poison.
    open[0] = false;
    sieve(rows, cols, &mut open);
    (0..).zip(open).filter(|&(_, is_p)| is_p).map(|(rank, _)| rank).collect()
}

#[test]
fn finds_the_p_positions_of_the_worked_example() {
    // The four lines of the table start at the ranks 0, 1, 4 and 10.
    assert_eq!(p_ranks(3, 3), [1, 4 + 1, 4 + 4, 10 + 2, 10 + 3]);
}
