//! The table of what boards would take.

use std::num::NonZeroUsize;

use itertools::Itertools;

use super::parts::MOST_THREADS_OR_RANKS;
use super::{Conclusion, Heading, Limits, Output, Request, Weight, count};
use crate::game::{Board, Region};
use crate::tables::{self, BoardEstimate};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
pub struct Estimate {
    /// ROWSxCOLS
    #[arg(value_name = "BOARD")]
    pub boards: Vec<Board>,
    #[command(flatten)]
    pub limits: Limits,
    /// For Grundy values instead of P-positions
    #[arg(long)]
    pub grundy: bool,
    /// For this many ranks of a cluster; threads and memory are then those of each
    #[arg(long, value_name = "N", value_parser = count, conflicts_with_all = ["grundy", "cells", "below"])]
    pub ranks: Option<NonZeroUsize>,
}

impl Request for Estimate {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let Self { boards, limits, grundy, ranks } = self;
        if ranks.is_some_and(|ranks| {
            grundy || limits.are_given() || ranks.get() > MOST_THREADS_OR_RANKS
        }) {
            let cause = format!(
                "ranks are from 1 to {MOST_THREADS_OR_RANKS}, and only for the P-positions of boards"
            );
            return Err(Error::request(cause));
        }
        output.begin(Heading::new(BoardEstimate::schema()))?;
        let mut regions = limits.regions(&boards, output)?;
        let estimates = if limits.are_given() {
            regions
                .iter()
                .map(|region| tables::estimate_region(solver, region, grundy))
                .try_collect()?
        } else if grundy {
            tables::estimate_grundy(solver, &boards)
        } else {
            tables::estimate(solver, &boards, ranks.unwrap_or(NonZeroUsize::MIN))
        };
        if !limits.are_given() {
            regions = estimates.iter().map(|estimate| Region::from(estimate.board)).collect();
        }
        let too_large = estimates.iter().zip(regions).filter(|(estimate, _)| !estimate.fits);
        let too_large = too_large.map(|(_, region)| region).join(" ");
        let note = (!too_large.is_empty())
            .then(|| format!("too large for the memory allowed: {too_large}"));
        Ok(output.write_all(estimates)?.with(Weight::Note, note))
    }
}
