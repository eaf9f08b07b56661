//! `chomp strategy`.

use super::{Context, Done, Failure};
use crate::game::Board;
use crate::report::{Cell, Layout};

/// A complete winning strategy for the first player on one bar
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp strategy 5x9 -o strategy.csv")]
pub struct Args {
    /// ROWSxCOLS
    board: Board,
}

pub fn run(Args { board }: Args, context: &Context) -> Done {
    if board.cells() == 1 {
        return Err(Failure::usage(
            "the first player loses 1x1, so has no strategy; try a larger bar",
        ));
    }
    let mut table = context.table(Layout::new(["position", "move_row", "move_col"], 0))?;
    context.solver.strategy(board, |rows, bite| -> Done {
        Ok(table.line(&[
            Cell::list(rows),
            Cell::Whole(bite.row.into()),
            Cell::Whole(bite.col.into()),
        ])?)
    })?;
    Ok(table.finish()?)
}
