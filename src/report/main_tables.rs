//! The main job: the five tables and their manifest, from one sweep a board.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;

use super::manifest::{WrittenFile, manifest};
use super::results_folder::{MANIFEST, ResultsFolder, TABLES};
use super::{Destination, Format, TableWriter, commit};
use crate::Error;
use crate::collect::digest::SECONDS_PER_HASH;
use crate::engines::{Job, Stream};
use crate::game::{Board, Union};
use crate::lookup::spot_check::{self, Sampler};
use crate::solver::Solver;
use crate::store::Store;
use crate::survey::{Survey, Surveyor};
use crate::tables::{
    BarBreaks, CountedOpening, Finding, MoveRecord, Rectangle, StickBox, StickPosition,
    Verification, admit_breaks, break_rows, strategy_findings,
};

/// The stick game, the breaks, and the buffers of five files.
const PUZZLE_BYTES: f64 = 3e6;

/// The openings, rectangles, stick and break tables, and a manifest, in one folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MainTables {
    /// The tables cover every rectangle in any of these.
    pub boards: Vec<Board>,
    /// It is made if need be.
    pub folder: PathBuf,
    /// CSV at first. It cannot be a b-file.
    pub format: Format,
    /// Whether the manifest has each board's digest.
    pub digest: bool,
    /// Whether a sample of each sweep is checked against the rules, as [`verify_boards`] does. If
    /// one fails, no file is written.
    ///
    /// [`verify_boards`]: crate::tables::verify_boards
    pub verify: bool,
    /// Whether to replace whatever the folder holds. Otherwise only its own manifest's tables are
    /// replaced, unchanged, and only with tables that hold all that they held.
    pub force: bool,
    /// What the manifest records as the command's arguments.
    pub arguments: Vec<String>,
}

/// What the main tables showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TablesWritten {
    /// A few sentences, one a line. It is empty if no file was written.
    pub summary: String,
    /// A sentence, if the search contradicts what is proved of a puzzle, or a sample the rules.
    pub refutation: Option<String>,
}

impl MainTables {
    /// As CSV, and with no digests or samples.
    pub fn new(boards: &[Board], folder: &Path) -> Self {
        Self {
            boards: boards.into(),
            folder: folder.into(),
            format: Format::Csv,
            digest: false,
            verify: false,
            force: false,
            arguments: Vec::new(),
        }
    }

    fn earlier_results(&self, names: &[String], union: &Union) -> Result<ResultsFolder, Error> {
        let earlier = ResultsFolder::read(&self.folder);
        if !self.force {
            earlier.allow(names, union)?;
        }
        Ok(earlier)
    }

    /// Solves the boards, and writes all the files or none.
    pub fn write(&self, solver: &Solver) -> Result<TablesWritten, Error> {
        let start = Instant::now();
        let union = Union::new(&self.boards);
        let names = TABLES.map(|stem| format!("{stem}.{}", self.format.extension()));
        self.earlier_results(&names, &union)?;
        let job = &Job::new(solver.to_solve()?);
        let hashing = if self.digest { SECONDS_PER_HASH } else { 0.0 };
        let surveyor = Surveyor { counts: true, digest: self.digest, held: &|_| PUZZLE_BYTES };
        let sweeps = surveyor.accept(job.settings, &self.boards, |question| {
            let question = question.needing(|need| need.taking(hashing));
            if self.verify { spot_check::with_sample(question) } else { question }
        })?;
        for (&board, offer) in union.boards().iter().zip(&sweeps.offers) {
            if self.verify { spot_check::announce(job, board, offer) } else { offer.announce(job) }
        }
        let breaking = admit_breaks(job, &union)?;
        Store::make_around(job, &self.folder)?;
        let schemas = [
            CountedOpening::schema(),
            Rectangle::schema(),
            StickPosition::schema(4),
            MoveRecord::schema(),
            BarBreaks::schema(),
        ];
        let mut tables = Vec::new();
        for (name, schema) in names.iter().zip(schemas) {
            let mut table =
                TableWriter::new(schema, self.format, Destination::probe_in(&self.folder, name)?)?;
            table.sink.hashed = true;
            tables.push(table);
        }
        let manifest_file = Destination::probe_in(&self.folder, MANIFEST)?;

        let draw = |stream: &Stream| self.verify.then(|| Sampler::draw(job, stream)).transpose();
        let (survey, samplers) = sweeps.run_with(job, draw)?;
        let mut samples = Vec::new();
        for (&board, sampler) in union.boards().iter().zip(samplers) {
            let checked = sampler.statistic.check(job, sampler.take_total())?;
            samples.push(Verification::of_sample(board, &checked));
        }
        if let Some(wrong) = samples.iter().find(|sample| sample.finding == Finding::Wrong) {
            let refutation = format!("{}: {}; no table was written", wrong.board, wrong.detail);
            return Ok(TablesWritten { summary: String::new(), refutation: Some(refutation) });
        }
        let [openings, rectangles, sticks, strategy, breaks] = &mut tables[..] else {
            unreachable!("there is a table for each name")
        };
        for known in survey.bars() {
            job.progress.check()?;
            openings.write_all(CountedOpening::all(&known.openings().collect_vec()))?;
        }
        survey
            .rectangles()
            .try_for_each(|row| job.progress.check().and_then(|()| rectangles.write(&row)))?;
        let solved = StickBox::solve(job, 4, None)?;
        let invariant = solved.rows(job, None, &mut |row| sticks.write(&row))?;
        let records = solved.strategy(job)?;
        strategy.write_all(records.iter().copied())?;
        let broken = break_rows(job, &survey.union, &breaking, &mut |row| breaks.write(&row))?;

        let mut outputs = Vec::new();
        let mut files = Vec::new();
        for (name, table) in names.iter().cloned().zip(tables) {
            let lines = table.sink.written;
            let (mut output, _) = table.sink.end()?;
            let blake3 = output.hasher.take().unwrap_or_default().finalize().to_string();
            files.push(WrittenFile { name, lines, blake3 });
            outputs.push(output);
        }
        let mut output = manifest_file.open()?;
        let mut record =
            manifest(&survey, &samples, job.settings, &self.arguments, start.elapsed(), &files);
        // Another run may have written there meanwhile.
        let earlier = self.earlier_results(&names, &survey.union)?;
        let kept = earlier.records_to_keep(record["boards"].as_array().map_or(&[], Vec::as_slice));
        if !kept.is_empty() && !self.force {
            record["earlier_boards"] = kept.into();
        }
        output.write_all(format!("{record:#}\n").as_bytes())?;
        outputs.push(output);
        commit(outputs)?.warnings.into_iter().for_each(|warning| job.progress.warn(warning));
        earlier.remove_all_but(&names)?;
        Ok(TablesWritten {
            summary: [
                summary(&survey),
                invariant.summary,
                strategy_findings(&records),
                broken.summary,
            ]
            .join("\n"),
            refutation: invariant.refutation.or(broken.refutation),
        })
    }
}

fn summary(survey: &Survey) -> String {
    let boards = survey.boards.iter().filter_map(|each| {
        let Rectangle { bar, positions, p_positions, .. } = each.rectangle(each.board)?;
        let moves = each.openings_of(bar).iter().map(|opening| opening.bite).join(" ");
        let moves = if moves.is_empty() { "none" } else { &moves };
        Some(format!(
            "{bar}: {positions} positions, {p_positions} of them P; winning openings: {moves}\n"
        ))
    });
    let several = survey.bars().filter(|bar| bar.winning_moves > Some(1)).count();
    let bars = survey.union.bars();
    let openings = survey.openings().count();
    format!(
        "{}openings: {openings} on {bars} bars, {several} of which have more than one, within {}",
        boards.format(""),
        survey.union
    )
}
