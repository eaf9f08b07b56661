//! `chomp grundy`.

use super::{Context, Done};
use crate::game::Board;
use crate::report::Layout;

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
    let layout = Layout::new(["rows", "cols", "grundy"], 2);
    let mut table = context.filtered_table(layout, args.filter.as_deref())?;
    context.ignores_store();
    for (bar, value) in context.solver.grundy(&args.boards)? {
        table.numbers(&[bar.rows(), bar.cols(), value].map(u64::from))?;
    }
    Ok(table.finish()?)
}
