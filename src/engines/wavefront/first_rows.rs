//! A region in which positions are looked up, by the first row of the P-position of each line.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::Task;
use super::sweep::Sweeper;
use super::watch::{Audience, Watch};
use crate::Error;
use crate::engines::{FewRows, LookUp, Solution};
use crate::game::{Below, Bite, Outcome, Region, Rows};

#[derive(Debug)]
pub struct FirstRows {
    region: Region,
    lines: Below,
    /// By the rank of the line. It is 0 if that has no P-position.
    first_rows: Vec<AtomicU16>,
}

impl FirstRows {
    /// `region` is wide.
    pub fn solve(sweeper: Sweeper, region: Region) -> Result<Self, Error> {
        let limits = region.limits();
        let lines = Below::new(limits[1..].into());
        let first_rows: Vec<AtomicU16> = bytemuck::zeroed_vec(lines.count() as usize);
        let show = &|positions: &[FewRows]| {
            for [p, line @ ..] in positions {
                first_rows[lines.rank(line) as usize].store(*p as u16, Relaxed);
            }
            Ok(())
        };
        sweeper.solve(
            &Task::outcomes(&limits),
            &Audience { watch: Watch::ALL, show, counts: false },
        )?;
        Ok(Self { region, lines, first_rows })
    }

    fn of(&self, line: u64) -> u32 {
        self.first_rows[line as usize].load(Relaxed).into()
    }
}

impl Solution for FirstRows {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self)
    }
}

impl LookUp for &FirstRows {
    fn holds(&self, rows: Rows) -> bool {
        self.region.holds(rows, false)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(Outcome::p_if(
            rows.split_first().is_some_and(|(&p, line)| self.of(self.lines.rank(line)) == p),
        ))
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        let Some((&p, line)) = rows.split_first() else { return Ok(Vec::new()) };
        let own = self.of(self.lines.rank(line));
        let mut moves =
            Vec::from_iter((1..p).contains(&own).then_some(Bite { row: 1, col: own + 1 }));
        self.lines.for_each_child(line, |Bite { row, col }, child| {
            moves.extend((self.of(child) == p).then_some(Bite { row: row + 1, col }));
            // The same bite in the first row leaves that line too.
            moves.extend(
                (row == 1 && col > 1 && self.of(child) == col - 1).then_some(Bite { row, col }),
            );
        });
        Ok(moves)
    }
}
