//! `chomp verify`.

use itertools::Itertools;

use super::failure::verdict;
use super::{Context, Done, Failure};
use crate::analysis::verify::{Correctness, Integrity, SAMPLES, SEED, Verified};
use crate::game::Outcome;
use crate::report::{Cell, Layout};

/// Check a store's checksums, its P-positions against the rules, and give its digest
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  chomp solve 8x8 --store boards\n  chomp verify --store boards --full"
)]
pub struct Args {
    /// Check every position, however large the board
    #[arg(long)]
    full: bool,
}

fn integrity(integrity: &Integrity) -> (&'static str, String) {
    match integrity {
        Integrity::Whole { parts } => ("ok", format!("every checksum of every part ({parts})")),
        Integrity::Unfinished { present } => {
            ("unfinished", format!("every checksum of the parts solved so far ({present})"))
        }
        Integrity::Damaged(faults) => {
            ("damaged", faults.iter().map(|fault| fault.cause()).join("; "))
        }
    }
}

fn correctness(Correctness { in_full, checked, wrong }: &Correctness) -> (&'static str, String) {
    match wrong {
        Some((position, Outcome::P)) => (
            "wrong",
            format!("the position {position} is stored as P but can move to a P-position"),
        ),
        Some((position, Outcome::N)) => (
            "wrong",
            format!("the position {position} is not stored as P but cannot move to a P-position"),
        ),
        None if *in_full => ("ok", format!("in full: all {checked} positions")),
        None => (
            "ok",
            format!(
                "a sample of {checked} positions: every rectangle and {SAMPLES} drawn with seed \
                 {SEED} and what their winning moves leave"
            ),
        ),
    }
}

pub fn run(args: Args, context: &Context) -> Done {
    let folder = context.store()?;
    let mut table =
        context.table(Layout::new(["rows", "cols", "check", "verdict", "detail"], 0))?;
    context.cannot_resume();
    let mut boards = context.solver.verify(folder, args.full)?;
    context.monitor.clear();
    if boards.is_empty() {
        return Err(Failure::Machine(format!(
            "{} holds no board; add one with `chomp solve`",
            folder.display()
        )));
    }
    boards.sort_by_key(|verified| verified.board);
    let (mut lines, mut damage, mut wrong) = (Vec::new(), None, None);
    for Verified { board, integrity: found, contents } in &boards {
        if let Integrity::Damaged(faults) = found {
            damage = damage.or(faults.first());
        }
        lines.push((board, "integrity", integrity(found)));
        let Some((checked, digest)) = contents else {
            lines.push((board, "correctness", ("unchecked", "the board is not whole".into())));
            let message = format!("{board} is not whole, so its positions were not checked");
            if args.full {
                wrong = wrong.or(Some(message));
            } else if damage.is_none() {
                context.note(message);
            }
            continue;
        };
        let (word, detail) = correctness(checked);
        wrong = wrong.or(checked.wrong.as_ref().map(|_| format!("{board}: {detail}")));
        lines.push((board, "correctness", (word, detail)));
        lines.push((board, "digest", ("computed", digest.to_string())));
    }
    let written = lines.into_iter().try_for_each(|(board, check, (word, detail))| {
        let size = [board.rows(), board.cols()].map(|side| Cell::Whole(side.into()));
        table.line(&[&size[..], &[check, word, &detail].map(Cell::text)].concat())
    });
    let written = written.and_then(|()| table.finish()).map_err(Failure::from);
    match damage {
        Some(fault) => Err(Failure::Machine(fault.to_string())),
        None => verdict(written, wrong),
    }
}
