//! `chomp grundy`.

use super::{Context, Done};
use crate::game::Board;
use crate::tables::{self, GrundyValue};

/// The Grundy value of every rectangle
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp grundy 10x10 --where \"rows = cols\"")]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    boards: Vec<Board>,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Done {
    context.cannot_resume();
    let table = context.table(
        GrundyValue::schema().of_bars(&context.solver, &args.boards),
        args.filter.as_deref(),
    )?;
    table.print(tables::grundy(&context.solver, &args.boards)?)
}
