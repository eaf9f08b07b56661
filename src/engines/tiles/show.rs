//! Showing sinks the P-positions of a solved tile. Most sinks want so little of them that they need not
//! be taken apart one by one.

use super::batches::Batch;
use super::counts::Counts;
use super::split::{MOST_ROWS, Split, steps};
use super::strip::{Run, Strip};
use super::tile::Tops;
use super::transpose::Tile;
use crate::Error;
use crate::engines::{Frame, Sink};
use crate::kernel::{CacheLine, Cpu};

/// The most different lengths of row in a position that one of `sinks` has to be shown.
pub fn most_steps(frame: &Frame, sinks: &[&dyn Sink]) -> usize {
    let taking = sinks.iter().filter(|&&sink| !frame.gives_counts_to(sink));
    taking.map(|sink| sink.interest().most_steps()).max().unwrap_or(0)
}

/// A top whose positions are wanted if their bottoms add no more than some steps.
pub struct Wanted {
    lane: u8,
    spare_steps: u8,
}

/// A link to the sinks, for one strip at a time.
pub struct Presenter<'a> {
    split: &'a Split,
    frame: &'a Frame,
    sinks: &'a [&'a dyn Sink],
    /// Those that get positions, and not counts.
    taking: Vec<&'a dyn Sink>,
    counts: Option<Counts>,
    most_steps: usize,
    /// For each number of steps: the strip's bottoms that add no more than that to the pivot's.
    wanted: [CacheLine; MOST_ROWS + 1],
    /// For each of its bottoms, the number of its run.
    runs: Vec<u16>,
}

impl<'a> Presenter<'a> {
    pub fn new(split: &'a Split, frame: &'a Frame, sinks: &'a [&'a dyn Sink]) -> Self {
        let counts =
            sinks.iter().any(|&sink| frame.gives_counts_to(sink)).then(|| Counts::new(split));
        let most_steps = most_steps(frame, sinks);
        Self {
            split,
            frame,
            sinks,
            taking: sinks.iter().copied().filter(|&sink| !frame.gives_counts_to(sink)).collect(),
            counts,
            most_steps,
            wanted: Default::default(),
            runs: Vec::new(),
        }
    }

    pub fn begin(&mut self, strip: &Strip) {
        self.counts.iter_mut().for_each(|counts| counts.begin(strip));
        self.wanted = Default::default();
        self.runs.clear();
        let last = self.split.bottom.len() - 1;
        for (number, Run { start, count, first_bottom, .. }) in (0..).zip(&strip.runs) {
            self.runs.resize(usize::from(start + count), number);
            let above_last = itertools::chain(
                [strip.pivot],
                first_bottom[..last].iter().map(|&length| length.into()),
            );
            let added = steps(above_last.clone()).saturating_sub(1);
            let above = above_last.last();
            if added < self.most_steps {
                for (bottom, length) in
                    (usize::from(*start)..self.runs.len()).zip(u32::from(first_bottom[last])..)
                {
                    let added = added + usize::from(length > 0 && Some(length) != above);
                    self.wanted[added].0[bottom / 64] |= 1 << (bottom % 64);
                }
            }
        }
        for steps in 1..self.wanted.len() {
            let fewer = self.wanted[steps - 1];
            self.wanted[steps].0.iter_mut().zip(fewer.0).for_each(|(word, more)| *word |= more);
        }
    }

    /// The lanes that the sinks may want. From the lane `first_above` on, the pivot is a step of its own.
    pub fn wanted(&self, tops: &Tops, first_above: usize) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for &[lane, steps] in &tops.batch.wanted {
            let steps = usize::from(steps) + usize::from(usize::from(lane) >= first_above);
            if steps <= self.most_steps && usize::from(lane) >= tops.lanes.start {
                wanted.push(Wanted {
                    lane,
                    spare_steps: (self.most_steps - steps).min(MOST_ROWS) as u8,
                });
            }
        }
        wanted
    }

    /// `found` has a line for each top of `batch`, which is empty unless its lane is `live`.
    pub fn show<C: Cpu>(
        &mut self,
        cpu: C,
        strip: &Strip,
        batch: &Batch,
        wanted: &[Wanted],
        live: &[u8],
        found: &Tile,
    ) -> Result<(), Error> {
        if let Some(counts) = &mut self.counts {
            cpu.enter(
                #[inline(always)]
                || counts.add(cpu, strip.pivot, batch, live, found),
            );
        }
        let is_wanted = |lane: &Wanted| !cpu.is_zero(self.wanted_of(cpu, lane, found));
        let Some(first) = cpu.enter(
            #[inline(always)]
            || wanted.iter().position(is_wanted),
        ) else {
            return Ok(());
        };
        let mut positions = Vec::new();
        cpu.enter(
            #[inline(always)]
            || {
                for wanted in &wanted[first..] {
                    let found = self.wanted_of(cpu, wanted, found);
                    if !cpu.is_zero(found) {
                        self.show_top(
                            strip,
                            batch,
                            wanted.lane.into(),
                            cpu.store(found),
                            &mut positions,
                        );
                    }
                }
            },
        );
        let height = self.split.top.len() + 1 + self.split.bottom.len();
        self.frame.show_all(&positions, height, &self.taking)
    }

    #[inline(always)]
    fn wanted_of<C: Cpu>(&self, cpu: C, wanted: &Wanted, found: &Tile) -> C::Vector {
        cpu.and(
            cpu.load(&found[usize::from(wanted.lane)]),
            cpu.load(&self.wanted[usize::from(wanted.spare_steps)]),
        )
    }

    #[inline(always)]
    fn show_top(
        &self,
        strip: &Strip,
        batch: &Batch,
        lane: usize,
        found: CacheLine,
        positions: &mut Vec<[u32; 2 * MOST_ROWS + 1]>,
    ) {
        let above = self.split.top.len();
        let below = self.split.bottom.len();
        let mut lengths = [0; 2 * MOST_ROWS + 1];
        lengths
            .iter_mut()
            .zip(&batch.lengths[lane * above..][..above])
            .for_each(|(length, &own)| *length = own.into());
        lengths[above] = strip.pivot;
        found.for_each_bit(
            #[inline(always)]
            |bottom| {
                let run = &strip.runs[usize::from(self.runs[bottom])];
                lengths[above + 1..][..MOST_ROWS].copy_from_slice(&run.first_bottom.map(u32::from));
                lengths[above + below] += bottom as u32 - u32::from(run.start);
                positions.push(lengths);
            },
        );
    }

    pub fn finish(self) {
        let Some(counts) = self.counts.map(Counts::finish) else { return };
        let counting = self.sinks.iter().filter(|&&sink| self.frame.gives_counts_to(sink));
        counting.for_each(|sink| sink.take_counts(&counts));
    }
}
