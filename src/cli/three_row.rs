//! `chomp three-row`.

use super::source::Source;
use super::{Context, Done};
use crate::game::Board;
use crate::tables::{self, ThirdRow};

/// For each length r of the third row: do its P-positions run out, or with what period do they go
/// on?
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp three-row --up-to 500")]
pub struct Args {
    /// The longest third row
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u32).range(..=i64::from(Board::MAX_SIDE)))]
    #[arg(required_unless_present = "from")]
    up_to: Option<u32>,
    #[command(flatten)]
    source: Source,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub fn run(Args { up_to, source, filter }: Args, context: &Context) -> Done {
    context.cannot_resume();
    let solver = &source.solver(context)?;
    let schema = ThirdRow::schema(filter.is_some()).of_third_rows(solver, up_to);
    context.table(schema, filter.as_deref())?.print(tables::three_row(solver, up_to)?)
}
