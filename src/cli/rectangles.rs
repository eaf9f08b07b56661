//! `chomp rectangles`.

use super::{Context, Done};
use crate::analysis::survey::{Extras, Rectangle, Survey};
use crate::game::Board;
use crate::report::{Layout, Table, TableError};

/// The positions, P-positions and number of openings of every rectangle
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp rectangles 3x20 --where \"rows = 3\" --column p_positions --format bfile"
)]
pub struct Args {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    boards: Vec<Board>,
    /// Only the lines for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

pub const COUNTS: Extras = Extras { counts: true, digest: false };

pub fn layout() -> Layout {
    Layout::new(Rectangle::COLUMNS, 2)
}

pub fn write(table: &mut Table, survey: &Survey) -> Result<(), TableError> {
    survey.rectangles().try_for_each(|rectangle| table.numbers(&rectangle.values()))
}

pub fn run(args: Args, context: &Context) -> Done {
    let mut table = context.filtered_table(layout(), args.filter.as_deref())?;
    write(&mut table, &context.solver.survey(&args.boards, COUNTS)?)?;
    Ok(table.finish()?)
}
