//! `chomp rectangles`.

use super::source::Source;
use super::{Context, Done};
use crate::game::Board;
use crate::tables::{self, BarValues, With};

/// The positions, P-positions and number of openings of every rectangle
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp rectangles 3x20 --where \"rows = 3\" --column p_positions --format bfile"
)]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    boards: Vec<Board>,
    #[command(flatten)]
    source: Source,
    /// Further columns, such as moves or grundy
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    with: Vec<String>,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Done {
    let with = With::new(&args.with)?;
    let solver = &args.source.solver(context)?;
    let schema = BarValues::schema(&with).of_bars(solver, &args.boards);
    let table = context.table(schema, args.filter.as_deref())?;
    table.print(tables::rectangles_with(solver, &args.boards, &with)?)
}
