//! `chomp solve`.

use super::{Context, Done};
use crate::game::Board;

/// Fill, resume, widen or repair a store
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp solve 10x14 --store boards")]
pub struct Args {
    /// ROWSxCOLS
    #[arg(required = true, value_name = "BOARD")]
    boards: Vec<Board>,
}

pub fn run(args: Args, context: &Context) -> Done {
    context.has_no_output()?;
    let folder = context.store()?;
    for board in args.boards {
        let stored = context.solver.solve_into(folder, board)?;
        let inside = if stored == board { String::new() } else { format!(", within {stored}") };
        context.note(format!("{} holds {board}{inside}", folder.display()));
    }
    Ok(())
}
