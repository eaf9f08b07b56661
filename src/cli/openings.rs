//! `chomp openings`.

use super::source::Source;
use super::{Context, Done};
use crate::game::Board;
use crate::tables::{self, CountedOpening, OpeningGrid};

/// The winning first moves of every rectangle
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp openings 8x10 --where \"rows = 8\"")]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    boards: Vec<Board>,
    #[command(flatten)]
    source: Source,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Lay the moves out as a matrix of rows by columns
    #[arg(long)]
    grid: bool,
}

pub fn run(args: Args, context: &Context) -> Done {
    let (solver, filter) = (&args.source.solver(context)?, args.filter.as_deref());
    if !args.grid {
        let mut table =
            context.table(CountedOpening::schema().of_bars(solver, &args.boards), filter)?;
        tables::opening_lines(solver, &args.boards, filter, |line| table.stream(line))?;
        return table.finish();
    }
    let grid = OpeningGrid::new(solver, &args.boards, filter)?;
    context
        .table(grid.schema(if context.format().is_for_print() { "" } else { "cols_" }), None)?
        .print(grid.lines()?)
}
