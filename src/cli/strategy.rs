//! `chomp strategy`.

use super::{Failure, query};
use crate::game::Board;
use crate::tables::Strategy;

/// A complete winning strategy, which scripts/check_strategy.py can check
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp strategy 5x9 -o strategy.csv\n  chomp strategy 8x10 --all-openings -o proof.csv"
)]
#[command(group = clap::ArgGroup::new("start").required(true))]
pub struct Args {
    /// The bar, on which the first player wins
    #[arg(group = "start")]
    board: Option<Board>,
    /// Start from this position instead, for whoever wins from there
    #[arg(long, group = "start", num_args = 1..)]
    position: Vec<String>,
    /// Also prove that exactly these first moves win
    #[arg(long)]
    all_openings: bool,
}

impl Args {
    pub(super) fn request(self) -> Result<Strategy, Failure> {
        let strategy = match self.board {
            Some(bar) => Strategy::of_bar(bar),
            None => Strategy::of_position(&query::single(&self.position)?)?,
        };
        Ok(if self.all_openings { strategy.with_all_openings() } else { strategy })
    }
}
