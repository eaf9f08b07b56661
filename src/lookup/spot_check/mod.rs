//! Checking a sample of a board against the rules while its sweep goes by, with nothing stored.

mod sample;

use rayon::prelude::*;

use self::sample::{Sample, Seen, has_three_steps, size};
use super::verify::Correctness;
use crate::engines::{
    ANY_LENGTH, Collector, FewRows, Frame, Head, Job, Offer, Positions, Question, SolvedBlock,
    Statistic, Stream, Work, few_rows,
};
use crate::game::{Batch, Board, Facts, Rows, Turn};
use crate::{Error, choice};

const SECONDS_PER_MOVE: f64 = 1.5e-7;
/// To read through a block takes less than to search it, if it has under so many P-positions for
/// each that is looked for.
const READS_PER_SEARCH: usize = 2;
/// Finding the lines that pass through a block takes as long as reading so many P-positions.
const LEAST_TO_SEARCH: usize = 16;

/// The same question about a board, with what picking its sample takes. The blocks of a mirrored
/// square, and those of a thin board, are read through.
pub(crate) fn with_sample(question: Question) -> Question {
    let wide = question.region.bounding_box().wide();
    let seconds = match wide.rows() {
        rows if rows == wide.cols() => 2e-7,
        ..=4 => 5e-8,
        _ => 2e-8,
    };
    let lines = size(wide).1;
    question.needing(|need| need.sampling(lines, seconds)).holding(|load| bytes(load.board))
}

fn bytes(board: Board) -> f64 {
    1e6 + 35.0 * size(board.wide()).1 + 80.0 * board.about_cells()
}

fn work(job: &Job, task: &str, board: Board) -> Work {
    let wide = board.wide();
    let moves = size(wide).0 * wide.cells() as f64 / 2.0;
    let seconds = SECONDS_PER_MOVE * moves / (job.threads() as f64).sqrt();
    Work::new(format!("{task} a sample of {wide}"), seconds, bytes(wide))
}

/// Adds to the job's plan the sweep of `board`, between drawing its sample and checking it.
pub(crate) fn announce(job: &Job, board: Board, sweep: &Offer) {
    work(job, "drawing", board).announce(job);
    sweep.announce(job);
    work(job, "checking", board).announce(job);
}

/// Solves each of `boards`, and checks every rectangle and the sample.
pub(crate) fn spot_check(job: &Job, boards: &[Board]) -> Result<Vec<Correctness>, Error> {
    let mut offers = Vec::new();
    for &board in boards {
        let offer = choice::accept(job.settings, &with_sample(Question::new(board, Positions::P)))?;
        announce(job, board, &offer);
        offers.push(offer);
    }
    let check = |offer: Offer| {
        let stream = offer.start(job)?.into_stream();
        let collector = Collector::new(Sampler::draw(job, &stream)?, &stream.frame, job.threads());
        stream.run(job, &[&collector])?;
        collector.statistic.check(job, collector.take_total())
    };
    offers.into_iter().map(check).collect()
}

/// Picks out of a sweep the P-positions that the sample needs.
pub(crate) struct Sampler {
    asked: Board,
    /// Whether the board is swept tall. The sample is of the board turned wide.
    is_swept_tall: bool,
    sample: Sample,
    /// The columns in the heads of the blocks that can be searched.
    head_columns: Option<usize>,
    /// Rising: for each line that is kept, its rest cut off after those columns, and the line.
    by_columns: Vec<(u64, u64)>,
    /// The lines to check, if the board is thin.
    bitten_from: Option<Vec<FewRows>>,
}

impl Sampler {
    pub fn draw(job: &Job, stream: &Stream) -> Result<Self, Error> {
        let view = stream.frame.view;
        let columns = stream.head_columns;
        let asked = view.asked();
        let wide = view.asked().wide();
        work(job, "drawing", asked).begin(job)?;
        job.in_pool(|| {
            let sample = Sample::draw(wide, &job.progress)?;
            let head_columns = (view.swept == wide).then_some(columns);
            let entry = |&line| {
                job.progress.check()?;
                Ok((sample.cut_off(&sample.rests.unrank(line), columns), line))
            };
            let lines = if head_columns.is_some() { &sample.kept[..] } else { &[] };
            let mut by_columns = vec![(0, 0); lines.len()];
            let fill = |(slot, line): (&mut _, _)| entry(line).map(|entry| *slot = entry);
            by_columns.par_iter_mut().zip(lines).try_for_each::<_, Result<_, Error>>(fill)?;
            by_columns.par_sort_unstable();
            let is_swept_tall = view.inner != wide;
            let whole_line = |rest: Vec<u32>| few_rows(&[&[ANY_LENGTH], &rest[..]].concat());
            let bitten_from = (view.is_thin() && view.swept == wide)
                .then(|| sample.checked_rests().map(whole_line).collect());
            Ok(Self { asked, is_swept_tall, sample, head_columns, by_columns, bitten_from })
        })
    }

    pub fn check(&self, job: &Job, seen: Seen) -> Result<Correctness, Error> {
        work(job, "checking", self.asked).begin(job)?;
        let mut found = job.in_pool(|| self.sample.check(seen, &job.progress))?;
        if self.asked != self.asked.wide() {
            found.wrong = found.wrong.map(|(position, outcome)| (position.transposed(), outcome));
        }
        Ok(found)
    }

    /// The first row of all the block's positions, and the kept lines that pass through it. `None`
    /// if it is better read through, or if it may hold what a bite in a rectangle leaves.
    fn lines_through(&self, block: &SolvedBlock) -> Option<(u32, &[(u64, u64)])> {
        let columns = block.head.columns;
        let count = block.tails.ranks.len();
        let [first, last] = block.ends();
        let shared = &first[..first.iter().zip(&last).take_while(|(a, b)| a == b).count()];
        let &first_row = shared.first()?;
        if !has_three_steps(Rows::new(shared)) && !has_three_steps(Rows::new(columns)) {
            return None;
        }
        let [first, last] = [&first[1..], &last[1..]]
            .map(|rest| (self.sample.cut_off(rest, columns.len()), self.sample.rests.rank(rest)));
        let from = &self.by_columns[self.by_columns.partition_point(|&entry| entry < first)..];
        let near = &from[..from.len().min(count / READS_PER_SEARCH)];
        let lines = near.partition_point(|&entry| entry <= last);
        (lines < near.len()).then_some((first_row, &near[..lines]))
    }
}

impl Statistic for Sampler {
    type Total = Seen;

    fn empty(&self) -> Seen {
        Seen::default()
    }

    fn bitten_from(&self) -> Option<&[FewRows]> {
        self.bitten_from.as_deref()
    }

    fn add(&self, seen: &mut Seen, batch: &Batch) {
        let mut lengths = Vec::new();
        let mut columns = Vec::new();
        let transposed = self.is_swept_tall != (batch.turn == Turn::Mirrored);
        let see = |at| {
            let wide = Facts { transposed, ..batch.facts(at, &mut lengths) };
            self.sample.see(wide.rows(&mut columns), seen)
        };
        self.sample.keep(batch.chosen().map(see).collect(), seen);
    }

    fn add_block(&self, seen: &mut Seen, frame: &Frame, block: &SolvedBlock) {
        let SolvedBlock { head, tails } = *block;
        let read_through =
            |seen: &mut Seen| frame.for_each_batch(block, |batch| self.add(seen, batch));
        if self.head_columns != Some(head.columns.len()) || tails.ranks.len() < LEAST_TO_SEARCH {
            return read_through(seen);
        }
        if let Some((first_row, lines)) = self.lines_through(block) {
            for &(_, line) in lines {
                let mut rows = self.sample.rests.unrank(line);
                rows.insert(0, first_row);
                if block.has_tail_of(&rows) {
                    self.sample.keep(vec![self.sample.see(Rows::new(&rows), seen)], seen);
                }
            }
        } else if tails.rows > 2 {
            for (next, tails) in tails.split() {
                let rows = &[head.rows, &[next]].concat();
                self.add_block(seen, frame, &SolvedBlock { head: Head { rows, ..head }, tails });
            }
        } else {
            read_through(seen);
        }
    }

    fn merge(&self, seen: &mut Seen, other: Seen) {
        seen.in_lines.extend(other.in_lines);
        seen.two_steps.extend(other.two_steps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::EachBatch;

    #[test]
    fn a_thin_board_shows_the_sample_all_that_it_needs() {
        for (board, tuning) in
            [("4x150", "way=wavefront"), ("70x5", "way=wavefront"), ("3x900", "tile=16")]
        {
            let settings = crate::testing::tuned(tuning);
            let job = &Job::new(&settings);
            let question = Question::new(board.parse::<Board>().unwrap(), Positions::P);
            let [watching, shown_all] = [1, 2].map(|sinks| {
                let stream = choice::ask(job, &question).unwrap().into_stream();
                let sampler = Sampler::draw(job, &stream).unwrap();
                assert!(sampler.bitten_from.is_some());
                let collector = Collector::new(sampler, &stream.frame, job.threads());
                let wants_all = EachBatch::new(&stream.frame, |_: &Batch| Ok(()));
                stream.run(job, &[&collector as _, &wants_all as _][..sinks]).unwrap();
                let mut seen = collector.take_total();
                seen.in_lines.sort_unstable();
                seen.two_steps.sort_unstable();
                (seen.in_lines, seen.two_steps)
            });
            assert!(watching == shown_all && watching.0.len() > 1000, "{board}");
        }
    }

    #[test]
    fn searching_the_blocks_finds_what_reading_through_them_does() {
        for (board, tuning) in [
            ("9x24", "columns=0,block=20000"),
            ("9x24", "columns=3,block=20000"),
            ("24x9", "columns=1,block=100000"),
            ("6x60", "way=shadows,depth=3"),
        ] {
            let settings = crate::testing::tuned(tuning);
            let job = &Job::new(&settings);
            let question = Question::new(board.parse::<Board>().unwrap(), Positions::P);
            let stream = choice::ask(job, &question).unwrap().into_stream();
            let [searching, mut reading, mut spoilt] =
                [(); 3].map(|()| Sampler::draw(job, &stream).unwrap());
            reading.head_columns = None;
            // What this one misses shows that blocks are indeed searched.
            spoilt.by_columns.retain(|(_, line)| line % 2 == 0);
            let all = [searching, reading, spoilt]
                .map(|x| Collector::new(x, &stream.frame, job.threads()));
            stream.run(job, &[&all[0], &all[1], &all[2]]).unwrap();
            let [searching, reading, spoilt] = all.map(|collector| {
                let mut seen = collector.take_total();
                seen.in_lines.sort_unstable();
                seen.two_steps.sort_unstable();
                (seen.in_lines, seen.two_steps)
            });
            assert!(searching == reading, "{board} {tuning}");
            assert!(spoilt.0.len() + 100 < reading.0.len(), "{board} {tuning}");
        }
    }
}
