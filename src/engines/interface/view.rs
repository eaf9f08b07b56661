//! The board that was asked for, inside the one that is swept or stored.

use super::{FewRows, Interest, Sink, SolvedBlock};
use crate::Error;
use crate::game::{Batch, Board, Facts, Region, Rows, Turn};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct View {
    pub swept: Board,
    /// The board asked for, turned as it lies in `swept`: wide, if it fits that way. A mirrored
    /// square has one row more than `swept`.
    pub inner: Board,
    pub transposed: bool,
}

impl View {
    /// `None` if `asked` does not fit either way.
    pub fn new(swept: Board, asked: Board) -> Option<Self> {
        let inner =
            [asked.wide(), asked.wide().transposed()].into_iter().find(|&x| swept.contains(x))?;
        Some(Self { swept, inner, transposed: inner != asked })
    }

    /// The view of all of `swept`, which is `asked` or its transpose.
    pub fn whole(swept: Board, asked: Board) -> Self {
        Self { swept, inner: swept, transposed: swept != asked }
    }

    /// The view of a square from the board with one row fewer.
    ///
    /// A position that is as tall as it is wide is N unless it is a hook, since (2,2) leaves a hook
    /// with equal arms. Any other position of the square lies in that board, or its transpose does.
    pub fn mirrored(square: Board) -> Option<Self> {
        let swept = Board::new(square.rows() - 1, square.cols()).ok();
        swept.filter(|_| square.rows() == square.cols()).map(|swept| Self {
            swept,
            inner: square,
            transposed: false,
        })
    }

    pub fn turn(self) -> Turn {
        if self.transposed { Turn::Transposed } else { Turn::AsAsked }
    }

    pub fn is_mirrored(self) -> bool {
        self.inner.rows() > self.swept.rows()
    }

    /// Whether each position that is shown is one of the swept board's, and fits in [`FewRows`].
    pub fn is_thin(self) -> bool {
        self.swept.rows() as usize <= FewRows::default().len() && !self.is_mirrored()
    }

    /// The P-position with all the rows of a mirrored square that a swept one stands for: the
    /// transpose of one with all its columns, or the hook that follows the last swept one.
    #[inline]
    fn mirror_image<'a>(self, rows: Rows, buffer: &'a mut Vec<u32>) -> Option<Rows<'a>> {
        let side = self.inner.rows();
        if !self.is_mirrored() {
            None
        } else if rows.cols() == side {
            Some(rows.transposed(buffer))
        } else if rows.len() as u32 == side - 1 && rows.cols() == side - 1 && rows.is_hook() {
            *buffer = [vec![side], vec![1; side as usize - 1]].concat();
            Some(Rows::new(buffer))
        } else {
            None
        }
    }

    pub fn asked(self) -> Board {
        if self.transposed { self.inner.transposed() } else { self.inner }
    }

    /// Whether the block can hold a position of the board asked for.
    #[inline]
    pub fn touches(self, block: &SolvedBlock) -> bool {
        !block.tails.ranks.is_empty() && block.head.fits_in(self.inner)
    }
}

/// The positions that were asked for, among those that an engine solves.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Frame {
    pub view: View,
    /// If they are not all of the view's board.
    pub region: Option<Region>,
}

impl From<View> for Frame {
    fn from(view: View) -> Self {
        Self { view, region: None }
    }
}

impl Frame {
    pub fn new(view: View, region: &Region) -> Self {
        Self { view, region: region.board().is_none().then(|| region.clone()) }
    }

    /// Whether this sink may get counts by shape in place of positions.
    pub fn gives_counts_to(&self, sink: &dyn Sink) -> bool {
        sink.interest() == Interest::CountsByShape && self.region.is_none()
    }

    /// For a position of the view's board, as it was swept.
    #[inline]
    pub fn is_in_region(&self, rows: Rows) -> bool {
        self.region.as_ref().is_none_or(|region| region.holds(rows, self.view.transposed))
    }

    /// Calls `visit` with a P-position as it was swept, and with any mirror image, if they were asked
    /// for.
    #[inline]
    pub fn show(&self, rows: Rows, buffer: &mut Vec<u32>, mut visit: impl FnMut(Facts)) {
        let View { inner, transposed, .. } = self.view;
        let mut visit_if_asked = |rows: Rows| {
            if self.is_in_region(rows) {
                visit(Facts::of_p_position(rows, transposed));
            }
        };
        if rows.fit_in(inner) {
            visit_if_asked(rows);
        }
        if let Some(image) = self.view.mirror_image(rows, buffer) {
            visit_if_asked(image);
        }
    }

    /// [`Self::show`] for all positions of a block. A batch of mirror images comes right after the batch
    /// whose rows it has.
    pub fn for_each_batch(&self, block: &SolvedBlock, mut visit: impl FnMut(&Batch)) {
        if self.view.touches(block) {
            block.batches().for_each(|batch| self.show_batch(batch, &mut visit));
        }
    }

    /// The same for P-positions as they were swept.
    pub fn show_batch(&self, mut batch: Batch, mut visit: impl FnMut(&Batch)) {
        let view = self.view;
        let side = view.inner.rows();
        let has_others = !view.inner.contains(view.swept);
        let inner = has_others.then(|| view.asked().into());
        let mut visit_asked = |batch: &mut Batch| {
            if let Some(region) = self.region.as_ref().or(inner.as_ref()) {
                batch.is_chosen = batch.chosen_within(region);
            }
            visit(batch);
        };
        batch.turn = view.turn();
        visit_asked(&mut batch);
        if !view.is_mirrored() {
            return;
        }
        batch.turn = Turn::Mirrored;
        batch.is_chosen = batch.held_row(0).iter().map(|&cols| cols == side).collect();
        if batch.is_chosen.contains(&true) {
            visit_asked(&mut batch);
        }
        let [first, second] = [0, 1].map(|row| batch.held_row(row));
        for at in (0..batch.len()).filter(|&at| second[at] <= 1 && first[at] == side - 1) {
            let mut lengths = Vec::new();
            let rows = batch.facts(at, &mut lengths).unturned;
            if let Some(hook) = view.mirror_image(rows, &mut Vec::new()) {
                visit_asked(&mut Batch::of_one(Facts::of_p_position(hook, false)));
            }
        }
    }

    /// Shows `sinks` some P-positions of a few rows, as they were swept. They have so many rows each, with the
    /// empty ones.
    pub fn show_all<const ROOM: usize>(
        &self,
        positions: &[[u32; ROOM]],
        height: usize,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error> {
        let mut taken = Ok(());
        for positions in positions.chunks(Batch::room_for(height)) {
            self.show_batch(Batch::of_p_positions(positions, height), |batch| {
                if taken.is_ok() {
                    taken = sinks.iter().try_for_each(|sink| sink.take(batch));
                }
            });
        }
        taken
    }

    /// [`Self::for_each_batch`], one position at a time.
    #[inline]
    pub fn for_each(&self, block: &SolvedBlock, mut visit: impl FnMut(Facts)) {
        self.for_each_batch(block, |batch| batch.for_each(&mut visit));
    }
}
