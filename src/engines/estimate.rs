//! What a run will take.

use crate::game::{Board, Magnitude};
use crate::runtime::machine::IDLE_BYTES;

/// The time on the machine that the models were fitted on, and the peak of the whole process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub seconds: Magnitude,
    pub memory_bytes: Magnitude,
}

impl Estimate {
    /// With `bytes` besides what every process takes.
    pub fn new(seconds: Magnitude, bytes: Magnitude) -> Self {
        Self { seconds, memory_bytes: bytes + Magnitude::of(IDLE_BYTES) }
    }

    pub fn with_more_seconds(self, seconds: f64) -> Self {
        Self { seconds: self.seconds + Magnitude::of(seconds), ..self }
    }

    pub fn with_more_bytes(self, bytes: f64) -> Self {
        Self { memory_bytes: self.memory_bytes + Magnitude::of(bytes), ..self }
    }

    /// What it holds besides what every process does.
    pub fn own_bytes(self) -> f64 {
        self.memory_bytes.value() - IDLE_BYTES
    }

    pub fn store_bytes(board: Board) -> Magnitude {
        // A gap takes two bits more than the logarithm of the mean gap, at the most.
        let bits = (board.cells() as f64 * 0.5).log2().max(0.0) + 2.0;
        Magnitude::p_positions(board) * (bits / 8.0) + Magnitude::of(4e3)
    }
}
