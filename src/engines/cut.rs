//! How a board is cut into blocks.
//!
//! A position's *head* fixes the heights of its first few columns, and then its first rows. The
//! rest, its *tail*, lies right of those columns and below those rows, and indexes the head's
//! block. Each row has a least length at which it joins the head, and the head ends at the first
//! row that is shorter. Here two columns are fixed, and the least lengths are 1, 3, 5 and 7:
//!
//! ```text
//!     C C # # # # # # # #      the head has the columns 5 4, and the rows 8 6
//!     C C o o # # # #          row 2 joins from length 3
//!     C C o o o o              row 3 would from length 5, so the tail starts here, in block(2, 4)
//!     C C o o
//!     C
//! ```
//!
//! Lengths of rows never count the fixed columns. Only the rows that reach the last of those
//! columns have such a length, and their number is the head's *height*. A row's least length depends
//! on how many of those rows are left. With no fixed columns the height is that of the board.
//!
//! A head's *level* is its number of `C` and `#` cells. A bite in the head lowers the level and a
//! bite in the tail leaves the head alone, so the heads of one level are independent.

use crate::game::{Board, Rows};

/// What all the positions of one block have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Head<'a> {
    /// The heights of the first columns.
    pub columns: &'a [u32],
    /// The lengths of the first rows, right of those columns.
    pub rows: &'a [u32],
}

impl Head<'_> {
    /// Whether it does with an empty tail.
    #[inline]
    pub fn fits_in(self, board: Board) -> bool {
        let columns = Rows::new(self.columns);
        let rows = Rows::new(self.rows);
        columns.cols().max(rows.len() as u32) <= board.rows()
            && columns.len() as u32 + rows.cols() <= board.cols()
    }

    /// Writes over `lengths` the whole rows of this head with an empty tail, empty rows included if
    /// it has no columns.
    pub fn whole_rows(self, tail_rows: usize, lengths: &mut Vec<u32>) {
        lengths.clear();
        lengths.extend(self.rows.iter().map(|length| length + self.columns.len() as u32));
        lengths.resize(self.rows.len() + tail_rows, self.columns.len() as u32);
        for (before, &height) in self.columns.iter().enumerate().rev() {
            lengths.resize(height as usize, before as u32 + 1);
        }
    }
}

/// Where the heads of a board end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cut {
    board: Board,
    /// The columns in every head. They are fewer than the board's.
    columns: u32,
    /// For a head as tall as the board. Never decreasing, and out of reach for the last row.
    least: Vec<u32>,
    /// From this length on the first row joins the head, whatever the height.
    first_least: u32,
}

impl Cut {
    /// Leaf tables grow with the square of a block's rows.
    pub const MOST_TAIL_ROWS: u32 = 64;

    pub const MOST_COLUMNS: u32 = 32;

    /// With padding, a block of this many positions stays below 2³² bits.
    pub const MOST_IN_BLOCK: u64 = 1 << 29;

    fn new(board: Board, columns: u32, least: Vec<u32>) -> Self {
        Self { board, columns, least, first_least: u32::MAX }
    }

    /// Every head has no columns and `depth` rows, or as near to that as the board and the size of
    /// a block allow.
    pub fn at_depth(board: Board, depth: u32) -> Self {
        let smallest = Self::by_size(board, 0, Self::MOST_IN_BLOCK);
        let shallowest = smallest.least.iter().filter(|&&least| least <= board.cols()).count();
        let depth = depth.clamp(shallowest as u32, board.rows() - 1);
        let least = (0..board.rows()).map(|row| if row < depth { 0 } else { board.cols() + 1 });
        Self::new(board, 0, least.collect())
    }

    /// Heads have so many `columns`, if the board has more. They have as few rows as they can with
    /// at most `positions` in a block of several rows.
    pub fn by_size(board: Board, columns: u32, positions: u64) -> Self {
        let columns = columns.min(board.cols() - 1).min(Self::MOST_COLUMNS);
        let widest = board.cols() - columns;
        let least = (1..=board.rows()).rev().map(|tail_rows| match tail_rows {
            1 => widest + 1,
            _ if tail_rows > Self::MOST_TAIL_ROWS => 0,
            _ => {
                let fits = |width| {
                    let block = Board::new(tail_rows, width).ok().and_then(Board::positions);
                    block.is_some_and(|block| block <= positions.min(Self::MOST_IN_BLOCK))
                };
                (1..=widest).find(|&width| !fits(width)).unwrap_or(widest + 1)
            }
        });
        Self::new(board, columns, least.collect())
    }

    /// The cut with these columns and least lengths, if they describe one.
    pub fn from_least(board: Board, columns: u32, least: Vec<u32>) -> Option<Self> {
        let coarsest = Self::by_size(board, columns, u64::MAX);
        let valid = coarsest.columns == columns
            && least.len() == board.rows() as usize
            && least.is_sorted()
            && least.last() == coarsest.least.last()
            && least.iter().zip(coarsest.least).all(|(&x, most)| x <= most);
        valid.then(|| Self::new(board, columns, least))
    }

    /// This cut, changed so that no block has first rows on both sides of `cols`, which is more than
    /// its fixed columns.
    pub fn split_after(mut self, cols: u32) -> Self {
        self.first_least = cols + 1 - self.columns;
        self.least[0] = self.least[0].min(self.first_least);
        self
    }

    /// The number of rows in every head, if that is the same for all and there are no columns.
    pub fn depth(&self) -> Option<usize> {
        let depth = self.least.partition_point(|&least| least == 0);
        (self.columns == 0 && self.least[depth] > self.board.cols()).then_some(depth)
    }

    pub fn board(&self) -> Board {
        self.board
    }

    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    /// The longest that a row can be right of the fixed columns.
    pub fn width(&self) -> u32 {
        self.board.cols() - self.columns
    }

    pub fn least(&self) -> &[u32] {
        &self.least
    }

    /// The least lengths of the rows of a head of this height.
    #[inline]
    pub(super) fn least_at(&self, height: usize) -> impl Iterator<Item = u32> {
        let mut cap = self.first_least;
        let least = self.least[self.least.len() - height..].iter();
        least.map(move |&least| least.min(std::mem::replace(&mut cap, u32::MAX)))
    }

    #[inline]
    pub fn height(&self, columns: &[u32]) -> usize {
        columns.last().map_or(self.least.len(), |&height| height as usize)
    }

    /// The head of the positions with these columns, whose rows start with `rows`.
    #[inline]
    pub fn head<'a>(&self, columns: &'a [u32], rows: &'a [u32]) -> Head<'a> {
        let with_least = rows.iter().zip(self.least_at(self.height(columns)));
        Head { columns, rows: &rows[..with_least.take_while(|&(&x, least)| x >= least).count()] }
    }

    /// The head of the position with these whole rows, empty ones included.
    pub fn head_of<'a>(&self, lengths: &[u32], buffer: &'a mut Vec<u32>) -> Head<'a> {
        buffer.clear();
        buffer.extend((0..self.columns).map(|col| lengths.partition_point(|&x| x > col) as u32));
        let height = self.height(buffer);
        buffer.extend(lengths[..height].iter().map(|length| length - self.columns));
        let (columns, rows) = buffer.split_at(self.columns());
        self.head(columns, rows)
    }

    /// The rows and the width of the block of `head`. With no rows it is a single position.
    #[inline]
    pub fn block(&self, head: Head) -> (usize, u32) {
        let rows = self.height(head.columns) - head.rows.len();
        if rows == 0 {
            return (0, 0);
        }
        let above = head.rows.last().copied().unwrap_or(self.first_least - 1);
        (rows, above.min(self.least[self.least.len() - rows] - 1))
    }

    /// About how many bites in `head` leave most of its tail, and so mark from most of a list.
    #[cfg(feature = "mpi")]
    pub fn wide_bites(&self, head: Head) -> u64 {
        let beyond =
            |lengths: &[u32], tail| lengths.iter().map(|&x| u64::from(x - tail) + 1).sum::<u64>();
        beyond(head.rows, self.block(head).1)
            + beyond(head.columns, self.height(head.columns) as u32)
    }

    /// The most positions in a block.
    pub fn largest_block(&self) -> u64 {
        let blocks =
            (1..).zip(self.block_widths()).filter_map(|(rows, width)| Board::new(rows, width).ok());
        blocks.filter_map(Board::positions).fold(1, u64::max)
    }

    #[inline]
    pub fn level(&self, head: Head) -> u64 {
        let beyond = head.rows.iter().zip(self.least_at(self.height(head.columns)));
        let of_rows = beyond.map(|(&length, least)| length - least.saturating_sub(1));
        of_rows.chain(head.columns.iter().copied()).map(u64::from).sum()
    }

    /// The highest level with a head that can move into the block of `head`, or else its own:
    /// that of the block's largest position with one of its notches filled.
    pub fn last_reader(&self, head: Head) -> u64 {
        let (tail_rows, width) = self.block(head);
        let mut rows = vec![];
        let mut buffer = vec![];
        head.whole_rows(tail_rows, &mut rows);
        rows[head.rows.len()..][..tail_rows].fill(self.columns + width);
        rows.resize(self.least.len(), 0);
        let mut last = self.level(head);
        for row in 0..rows.len() {
            let length = rows[row];
            let above = if row == 0 { self.board.cols() } else { rows[row - 1] };
            if length < above {
                let notch = row..row + rows[row..].iter().take_while(|&&x| x == length).count();
                rows[notch.clone()].fill(above);
                last = last.max(self.level(self.head_of(&rows, &mut buffer)));
                rows[notch].fill(length);
            }
        }
        last
    }

    /// Whether one of the `levels` that are true can have a head that moves into this one's block.
    pub fn is_read_from(&self, head: Head, levels: &[bool]) -> bool {
        levels[self.level(head) as usize + 1..=self.last_reader(head) as usize].contains(&true)
    }

    /// One more than the highest level.
    pub fn levels(&self) -> u64 {
        let full = vec![self.board.cols(); self.least.len()];
        self.level(self.head_of(&full, &mut Vec::new())) + 1
    }

    /// The width of the widest block of one row, of two rows, and so on.
    pub fn block_widths(&self) -> impl Iterator<Item = u32> {
        self.least.iter().rev().map_while(|least| least.checked_sub(1))
    }
}
