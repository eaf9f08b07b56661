//! One sweep on many processes. `docs/cluster.md` explains the method.
//!
//! MPI numbers the processes from 0 and calls them ranks, as messages to users do. In the code a
//! rank is always a position's number.
//!
//! Process 0, the *leader*, runs the command as a single process would, and alone writes files and
//! messages. It tells the others of each sweep. All then go through the levels together, each with
//! its own blocks and lists, and the leader adds up what they found.

mod decisions;
mod divisible;
mod division;
mod forward;
mod join;
mod mpi;
mod peers;
mod remote_lists;
mod rounds;
mod shard;
mod wire;

pub(crate) use self::mpi::abort;
pub(crate) use divisible::Divisible;

use std::num::NonZeroUsize;
use std::sync::Mutex;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use self::join::Share;
use self::peers::Peers;
use self::rounds::{Forwarding, Rounds};
use self::wire::{decode, encode};
use crate::Error;
use crate::engines::sieve::{Archive, Crew, Marking, Plan};
use crate::engines::{Cut, Job, Sink};
use crate::kernel::InstructionSet;
use crate::runtime::{Progress, lock};
use crate::store::StoredBoard;

/// This process's place among all processes.
pub(crate) struct Cluster {
    peers: Mutex<Peers>,
    pub processes: NonZeroUsize,
    pub share: Share,
    /// The same on every process.
    divisible: Vec<Divisible>,
}

/// What the user has set for every process.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub memory: u64,
    /// `None` lets each process take its fastest.
    pub instruction_set: Option<InstructionSet>,
}

/// One sweep, as the leader tells the others.
#[derive(Serialize, Deserialize)]
struct Order {
    cut: Cut,
    threads: NonZeroUsize,
    limits: Limits,
    /// The snapshot of what is stored.
    stored: Option<Vec<u8>>,
    /// The kind and the settings of each sink that is divided.
    divided: Vec<(usize, Vec<u8>)>,
    /// Whether the leader has a sink that must see every block.
    forwards: bool,
}

/// What a process hands back: the total of each divided sink, and the bytes that it sent during
/// the sweep.
type Report = (Vec<Vec<u8>>, u64);

impl Cluster {
    pub fn leads(&self) -> bool {
        lock(&self.peers).process == 0
    }

    pub fn name(&self) -> String {
        lock(&self.peers).name()
    }

    /// On the leader: solves with all processes what `stored` lacks, and shows it to `sinks`.
    pub fn lead(
        &self,
        plan: &Plan,
        limits: Limits,
        stored: Option<&dyn Archive>,
        progress: &Progress,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error> {
        let mut divided = Vec::new();
        let mut whole = Vec::new();
        for &sink in sinks {
            let settings = |(kind, x): (usize, &Divisible)| Some((kind, (x.settings)(sink)?));
            match self.divisible.iter().enumerate().find_map(settings) {
                Some(settings) => divided.push((settings, sink)),
                None => whole.push(sink),
            }
        }
        let board = plan.cut.board();
        let peers = &mut *lock(&self.peers);
        let order = Order {
            cut: plan.cut.clone(),
            threads: plan.threads,
            limits,
            stored: stored.map(Archive::snapshot).transpose()?,
            divided: divided.iter().map(|(settings, _)| settings.clone()).collect(),
            forwards: !whole.is_empty(),
        };
        peers.announce(&encode(&Some(order)));
        let forwarding = if whole.is_empty() { Forwarding::No } else { Forwarding::To(&whole) };
        let before = peers.bytes_sent;
        progress.count_to(stored.map_or(board.positions().unwrap_or(u64::MAX), Archive::lacking));
        Rounds { plan, stored, memory: None, progress, sinks, forwarding }.run(peers)?;
        let mut bytes = peers.bytes_sent - before;
        for process in 1..peers.processes {
            let (totals, sent): Report = decode(&peers.receive(process));
            for (((kind, _), sink), total) in divided.iter().zip(totals) {
                (self.divisible[*kind].add_total)(*sink, &total);
            }
            bytes += sent;
        }
        progress.note(format!(
            "{board} on {} ranks: {} exchanged, {:.4} bytes a position",
            peers.processes,
            ByteSize(bytes).display().si(),
            bytes as f64 / board.positions().unwrap_or(u64::MAX) as f64
        ));
        Ok(())
    }

    /// On the other processes: takes part in each sweep, until the leader leaves.
    pub fn serve(&self) {
        let peers = &mut *lock(&self.peers);
        while let Some(order) = decode::<Option<Order>>(&peers.receive(0)) {
            let plan = &Plan {
                cut: order.cut,
                marking: Marking::Lists,
                threads: order.threads,
                processes: self.processes,
                instruction_set: order
                    .limits
                    .instruction_set
                    .unwrap_or_else(InstructionSet::fastest),
                room_for_lists: None,
            };
            let open =
                |x: Vec<u8>| StoredBoard::of_snapshot(&x).expect("the leader sends a stored board");
            let stored = order.stored.map(open);
            let kinds =
                || order.divided.iter().map(|(kind, settings)| (self.divisible[*kind], settings));
            let sinks: Vec<_> = kinds()
                .map(|(kind, settings)| (kind.rebuild)(settings, plan.threads.get()))
                .collect();
            let rounds = Rounds {
                plan,
                stored: stored.as_ref().map(|stored| stored as _),
                memory: Some(order.limits.memory),
                progress: &Progress::default(),
                sinks: &sinks.iter().map(|sink| &**sink).collect::<Vec<_>>(),
                forwarding: if order.forwards { Forwarding::From } else { Forwarding::No },
            };
            let before = peers.bytes_sent;
            // Every process learns of an error, and the leader reports it.
            if rounds.run(peers).is_ok() {
                let totals =
                    kinds().zip(&sinks).map(|((kind, _), x)| (kind.take_total)(&**x)).collect();
                peers.send(0, &encode::<Report>(&(totals, peers.bytes_sent - before)));
            }
        }
    }

    /// The last call on every process, from the thread that joined.
    pub fn leave(&self) {
        let mut peers = lock(&self.peers);
        if peers.process == 0 {
            peers.announce(&encode(&None::<Order>));
        }
        peers.close();
    }
}

impl Crew for Cluster {
    fn sweep(
        &self,
        job: &Job,
        plan: &Plan,
        archive: Option<&dyn Archive>,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error> {
        let instruction_set = job.settings.tuning.instruction_set;
        let limits = Limits { memory: job.settings.memory, instruction_set };
        self.lead(plan, limits, archive, &job.progress, sinks)
    }
}

#[cfg(test)]
mod tests;
