//! Reading a stored board: all of it in parallel, or single ranks.

use std::ops::Range;

use rayon::prelude::*;

use super::part::{Entry, Pages, Part};
use super::{Segment, Store, StoreError};
use crate::Error;
use crate::engines::{Estimate, Head, Heads, Sink, SolvedBlock, Tails};
use crate::game::{Board, Magnitude, Ranking};
use crate::runtime::Progress;

const SECONDS_PER_BYTE: f64 = 3e-9;

/// A board's segment and those of the narrower boards under it.
#[derive(Debug)]
pub(crate) struct StoredBoard {
    /// Narrowest first. All but the last are complete.
    pub(super) segments: Vec<Segment>,
    pub(super) ranking: Ranking,
}

impl StoredBoard {
    pub fn load(store: &Store, widest: Segment) -> Result<Self, StoreError> {
        let board = widest.cut.board();
        let mut segments = vec![widest];
        while let Some(narrower) = segments[0].narrower() {
            let segment = Segment::load(store, narrower, false)?;
            let segment =
                segment.filter(|x| x.is_complete() && x.cut.columns() == segments[0].cut.columns());
            let lost = || StoreError::Damaged {
                path: store.folder.join(narrower.to_string()),
                fault: "is missing or incomplete",
                board: Some(board),
            };
            segments.insert(0, segment.ok_or_else(lost)?);
        }
        Ok(Self { segments, ranking: Ranking::new(board) })
    }

    pub fn widest(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    pub fn board(&self) -> Board {
        self.widest().cut.board()
    }

    pub fn head_columns(&self) -> usize {
        self.widest().cut.columns()
    }

    /// Shows `sinks` the stored blocks that can hold a position inside `wanted`, on the threads
    /// of the current pool.
    pub fn replay(
        &self,
        wanted: Board,
        progress: &Progress,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error> {
        let segments = self.segments.iter().filter(|x| x.narrower_cols < wanted.cols());
        let parts =
            segments.flat_map(|x| (0..x.parts()).filter(|&n| x.present[n]).map(move |n| (x, n)));
        let parts: Vec<_> = parts.collect();
        progress.count_to(parts.iter().map(|&(segment, number)| segment.bytes(number)).sum());
        parts.into_iter().try_for_each(|(segment, number)| {
            read_part(segment, number, &self.ranking, wanted, progress, sinks)
        })
    }

    /// What it takes to show sinks the positions in `wanted`.
    pub fn estimate_replay(&self, wanted: Board, threads: usize) -> Estimate {
        let segments = self.segments.iter().filter(|x| x.narrower_cols < wanted.cols());
        let mut all = Estimate::new(Magnitude::ZERO, Magnitude::ZERO);
        for Estimate { seconds, memory_bytes } in segments.map(|x| x.estimate_reading(threads)) {
            all = Estimate {
                seconds: all.seconds + seconds,
                memory_bytes: all.memory_bytes.max(memory_bytes),
            };
        }
        // Blocks outside a smaller board are passed over.
        let share =
            Magnitude::p_positions(wanted).value() / Magnitude::p_positions(self.board()).value();
        Estimate { seconds: all.seconds * share.min(1.0) + Magnitude::of(0.001), ..all }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            stored: self,
            head: vec![],
            open: None,
            entries: vec![],
            page: None,
            chunk: None,
            ranks: vec![],
        }
    }
}

impl Segment {
    /// What it takes to read the parts that are there.
    pub fn estimate_reading(&self, threads: usize) -> Estimate {
        let board = self.cut.board();
        let heads = Heads::new(self.cut.clone()).count() as f64;
        let density = Magnitude::p_positions(board).value() / Magnitude::positions(board).value();
        let threads = heads.min(threads as f64);
        let blocks = threads * (1e5 + 8.0 * density * self.cut.largest_block() as f64);
        let index = 48.0 * heads / self.parts() as f64;
        let on_disk: u64 = (0..self.parts()).map(|part| self.bytes(part)).sum();
        Estimate::new(
            Magnitude::of(SECONDS_PER_BYTE * on_disk as f64 / threads),
            Magnitude::of(blocks + index + 32.0 * board.cells() as f64),
        )
    }

    /// Reads every part in full, counts the damaged ones as unsolved, and returns their faults.
    pub fn check(&mut self, progress: &Progress) -> Result<Vec<StoreError>, Error> {
        let board = self.cut.board();
        let ranking = Ranking::new(board);
        let mut faults = Vec::new();
        progress.count_to((0..self.parts()).map(|number| self.bytes(number)).sum());
        for number in 0..self.parts() {
            if self.present[number] {
                match read_part(self, number, &ranking, board, progress, &[]) {
                    Err(Error::Store(fault @ StoreError::Damaged { .. })) => {
                        faults.push(fault);
                        self.forget(number);
                    }
                    read => read?,
                }
            }
        }
        Ok(faults)
    }

    /// The head and the sweep ranks of the block that holds a sweep rank of this segment's board.
    fn locate<'a>(
        &self,
        ranking: &Ranking,
        rank: u64,
        buffer: &'a mut Vec<u32>,
    ) -> (Head<'a>, Range<u64>) {
        let (height, of_rows) = self.ranking.split(rank, buffer);
        let columns = self.cut.columns();
        buffer.resize(columns + height, 0);
        let (columns, rows) = buffer.split_at_mut(columns);
        ranking.unrank(of_rows, rows);
        let head = self.cut.head(columns, rows);
        let (rows, width) = self.cut.block(head);
        let first = self.ranking.of_head(ranking, head);
        (head, first..first + ranking.count(rows, width))
    }
}

fn read_part(
    segment: &Segment,
    number: usize,
    ranking: &Ranking,
    wanted: Board,
    progress: &Progress,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    let (part, pages) = segment.open(number)?;
    let board = segment.cut.board();
    // Without columns, a narrower board's positions come first.
    let ends_early = wanted.cols() < board.cols() && segment.cut.columns() == 0;
    let end =
        if ends_early { ranking.count(board.rows() as usize, wanted.cols()) } else { u64::MAX };
    let mut entries = Vec::new();
    for page in 0..pages.count().min(pages.find(end) + 1) {
        entries.extend(part.page(pages, page)?.into_iter().filter(|x| x.first_rank < end));
    }
    let misplaced = || part.damaged("holds a misplaced chunk");
    if entries.iter().any(|entry| entry.first_rank >= segment.ranking.count())
        || !entries.is_sorted_by(|a, b| a.first_rank < b.first_rank)
    {
        return Err(misplaced().into());
    }
    let bytes_each = segment.bytes(number) / entries.len().max(1) as u64;
    (0..entries.len()).into_par_iter().try_for_each_init(
        Default::default,
        |(ranks, buffer): &mut (Vec<u32>, _), at| {
            progress.advance(bytes_each)?;
            let (head, block) = segment.locate(ranking, entries[at].first_rank, buffer);
            let continues = at > 0 && block.contains(&entries[at - 1].first_rank);
            if continues || !head.fits_in(wanted) {
                return Ok(());
            }
            ranks.clear();
            for &entry in entries[at..].iter().take_while(|entry| block.contains(&entry.first_rank))
            {
                if ranks.last().is_some_and(|&x| block.start + u64::from(x) >= entry.first_rank) {
                    return Err(misplaced().into());
                }
                part.chunk(entry, block.start, ranks)?;
            }
            let inside =
                ranks.last().is_some_and(|&last| block.start + u64::from(last) < block.end);
            if !inside || !segment.owns(head) || segment.part_of(head) != number {
                return Err(misplaced().into());
            }
            let tails = Tails { ranking, rows: segment.cut.block(head).0, ranks, base: 0 };
            sinks.iter().try_for_each(|sink| sink.take_block(&SolvedBlock { head, tails }))
        },
    )
}

/// One thread's place in a stored board. It keeps the last file, index page and chunk.
pub(crate) struct Cursor<'a> {
    stored: &'a StoredBoard,
    head: Vec<u32>,
    /// The numbers of the segment and the part, and that part.
    open: Option<((usize, usize), Part, &'a Pages)>,
    page: Option<usize>,
    entries: Vec<Entry>,
    chunk: Option<Entry>,
    /// Counted from the chunk's first.
    ranks: Vec<u32>,
}

impl Cursor<'_> {
    /// Calls `visit`, in order, with the P-positions among the sweep ranks `wanted`. Those must all
    /// have the same columns in their heads.
    pub fn for_each_in(
        &mut self,
        mut wanted: Range<u64>,
        mut visit: impl FnMut(u64),
    ) -> Result<(), StoreError> {
        let StoredBoard { segments, ranking } = self.stored;
        while !wanted.is_empty() {
            let (height, of_rows) =
                self.stored.widest().ranking.split(wanted.start, &mut self.head);
            let first = self.head.len() as u32
                + if height == 0 { 0 } else { ranking.first_row(height, of_rows) };
            let at = segments.partition_point(|segment| segment.cut.board().cols() < first);
            // A narrower segment has fewer positions before these columns.
            let start = segments[at].ranking.first_with(&self.head) + of_rows;
            let (head, block) = segments[at].locate(ranking, start, &mut self.head);
            let key = (at, segments[at].part_of(head));
            let fewer = wanted.start - start;
            let end = block.end.min(wanted.end - fewer);
            self.within_block(key, block.start, start..end, &mut |rank| visit(rank + fewer))?;
            wanted.start = end + fewer;
        }
        Ok(())
    }

    fn within_block(
        &mut self,
        key: (usize, usize),
        block_start: u64,
        wanted: Range<u64>,
        visit: &mut impl FnMut(u64),
    ) -> Result<(), StoreError> {
        let (_, part, pages) = match self.open.take().filter(|open| open.0 == key) {
            Some(open) => self.open.insert(open),
            None => {
                let (part, pages) = self.stored.segments[key.0].open(key.1)?;
                self.page = None;
                self.chunk = None;
                self.open.insert((key, part, pages))
            }
        };
        for page in (pages.find(wanted.start)..=pages.find(wanted.end - 1)).take(pages.count()) {
            if self.page != Some(page) {
                self.entries = part.page(pages, page)?;
                self.page = Some(page);
            }
            let from = self.entries.partition_point(|entry| entry.first_rank <= wanted.start);
            let entries = self.entries[from.saturating_sub(1)..].iter();
            for &entry in entries.take_while(|entry| entry.first_rank < wanted.end) {
                if entry.first_rank < block_start {
                    continue;
                }
                if self.chunk.take() != Some(entry) {
                    self.ranks.clear();
                    part.chunk(entry, entry.first_rank, &mut self.ranks)?;
                }
                self.chunk = Some(entry);
                let rank = |offset: &u32| entry.first_rank + u64::from(*offset);
                let from = self.ranks.partition_point(|offset| rank(offset) < wanted.start);
                self.ranks[from..]
                    .iter()
                    .map(rank)
                    .take_while(|&x| x < wanted.end)
                    .for_each(&mut *visit);
            }
        }
        Ok(())
    }
}
