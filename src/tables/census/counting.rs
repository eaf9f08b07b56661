//! Counting for a census, in the quickest of three ways:
//!
//! 1. Some engines count by shape or by Grundy value themselves.
//! 2. If the variables have few combinations, the positions are counted by those. Where the variables need
//!    no solving, only the P-positions are gone through, and the others are counted by arithmetic.
//! 3. Otherwise each position is put in its group as it goes by.
//!
//! After the first two, the combinations are grouped.

use itertools::Itertools;
use smallvec::smallvec;

use super::{Census, Count};
use crate::collect::census::{Grouping, Groups};
use crate::collect::histogram::{Combination, Histogram};
use crate::collect::narrowing::Narrowed;
use crate::collect::shapes::{Shapes, positions_with_shape};
use crate::collect::variables::Variable::{self, Cells, Cols, Grundy, Outcome, Rows, WinningMoves};
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::region::Size;
use crate::engines::{Collector, GrundyCounts, Job, Load, Positions, Question};
use crate::expr::Total;
use crate::game::Board;
use crate::solver::Solver;
use crate::{Error, choice};

const SECONDS_TO_COUNT: f64 = 1.2e-8;
const CELLS_TO_TRY: u64 = 24;
/// A histogram with more places, or one that takes a larger share of the memory, is not made.
const MOST_PLACES: f64 = (1 << 20) as f64;
const MOST_BYTES_TO_COUNT: f64 = 64e6;
const MOST_OF_THE_MEMORY: f64 = 0.125;
/// Going through a position takes as long as so many steps of counting by arithmetic.
const STEPS_PER_POSITION: f64 = 4.0;
const BYTES_PER_LINE: f64 = 120.0;

/// Some variables, and the combinations of their values in order.
type Counted = (Vec<Variable>, Box<dyn Iterator<Item = Combination>>);

impl Census {
    /// Sorted by their values. Counted by cells alone, every number of cells has a line. Otherwise
    /// only the values that occur have one.
    pub fn counts(&self, solver: &Solver) -> Result<Vec<Count>, Error> {
        self.try_small_positions(solver)?;
        let counts = self.count_in(&Job::new(solver.to_solve()?))?;
        if self.variables() == Some(vec![Cells]) && self.grouping.among.is_some() && self.is_census
        {
            return Ok(self.with_zeros(counts)?.collect());
        }
        Ok(counts)
    }

    /// An expression that cannot be counted by mostly shows that at once.
    pub(crate) fn try_small_positions(&self, solver: &Solver) -> Result<(), Error> {
        if self.variables().is_some() {
            return Ok(());
        }
        let storeless = solver.to_solve()?.with_store(None);
        let region = self.region.with_cells(self.region.cells().min(CELLS_TO_TRY));
        let small = Self { region, ..self.clone() };
        let narrowed = Narrowed::new(&small.region, self.need(), self.grouping.among.as_ref());
        small.group_each(&Job::silent(&storeless), &narrowed, self.grouping.clone()).map(drop)
    }

    fn count_in(&self, job: &Job) -> Result<Vec<Count>, Error> {
        let narrowed = Narrowed::new(&self.region, self.need(), self.grouping.among.as_ref());
        let among = self.grouping.among.clone().filter(|_| !narrowed.is_exact);
        let most_groups = (job.settings.memory as f64 / 2.0 / self.bytes_per_group(1)) as usize;
        let grouping = Grouping { among, most_groups, ..self.grouping.clone() };
        if let Some((variables, combinations)) =
            self.count_by_variables(job, &narrowed, &grouping)?
        {
            if grouping.is_just_by(&variables) && self.is_census {
                let is_counted = |(values, _): &Combination| !self.is_by_shape || values[0] > 0;
                let count = |(values, counts): Combination| {
                    self.count(values.into_iter().map(i64::from).collect(), counts, &[])
                };
                return combinations.filter(is_counted).map(count).collect();
            }
            match grouping.regroup(&variables, combinations) {
                // Only going through the positions can tell the smallest with a fault.
                Err(Error::Claim(_)) => {}
                groups => return self.lines(groups?),
            }
        }
        self.lines(self.group_each(job, &narrowed, grouping)?)
    }

    fn lines(&self, mut groups: Groups) -> Result<Vec<Count>, Error> {
        let count = |(values, counts, totals): (Box<[i64]>, _, _)| {
            self.count(values.into(), counts, totals)
        };
        let mut lines: Vec<_> = groups.sorted().map(count).try_collect()?;
        if lines.is_empty() && self.grouping.by.is_empty() {
            lines.push(self.count(Vec::new(), [0; 2], &[])?);
        }
        Ok(lines)
    }

    /// In the tables of so many threads, and as a line.
    fn bytes_per_group(&self, threads: usize) -> f64 {
        let totals = Total::MOST_BYTES * self.grouping.summaries.len();
        (threads + 1) as f64 * (90 + 8 * self.grouping.by.len() + totals) as f64
    }

    fn held_for_groups(&self, threads: usize, load: Load) -> f64 {
        let groups = self.grouping.groups(load.board, load.region.cells(), load.positions);
        self.bytes_per_group(threads) * groups
    }

    /// `None` if neither of the first two ways will do.
    fn count_by_variables(
        &self,
        job: &Job,
        narrowed: &Narrowed,
        grouping: &Grouping,
    ) -> Result<Option<Counted>, Error> {
        let is_of_p = narrowed.need.moves().is_none();
        let mut variables = grouping.variables();
        variables.retain(|&x| x != Outcome && !(is_of_p && [Grundy, WinningMoves].contains(&x)));
        let are_among = |some: &[Variable]| variables.iter().all(|x| some.contains(x));
        let wanted = narrowed.need.wanted;
        match narrowed.region.board() {
            Some(board) if are_among(&[Rows, Cols]) && wanted.count() == 0 => {
                by_shape(job, board, narrowed).map(Some)
            }
            Some(board) if are_among(&[Cells, Grundy]) && wanted.grundy && !wanted.remoteness => {
                by_grundy(job, board, variables.contains(&Cells)).map(Some)
            }
            _ => self.by_histogram(job, narrowed, &variables),
        }
    }

    fn by_histogram(
        &self,
        job: &Job,
        narrowed: &Narrowed,
        variables: &[Variable],
    ) -> Result<Option<Counted>, Error> {
        let Narrowed { region, need, .. } = narrowed;
        let room = MOST_OF_THE_MEMORY * job.settings.memory as f64;
        let bytes = |histogram: &Histogram| 16.0 * job.threads() as f64 * histogram.places();
        let fits = |histogram: &Histogram, more: f64| {
            let is_small = histogram.places() <= MOST_PLACES && more <= MOST_BYTES_TO_COUNT;
            histogram.is_by_cells() || is_small && bytes(histogram) + more <= room
        };
        let count = |histogram: &Histogram, narrowed: &Narrowed, more: f64| {
            let held = |load: Load| bytes(histogram) + more + self.held_for_groups(0, load);
            let purpose =
                Purpose { order: Order::Any, seconds_each: SECONDS_TO_COUNT, held: &held };
            Walk::admit(job, narrowed, purpose)?.sum(job, histogram.clone())
        };
        let counted = |histogram: Histogram, counts| -> Counted {
            (histogram.variables(), Box::new(histogram.combinations(counts)))
        };

        let need_no_solving = !need.has_values() && variables.iter().all(|x| x.is_sum_over_rows());
        if need.moves().is_some() && need_no_solving {
            let cells = region.is_limited_by_cells().then_some(Cells);
            let variables = variables.iter().copied().chain(cells).unique().collect_vec();
            let histogram = Histogram::new(region, &variables, true);
            let (steps, more) = histogram.cost_of_counting(region)?;
            let positions = || Size::at_most(&region.limits(), region.cells()).positions;
            if fits(&histogram, more) && (steps == 0.0 || steps <= STEPS_PER_POSITION * positions())
            {
                let mut counts =
                    count(&histogram, &Narrowed::new(region, Positions::P, None), more)?;
                for ([p, n], all) in
                    counts.iter_mut().zip(histogram.count_all(region, &job.progress)?)
                {
                    *n = all - *p;
                }
                return Ok(Some(counted(histogram, counts)));
            }
        }
        let histogram = Histogram::new(region, variables, need.moves().is_none());
        let counts = fits(&histogram, 0.0).then(|| count(&histogram, narrowed, 0.0)).transpose()?;
        Ok(counts.map(|counts| counted(histogram, counts)))
    }

    fn group_each(
        &self,
        job: &Job,
        narrowed: &Narrowed,
        grouping: Grouping,
    ) -> Result<Groups, Error> {
        let held = |load: Load| self.held_for_groups(job.threads(), load);
        let purpose = Purpose { order: Order::Any, seconds_each: SECONDS_TO_COUNT, held: &held };
        let walk = Walk::admit(job, narrowed, purpose)?;
        let most_groups = (walk.room(job) / self.bytes_per_group(job.threads())) as usize;
        let mut groups = walk.sum(job, Grouping { most_groups, ..grouping })?;
        groups.fault.take().map_or(Ok(groups), |(_, fault)| Err(fault.into()))
    }
}

fn by_shape(job: &Job, board: Board, narrowed: &Narrowed) -> Result<Counted, Error> {
    let each = 8.0 * job.threads() as f64 + BYTES_PER_LINE;
    let question =
        Question::new(board, Positions::P).holding(|load| load.board.about_cells() * each);
    let stream = choice::ask(job, &question)?.into_stream();
    let shapes = Collector::new(Shapes::new(stream.frame.view), &stream.frame, job.threads());
    stream.run(job, &[&shapes])?;
    let counts = shapes.statistic.by_shape(&shapes.take_total());
    let has_all = narrowed.need.moves().is_some();
    let combination = move |bar: Board| {
        let p_positions = counts.get(bar);
        let others = if has_all { positions_with_shape(bar) - p_positions } else { 0 };
        (smallvec![bar.rows(), bar.cols()], [p_positions, others])
    };
    let empty = (has_all || narrowed.has_empty).then(|| (smallvec![0, 0], [0, 1]));
    let all = empty.into_iter().chain(board.rectangles().map(combination));
    Ok((vec![Rows, Cols], Box::new(all.filter(|(_, counts)| *counts != [0; 2]))))
}

fn by_grundy(job: &Job, board: Board, by_cells: bool) -> Result<Counted, Error> {
    job.ignores_store();
    let found = choice::ask(job, &Question::new(board, GrundyCounts { by_cells }))?;
    let with_cells = move |(cells, line): (u32, Vec<u64>)| {
        (0..).zip(line).filter(|&(_, positions)| positions > 0).map(move |(grundy, positions)| {
            let values = if by_cells { smallvec![cells, grundy] } else { smallvec![grundy] };
            (values, if grundy == 0 { [positions, 0] } else { [0, positions] })
        })
    };
    let variables = if by_cells { vec![Cells, Grundy] } else { vec![Grundy] };
    Ok((variables, Box::new((0..).zip(found).flat_map(with_cells))))
}
