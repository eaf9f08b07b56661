//! Solving all tiles of a plan, one split after another.

use std::path::Path;

use rayon::prelude::*;

use super::batches::Batches;
use super::pages::{Blocks, Pages};
use super::passes;
use super::plan::Plan;
use super::show::most_steps;
use super::stage::{Stage, Sweep};
use crate::Error;
use crate::engines::{Frame, Sink};
use crate::kernel::{Cpu, OnCpu};
use crate::runtime::{Progress, thread_pool};

/// Shows `sinks` the P-positions of the plan's region. Pages that do not fit wait in `folder`.
pub fn sweep(
    plan: &Plan,
    frame: &Frame,
    folder: Option<&Path>,
    progress: &Progress,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    thread_pool(plan.threads)?.install(|| {
        let deal = |split| Batches::new(split, most_steps(frame, sinks), progress);
        let batches = plan.splits.par_iter().map(deal).collect::<Result<Vec<_>, _>>()?;
        let dealt = plan.splits.iter().zip(&batches);
        progress.count_to(dealt.map(|(split, batches)| passes::tiles(split, batches)).sum());
        let mut blocks = Blocks::default();
        let pages = Pages::new(&mut blocks, plan.pages_in_memory.zip(folder))?;
        plan.instruction_set.run(Sweep {
            plan,
            batches: &batches,
            pages: &pages,
            frame,
            progress,
            sinks,
        })
    })
}

impl OnCpu for Sweep<'_, '_> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Result<(), Error> {
        let mut cellar = None;
        for (split, batches) in self.plan.splits.iter().zip(self.batches) {
            let stage = Stage::new(cpu, self, split, batches, cellar);
            stage.solve()?;
            cellar = (split.end <= split.longest_pivot).then(|| stage.into_cellar());
        }
        Ok(())
    }
}
