//! The table of checks of a sweep or a store.

use super::{Conclusion, Heading, Output, Request, Weight};
use crate::game::Board;
use crate::tables::{self, Finding, Verification, VerifiedStore};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Solve these boards, and check a sample of each as it goes by [default: all in the store]
    #[arg(value_name = "BOARD")]
    pub boards: Vec<Board>,
    /// Check every position of the store, however large its boards
    #[arg(long)]
    pub full: bool,
}

impl Request for Verify {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        if self.full && !self.boards.is_empty() {
            let full = output.option("full", "");
            let store = output.option("store", "DIR");
            return Err(Error::request(format!(
                "{full} checks a whole store; run `chomp solve BOARD --store DIR`, and then `verify` with {store} and no board"
            )));
        }
        output.begin(Heading::new(Verification::schema()).with_verdict())?;
        let VerifiedStore { rows, damage } = match self.boards.is_empty() {
            true => verify_store(solver, self.full, output)?,
            false => {
                VerifiedStore { rows: tables::verify_boards(solver, &self.boards)?, damage: None }
            }
        };
        let objection =
            rows.iter().find_map(|Verification { board, finding, detail, .. }| match finding {
                Finding::Wrong => Some(format!("{board}: {detail}")),
                Finding::Unchecked => {
                    Some(format!("{board} is not whole, so its positions were not checked"))
                }
                _ => None,
            });
        Ok(Conclusion { damage, ..output.write_all(rows)?.with(Weight::Objection, objection) })
    }
}

fn verify_store(solver: &Solver, full: bool, output: &dyn Output) -> Result<VerifiedStore, Error> {
    let Some(folder) = solver.settings().store_path() else {
        return Err(Error::request(format!(
            "name a board, or the store with {}",
            output.option("store", "DIR")
        )));
    };
    let verified = tables::verify(solver, full)?;
    if verified.rows.is_empty() {
        return Err(Error::system(format!(
            "{} holds no board; add one with `chomp solve`",
            folder.display()
        )));
    }
    Ok(verified)
}
