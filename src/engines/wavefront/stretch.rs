//! The innermost loop: one step of one slab, for some consecutive lengths of the last row.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::window::{Families, Shift};
use crate::kernel::{CacheLine, Cpu, Lanes};

/// The most slots in a stretch. Its shadows then stay in the first cache from step to step.
pub const STRETCH: usize = 96;

/// Each slice has the stretch's slots at its start.
pub struct Stretch<'a, const UPPER: usize> {
    pub open: &'a mut [Lanes],
    /// Whether another slab follows, which has to know the lines that stay open.
    pub has_next_slab: bool,
    pub q_shadows: &'a mut [CacheLine],
    /// Those that come into the first lane from the edge, and those that go there from the last.
    pub entering: &'a [AtomicU64],
    pub leaving: &'a [AtomicU64],
    pub r_shadows: &'a mut [CacheLine],
    pub upper_shadows: [&'a mut [CacheLine]; UPPER],
    /// Where the shadows of the first upper row start for the next step, to be fetched meanwhile.
    pub next_upper: *const CacheLine,
}

/// For the slab in which p can be q.
pub struct Ends<'a> {
    pub p_is_q: &'a CacheLine,
    pub ended: &'a mut [Families],
    pub shift: Shift,
}

impl<const UPPER: usize> Stretch<'_, UPPER> {
    /// Finds the P-position of each open line, if it is in this slab, and puts it in `found`. The shadow of
    /// the last row goes on from stretch to stretch.
    #[inline(never)]
    pub fn solve(
        self,
        cpu: impl Cpu,
        last_shadow: &mut CacheLine,
        ends: Option<Ends>,
        found: Option<&mut [CacheLine]>,
    ) {
        // Each of these becomes a loop of its own. Inside the caller, they would run out of registers.
        cpu.enter(
            #[inline(always)]
            || {
                let shadow = cpu.load(last_shadow);
                *last_shadow = cpu.store(match (ends, found) {
                    (None, None) => self.go_through(cpu, shadow, None, None),
                    (None, Some(found)) => self.go_through(cpu, shadow, None, Some(found)),
                    (Some(ends), None) => self.go_through(cpu, shadow, Some(ends), None),
                    (Some(ends), Some(found)) => {
                        self.go_through(cpu, shadow, Some(ends), Some(found))
                    }
                });
            },
        );
    }

    #[inline(always)]
    fn go_through<C: Cpu>(
        self,
        cpu: C,
        mut last_shadow: C::Vector,
        ends: Option<Ends>,
        found: Option<&mut [CacheLine]>,
    ) -> C::Vector {
        // With equal lengths, the loop checks no bounds.
        let open = self.open;
        let length = open.len();
        let q_shadows = &mut self.q_shadows[..length];
        let entering = &self.entering[..length];
        let leaving = &self.leaving[..length];
        let r_shadows = &mut self.r_shadows[..length];
        let upper_shadows = self.upper_shadows.map(|shadows| &mut shadows[..length]);
        let mut found = found.map(|found| &mut found[..length]);
        let p_is_q = ends.as_ref().map_or(cpu.zero(), |ends| cpu.load(ends.p_is_q));
        let mut ends = ends.map(|ends| (&mut ends.ended[..length], ends.shift));

        for at in 0..length {
            if UPPER > 0 {
                cpu.prefetch(self.next_upper.wrapping_add(at));
            }

            // 1. Gather the shadows. That of the last row comes last, since it is the one to wait for.
            let q_shadow = cpu.pass_on(cpu.load(&q_shadows[at]), entering[at].load(Relaxed));
            let r_shadow = cpu.load(&r_shadows[at]);
            let mut taken = cpu.or(q_shadow, r_shadow);
            let mut upper = [cpu.zero(); UPPER];
            for row in 0..UPPER {
                upper[row] = cpu.load(&upper_shadows[row][at]);
                taken = cpu.or(taken, upper[row]);
            }
            taken = cpu.or(taken, last_shadow);

            // 2. Find the least free p of each open line.
            let closed = ends.as_ref().map_or(0, |(ended, shift)| shift.lanes(ended[at]));
            let lanes = open[at] & !closed;
            let p = cpu.lowest_zeros(taken, lanes);
            if self.has_next_slab {
                open[at] = lanes & cpu.equal_lanes(p, cpu.zero());
            }
            if let Some((ended, shift)) = &mut ends {
                ended[at] |= shift.families(cpu.equal_lanes(p, p_is_q));
            }

            // 3. It joins each shadow.
            last_shadow = cpu.or(last_shadow, p);
            for row in 0..UPPER {
                upper_shadows[row][at] = cpu.store(cpu.or(upper[row], p));
            }
            r_shadows[at] = cpu.store(cpu.or(r_shadow, p));
            let q_shadow = cpu.or(q_shadow, p);
            q_shadows[at] = cpu.store(q_shadow);
            leaving[at].store(cpu.last_lane(q_shadow), Relaxed);
            if let Some(found) = &mut found {
                found[at] = cpu.store(p);
            }
        }
        last_shadow
    }
}
