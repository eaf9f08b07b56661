//! `chomp breaks`.

use super::{Context, Done};
use crate::game::Board;
use crate::tables::{self, BarBreaks};

/// The fewest and the most breaks that take every bar apart into squares
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp breaks 5x9")]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    boards: Vec<Board>,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Done {
    let mut table = context
        .table(BarBreaks::schema().of_bars(&context.solver, &args.boards), args.filter.as_deref())?
        .with_verdict();
    let check = tables::breaks(&context.solver, &args.boards, |row| table.stream(&row))?;
    table.conclude(&check.summary, check.refutation)
}
