//! Counting positions by a few small values, with a place for each combination of those.
//!
//! Whatever is then asked about the values has to be worked out just once for each combination.

use smallvec::SmallVec;

use super::values::column;
use super::variables::Variable;
use crate::Error;
use crate::engines::region::Counter;
use crate::engines::{Interest, Statistic};
use crate::game::{Batch, Board, Region};
use crate::runtime::Progress;

/// The values in which some positions agree, and how many of those are P and N.
pub(crate) type Combination = (SmallVec<[u32; 4]>, [u64; 2]);

/// The *place* of a combination is a number whose digits are its values.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Histogram {
    /// Each with the number of values that it can have. The cells, if they are there, come first.
    digits: Vec<(Variable, u64)>,
    /// Whether it is shown only P-positions.
    is_of_p: bool,
}

impl Histogram {
    pub fn new(region: &Region, variables: &[Variable], is_of_p: bool) -> Self {
        let mut digits = Vec::from_iter(variables.iter().map(|&x| (x, x.greatest(region) + 1)));
        digits.sort_by_key(|digit| digit.0 != Variable::Cells);
        Self { digits, is_of_p }
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.digits.iter().map(|digit| digit.0).collect()
    }

    pub fn places(&self) -> f64 {
        self.digits.iter().map(|digit| digit.1 as f64).product()
    }

    pub fn is_by_cells(&self) -> bool {
        matches!(self.digits[..], [(Variable::Cells, _)])
    }

    /// Those that occur, in order.
    pub fn combinations(self, counts: Vec<[u64; 2]>) -> impl Iterator<Item = Combination> {
        (0..).zip(counts).filter(|(_, counts)| *counts != [0; 2]).map(move |(mut place, counts)| {
            let mut values = SmallVec::from_elem(0, self.digits.len());
            for (value, (_, base)) in values.iter_mut().zip(&self.digits).rev() {
                *value = (place % base) as u32;
                place /= base;
            }
            (values, counts)
        })
    }

    /// The steps and the bytes of [`Self::count_all`].
    pub fn cost_of_counting(&self, region: &Region) -> Result<(f64, f64), Error> {
        let board = region.bounding_box();
        Ok(match (self.is_by_cells(), region.only_step()) {
            (true, Some(_)) => (0.0, 8.0 * self.places()),
            (true, None) => (0.0, Counter::new(region)?.bytes()),
            (false, _) => {
                let lists = f64::from(board.wide().rows() + 3);
                (board.about_cells() * self.places(), 8.0 * lists * self.places())
            }
        })
    }

    /// How many positions of `region` each place has, found without going through them. The variables must
    /// be [sums over the rows](Variable::is_sum_over_rows), and have the cells if those limit the region.
    pub fn count_all(&self, region: &Region, progress: &Progress) -> Result<Vec<u64>, Error> {
        let board = region.bounding_box();
        match (self.is_by_cells(), region.only_step()) {
            (true, Some(_)) => Ok(positions_by_area(board, region.cells())),
            (true, None) => Ok(Counter::new(region)?.by_cells()),
            _ if board == board.wide() => self.count_by_rows(region, progress),
            _ => {
                let digits = self.digits.iter().map(|&(x, base)| (x.transposed(), base)).collect();
                Self { digits, ..*self }.count_by_rows(&region.transposed(), progress)
            }
        }
    }

    /// What a row adds to the place of its position.
    fn place_of_row(&self, row: u32, length: u32, is_new_length: bool) -> usize {
        let add_digit = |place, &(variable, base): &(Variable, u64)| {
            place * base + u64::from(variable.added_by_row(row, length, is_new_length))
        };
        self.digits.iter().fold(0, add_digit) as usize
    }

    /// Builds up the positions from their longest rows. One with too many cells falls off the last place.
    fn count_by_rows(&self, region: &Region, progress: &Progress) -> Result<Vec<u64>, Error> {
        fn add(sums: &mut [u64], shift: usize, counts: &[u64]) {
            let sums = sums.get_mut(shift..).unwrap_or_default();
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        let board = region.bounding_box();
        let none = || vec![0; self.places() as usize];
        // By their number of rows: the positions whose rows are all longer than `length`.
        let mut longer = vec![none(); board.rows() as usize + 1];
        longer[0][0] = 1;
        // Those with `row` rows, and with one more, whose last row has just that length.
        let mut ending = none();
        let mut next = none();
        for length in (1..=board.cols()).rev() {
            progress.check()?;
            ending.fill(0);
            let mut row = 0;
            while length <= region.limit(row) {
                next.fill(0);
                add(&mut next, self.place_of_row(row, length, true), &longer[row as usize]);
                add(&mut next, self.place_of_row(row, length, false), &ending);
                add(&mut longer[row as usize], 0, &ending);
                std::mem::swap(&mut ending, &mut next);
                row += 1;
            }
            add(&mut longer[row as usize], 0, &ending);
        }
        next.fill(0);
        longer.iter().for_each(|counts| add(&mut next, 0, counts));
        Ok(next)
    }
}

impl Statistic for Histogram {
    type Total = Vec<[u64; 2]>;

    fn interest(&self) -> Interest {
        if self.is_by_cells() && self.is_of_p {
            Interest::CountsByCells
        } else {
            Interest::Positions
        }
    }

    fn empty(&self) -> Self::Total {
        vec![[0; 2]; self.places() as usize]
    }

    fn add(&self, counts: &mut Self::Total, batch: &Batch) {
        let mut places = vec![0u32; batch.len()];
        for &(variable, base) in &self.digits {
            for (place, value) in places.iter_mut().zip(&*column(batch, variable)) {
                // Only a position that does not count can wrap.
                *place = place.wrapping_mul(base as u32).wrapping_add(*value);
            }
        }
        let last = counts.len() - 1;
        for (place, known, &is_chosen) in itertools::izip!(places, &batch.known, &batch.is_chosen) {
            counts[last.min(place as usize)][known.outcome as usize] += u64::from(is_chosen);
        }
    }

    fn merge(&self, counts: &mut Self::Total, other: Self::Total) {
        let both = counts.as_flattened_mut().iter_mut().zip(other.as_flattened());
        both.for_each(|(count, more)| *count += more);
    }

    fn add_counts(&self, counts: &mut Self::Total, other: &[u64]) {
        counts.iter_mut().zip(other).for_each(|([p_positions, _], more)| *p_positions += more);
    }
}

/// The positions with each number of cells: the coefficients of the Gaussian binomial, the product
/// over k of (1 − q^(cols+k)) / (1 − q^k). Partial results may wrap, but the final ones fit.
fn positions_by_area(board: Board, most_cells: u64) -> Vec<u64> {
    let mut counts = vec![0u64; most_cells as usize + 1];
    counts[0] = 1;
    for k in 1..=board.wide().rows() as usize {
        let high = board.wide().cols() as usize + k;
        for area in (high..counts.len()).rev() {
            counts[area] = counts[area].wrapping_sub(counts[area - high]);
        }
        for area in k..counts.len() {
            counts[area] = counts[area].wrapping_add(counts[area - k]);
        }
    }
    counts
}
