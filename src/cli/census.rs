//! `chomp census`.

use super::limits::Limits;
use super::{Context, Done};
use crate::game::Board;
use crate::report::Format;
use crate::tables::Census;

/// Count positions and P-positions by cells, Grundy value or any other value
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp census 12x12 --by area\n  chomp census --cells 30 --by cells --among \"winning_moves = 1\""
)]
pub struct Args {
    /// ROWSxCOLS
    board: Option<Board>,
    #[command(flatten)]
    limits: Limits,
    /// What to count by: area, shape, or values such as cells, grundy, remoteness, winning_moves
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', default_value = "area")]
    by: Vec<String>,
    /// Count only the positions for which this holds
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    among: Option<String>,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Done {
    let mut census = Census::new(args.limits.region(args.board)?, &args.by, args.among.as_deref())?;
    if !census.is_resumable() {
        context.cannot_resume();
    }
    if context.format() == Format::Bfile {
        census = census.chosen_by(args.filter.as_deref())?;
    }
    let table = context.table(census.schema(), args.filter.as_deref())?;
    let counts = census.counts(&context.solver)?;
    let is_of_counts = Census::counts_in(&context.common.output.columns());
    match context.format() {
        Format::Bfile if is_of_counts => table.print(census.with_zeros(counts)?)?,
        _ => table.print(counts)?,
    }
    census.incompleteness().inspect(|sentence| context.note(sentence));
    Ok(())
}
