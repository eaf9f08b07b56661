//! What the heads of a cut look like, from a seeded sample of positions.

use std::collections::BTreeSet;

use super::Cut;
use crate::game::Board;

const SAMPLES: usize = 400;

/// Positions drawn evenly from a board.
pub struct Sample(Vec<Vec<u32>>);

/// Averages over the positions of a board.
pub struct Profile {
    pub head_cells: f64,
    pub level_deviation: f64,
    /// The share of all P-positions that are in live lists when most are.
    pub live_share: f64,
}

impl Sample {
    pub fn new(board: Board) -> Self {
        let mut random = fastrand::Rng::with_seed(1974);
        let steps = board.rows() + board.cols();
        let mut draw = || {
            // Floyd's way to choose which steps of the outline go up.
            let mut ups = BTreeSet::new();
            for last in board.cols()..steps {
                if !ups.insert(random.u32(..=last)) {
                    ups.insert(last);
                }
            }
            ups.iter().enumerate().rev().map(|(below, &step)| step - below as u32).collect()
        };
        Self((0..SAMPLES).map(|_| draw()).collect())
    }

    pub fn profile(&self, cut: &Cut) -> Profile {
        let mut cells = 0.0;
        let mut levels = 0.0;
        let mut squares = 0.0;
        let mut total = 0.0;
        let mut changes = Vec::new();
        let mut buffer = Vec::new();
        for rows in &self.0 {
            let head = cut.head_of(rows, &mut buffer);
            let level = cut.level(head);
            let area = |rows: &[u32]| rows.iter().map(|&x| f64::from(x)).sum::<f64>();
            // A position is P with a chance of about one in its number of moves.
            let weight = 1.0 / area(rows).max(1.0);
            changes.extend([(level, weight), (cut.last_reader(head) + 1, -weight)]);
            cells += area(head.rows) + area(head.columns);
            levels += level as f64;
            squares += (level as f64).powi(2);
            total += weight;
        }
        changes.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let live = changes.iter().scan(0.0, |live, (_, change)| {
            *live += change;
            Some(*live)
        });
        let count = SAMPLES as f64;
        Profile {
            head_cells: cells / count,
            level_deviation: (squares / count - (levels / count).powi(2)).max(1.0).sqrt(),
            live_share: live.fold(0.0, f64::max) / total,
        }
    }
}
