//! The bars of four to seven rows in `data/`, against a solver that shares no code with the engines.
//!
//! A line is all the positions with one body, the rows from the second on. Its P-position, if it has one,
//! has the shortest first row from which no bite in the body wins. The lines are taken in lexicographic order.

use itertools::Itertools;
use num_integer::binomial;

use crate::run::{data, numbers};

/// Follows the last set, so that every set can be read in whole words.
const PADDING: [u8; 8] = [0; 8];

/// The first-row lengths from which a bite in one row of the body wins.
///
/// There is a set of them for each filling of the rows below that one, in lexicographic order.
#[derive(Default)]
struct Struck {
    sets: Vec<u8>,
    /// Where the set of the next line starts.
    next: usize,
}

impl Struck {
    /// Adds the fillings that have a row of `length`. A bite leaves of each what it leaves of its copy
    /// cut to `length - 1`, so they start with the same set.
    fn admit(&mut self, length: usize, rows_below: usize, set_bytes: usize) {
        self.sets.truncate(self.sets.len() - PADDING.len());
        for shorter_rows in (0..rows_below).rev() {
            let bytes = binomial(length - 1 + shorter_rows, shorter_rows) * set_bytes;
            self.sets.reserve_exact(bytes + PADDING.len());
            self.sets.extend_from_within(self.sets.len() - bytes..);
        }
        self.sets.extend(PADDING);
    }

    /// The sets of the next lines, which have this many bytes, and a word more.
    fn take(&mut self, bytes: usize) -> &mut [u8] {
        self.next += bytes;
        &mut self.sets[self.next - bytes..self.next + PADDING.len()]
    }

    fn drop_first_bytes(&mut self, set_bytes: usize) {
        let mut places = (0..set_bytes).cycle();
        self.sets.truncate(self.sets.len() - PADDING.len());
        self.sets.retain(|_| places.next() != Some(0));
        self.sets.extend(PADDING);
        self.sets.shrink_to_fit();
    }
}

/// `INNER` counts the rows between the first and the last.
struct Solver<F, const INNER: usize> {
    cols: usize,
    body: Vec<usize>,
    struck: [Struck; INNER],
    /// The length that the first bit of a set stands for. No first row is shorter than the second.
    first_length: usize,
    set_bytes: usize,
    /// The lengths that a first row can have above this second row.
    possible: Vec<u64>,
    /// Those of them from which no bite in the last row wins.
    open: Vec<u64>,
    found: F,
}

impl<F: FnMut(usize, &[usize]), const INNER: usize> Solver<F, INNER> {
    fn solve_from(&mut self, row: usize, longest: usize) {
        let rows_below = INNER - row;
        if rows_below == 0 {
            return self.solve_last_row(longest);
        }
        self.struck[row].sets.clear();
        self.struck[row].sets.resize(self.set_bytes + PADDING.len(), 0);
        for length in 0..=longest {
            if row == 0 {
                self.rule_out_below(length.max(1));
            }
            if length > 0 {
                self.struck[row].admit(length, rows_below, self.set_bytes);
            }
            self.body[row] = length;
            self.struck[row].next = 0;
            self.solve_from(row + 1, length);
        }
    }

    fn rule_out_below(&mut self, shortest: usize) {
        if shortest == self.first_length + 8 {
            self.struck[0].drop_first_bytes(self.set_bytes);
            self.first_length = shortest;
            self.set_bytes -= 1;
        }
        self.possible = vec![0; self.set_bytes.div_ceil(8)];
        for bit in shortest - self.first_length..=self.cols - self.first_length {
            self.possible[bit / 64] |= 1 << (bit % 64);
        }
    }

    fn solve_last_row(&mut self, longest: usize) {
        let set_bytes = self.set_bytes;
        self.open.clone_from(&self.possible);
        let open = &mut self.open[..];
        let mut sets = self.struck.each_mut().map(|x| x.take((longest + 1) * set_bytes));
        for length in 0..=longest {
            let start = length * set_bytes;
            // A word may run on past the end of its set, where nothing is open.
            let word = |set: &[u8], at| u64::from_le_bytes(set[at..at + 8].try_into().unwrap());
            let left =
                |at| sets.iter().fold(open[at], |x: u64, set| x & !word(set, start + 8 * at));
            let Some((at, left)) = (0..open.len()).map(|at| (at, left(at))).find(|x| x.1 != 0)
            else {
                continue;
            };
            let bit = 64 * at + left.trailing_zeros() as usize;
            open[at] ^= 1 << (bit % 64);
            sets.iter_mut().for_each(|set| set[start + bit / 8] |= 1 << (bit % 8));
            if self.first_length + bit == self.body[0] {
                // With any longer second row, a bite in the first row leads here.
                sets[0][start..][..set_bytes].fill(u8::MAX);
            }
            self.body[INNER] = length;
            (self.found)(self.first_length + bit, &self.body);
        }
    }
}

/// Calls `found` with the first row and the body of each P-position of the board.
fn solve<const INNER: usize>(cols: usize, found: impl FnMut(usize, &[usize])) {
    let mut solver = Solver {
        cols,
        body: vec![0; INNER + 1],
        struck: [(); INNER].map(|()| Struck::default()),
        first_length: 0,
        set_bytes: cols / 8 + 1,
        possible: Vec::new(),
        open: Vec::new(),
        found,
    };
    solver.solve_from(0, cols);
}

/// The lines of a table on the bars with these rows, from the square to this many columns.
fn bars<const N: usize>(table: &str, rows: usize, cols: usize) -> Vec<[usize; N]> {
    let lines = numbers::<N>(table).into_iter().map(|line| line.map(|x| x as usize));
    lines.filter(|line| line[0] == rows && (rows..=cols).contains(&line[1])).collect()
}

fn confirm(rows: usize, cols: usize) {
    let mut by_first_row = vec![0; cols + 1];
    let mut openings = Vec::new();
    let solve = [solve::<2>, solve::<3>, solve::<4>, solve::<5>][rows - 4];
    solve(cols, |first, body: &[usize]| {
        by_first_row[first] += 1;
        let last = body[rows - 2];
        if first >= rows && body.iter().all(|&length| length == first || length == last) {
            let whole_rows = 1 + body.iter().filter(|&&length| length == first).count();
            openings.push([rows, first, whole_rows + 1, last + 1, rows - whole_rows, first - last]);
        }
    });
    openings.sort();
    assert_eq!(bars::<6>(&data("openings.csv"), rows, cols), openings);
    for (line, cols) in
        bars::<5>(&data("rectangles.csv"), rows, cols).into_iter().zip_eq(rows..=cols)
    {
        let p_positions = by_first_row[..=cols].iter().sum();
        let winning_moves = openings.iter().filter(|x| x[1] == cols).count();
        assert_eq!(line, [rows, cols, binomial(rows + cols, rows), p_positions, winning_moves]);
    }
}

#[test]
fn the_first_columns_are_confirmed() {
    for (rows, cols) in [(4, 600), (5, 200), (6, 100), (7, 63), (7, 64)] {
        confirm(rows, cols);
    }
}

#[test]
#[ignore = "takes five minutes and 0.6 GB in a release build"]
fn slow_4x3933_is_confirmed() {
    confirm(4, 3933);
}

#[test]
#[ignore = "takes eight minutes and 2.7 GB in a release build"]
fn slow_5x1034_is_confirmed() {
    confirm(5, 1034);
}

#[test]
#[ignore = "takes 15 minutes and 8 GB in a release build"]
fn slow_6x435_is_confirmed() {
    confirm(6, 435);
}

#[test]
#[ignore = "takes half an hour and 17.5 GB in a release build"]
fn slow_7x239_is_confirmed() {
    confirm(7, 239);
}
