//! Counting for a census. Some values have a quicker way than going through every position.

use itertools::Itertools;

use super::{Census, Count};
use crate::collect::areas::{Areas, positions_by_area};
use crate::collect::census::Grouping;
use crate::collect::narrowing::Narrowed;
use crate::collect::shapes::{Shapes, positions_with_shape};
use crate::collect::variables::Variable;
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::region::Counter;
use crate::engines::{Collector, GrundyCounts, Job, Load, Positions, Question, Settings};
use crate::game::Board;
use crate::solver::Solver;
use crate::{Error, choice};

const SECONDS_TO_COUNT: f64 = 3e-8;
const CELLS_TO_TRY: u64 = 24;

/// A count on each thread, and a line.
fn bytes_each(job: &Job) -> f64 {
    8.0 * job.threads() as f64 + 120.0
}

impl Census {
    /// Sorted by their values. Counted by cells alone, every number of cells has a line. Otherwise
    /// only the values that occur have one.
    pub fn counts(&self, solver: &Solver) -> Result<Vec<Count>, Error> {
        use Variable::{Cells, Cols, Grundy, Rows};
        let job = &Job::new(solver.to_solve()?);
        let has_all = self.grouping.among.is_none();
        let by = self.variables().unwrap_or_default();
        match (&by[..], self.region.board()) {
            ([Cells], _) if has_all => self.by_cells(job),
            ([Rows, Cols], Some(board)) if has_all && self.is_by_shape => self.by_shape(job, board),
            ([Grundy] | [Cells, Grundy], Some(board)) if has_all => self.by_grundy(job, board),
            ([Cells], _) => Ok(self.with_zeros(self.by_any(job)?)?.collect()),
            ([], _) => self.try_small_positions(job.settings).and_then(|()| self.by_any(job)),
            _ => self.by_any(job),
        }
    }

    /// An expression that cannot be counted by mostly shows that at once.
    fn try_small_positions(&self, settings: &Settings) -> Result<(), Error> {
        let storeless = settings.with_store(None);
        let region = self.region.with_cells(self.region.cells().min(CELLS_TO_TRY));
        Self { region, ..self.clone() }.by_any(&Job::silent(&storeless)).map(drop)
    }

    /// Only the P-positions are gone through. The others are counted by arithmetic.
    fn by_cells(&self, job: &Job) -> Result<Vec<Count>, Error> {
        let region = &self.region;
        let cells = self.region.cells();
        let counter = region.only_step().is_none().then(|| Counter::new(region)).transpose()?;
        let counter_bytes = counter.as_ref().map_or(0.0, Counter::bytes);
        let held = |load: Load| load.region.cells() as f64 * bytes_each(job) + counter_bytes;
        let purpose = Purpose { order: Order::Any, seconds_each: SECONDS_TO_COUNT, held: &held };
        let p_positions =
            Walk::admit(job, region, Positions::P, purpose)?.sum(job, Areas(cells))?;
        let positions = match counter {
            Some(counter) => counter.by_cells(),
            None => positions_by_area(region.bounding_box(), cells),
        };
        let lines = itertools::izip!(0.., positions, p_positions);
        Ok(lines.map(|(cells, all, p)| self.count([cells], all, p)).collect())
    }

    fn by_shape(&self, job: &Job, board: Board) -> Result<Vec<Count>, Error> {
        let held = |load: Load| load.board.about_cells() * bytes_each(job);
        let question = Question::new(board, Positions::P).holding(held);
        let stream = choice::ask(job, &question)?.into_stream();
        let shapes = Collector::new(Shapes::new(stream.frame.view), &stream.frame, job.threads());
        stream.run(job, &[&shapes])?;
        let counts = shapes.statistic.by_shape(&shapes.take_total());
        let count = |x: Board| {
            self.count([x.rows(), x.cols()].map(i64::from), positions_with_shape(x), counts.get(x))
        };
        Ok(board.rectangles().map(count).collect())
    }

    fn by_grundy(&self, job: &Job, board: Board) -> Result<Vec<Count>, Error> {
        job.ignores_store();
        let by_cells = self.grouping.by.len() == 2;
        let found = choice::ask(job, &Question::new(board, GrundyCounts { by_cells }))?;
        let mut counts = Vec::new();
        for (cells, line) in (0..).zip(found) {
            for (grundy, positions) in (0..).zip(line).filter(|&(_, positions)| positions > 0) {
                let values = if by_cells { vec![cells, grundy] } else { vec![grundy] };
                counts.push(self.count(values, positions, if grundy == 0 { positions } else { 0 }));
            }
        }
        Ok(counts)
    }

    fn by_any(&self, job: &Job) -> Result<Vec<Count>, Error> {
        let each = (job.threads() + 1) as f64 * (90.0 + 8.0 * self.headings.len() as f64);
        let held = |load: Load| {
            each * self.grouping.groups(load.board, load.region.cells(), load.positions)
        };
        let purpose = Purpose { order: Order::Any, seconds_each: SECONDS_TO_COUNT, held: &held };
        let narrowed = Narrowed::new(&self.region, self.need(), self.grouping.among.as_ref());
        let among = self.grouping.among.clone().filter(|_| !narrowed.is_exact);
        let walk = Walk::admit(job, &narrowed.region, narrowed.need, purpose)?;
        let mut groups = walk.sum(job, Grouping { among, ..self.grouping.clone() })?;
        if let Some((_, error)) = groups.error.take() {
            return Err(error.into());
        }
        let counts = groups.into_counts().sorted_unstable();
        Ok(counts.map(|(values, [all, p])| self.count(values, all, p)).collect())
    }
}
