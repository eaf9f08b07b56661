//! `chomp verify`.

use super::{Context, Done, Failure};
use crate::Error;
use crate::game::Board;
use crate::tables::{self, Finding, Verification, VerifiedStore};

/// Check a board's sweep, or a store, against the rules
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp verify 14x14\n  chomp solve 8x8 --store boards\n  chomp verify --store boards --full"
)]
pub struct Args {
    /// Solve these boards, and check a sample of each as it goes by [default: all in the store]
    #[arg(value_name = "BOARD")]
    boards: Vec<Board>,
    /// Check every position of the store, however large its boards
    #[arg(long)]
    full: bool,
}

pub fn run(args: Args, context: &Context) -> Done {
    if args.full && !args.boards.is_empty() {
        return Err(Failure::usage(
            "--full checks a whole store; run `chomp solve BOARD --store DIR`, and then `chomp verify --store DIR --full`",
        ));
    }
    context.cannot_resume();
    let mut table = context.table(Verification::schema(), None)?.with_verdict();
    let (rows, damage) = if args.boards.is_empty() {
        let folder = context
            .store()
            .map_err(|_| Failure::usage("name a board, or the store with --store DIR"))?;
        let VerifiedStore { rows, damage } = tables::verify(&context.solver, args.full)?;
        if rows.is_empty() {
            let folder = folder.display();
            return Err(Failure::Machine(format!(
                "{folder} holds no board; add one with `chomp solve`"
            )));
        }
        (rows, damage)
    } else {
        (tables::verify_boards(&context.solver, &args.boards)?, None)
    };
    let mut wrong = None;
    for row @ Verification { board, finding, detail, .. } in &rows {
        table.stream(row)?;
        let unchecked = || format!("{board} is not whole, so its positions were not checked");
        match finding {
            Finding::Wrong => wrong = wrong.or(Some(format!("{board}: {detail}"))),
            Finding::Unchecked => wrong = wrong.or(Some(unchecked())),
            _ => {}
        }
    }
    let concluded = table.conclude("", wrong);
    damage.map_or(concluded, |fault| Err(Error::Store(fault).into()))
}
