//! Meeting the other processes, and sharing out the machines that several of them are on.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::peers::{JoinError, Peers};
use super::{Cluster, Divisible};
use crate::runtime::{Launch, machine};

/// The threads and memory that every process can have, unless the user says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Share {
    pub threads: NonZeroUsize,
    pub memory: u64,
}

/// What one process could use if it were the only one on its machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Seat {
    host: String,
    cores: Vec<usize>,
    threads: usize,
    memory: u64,
    address_space: u64,
}

impl Share {
    fn least_of(seats: &[Seat]) -> Self {
        let mut share = Self { threads: NonZeroUsize::MAX, memory: u64::MAX };
        for seat in seats {
            let neighbours = || seats.iter().filter(|other| other.host == seat.host);
            let threads = seat.threads / neighbours().filter(|x| x.cores == seat.cores).count();
            let memory = seat.memory / neighbours().count() as u64;
            share.threads = share.threads.min(threads.try_into().unwrap_or(NonZeroUsize::MIN));
            share.memory = share.memory.min(memory).min(seat.address_space);
        }
        share
    }
}

impl Cluster {
    pub fn join(launch: Launch, divisible: Vec<Divisible>) -> Result<Self, JoinError> {
        Self::of(super::mpi::connect()?, launch, divisible)
    }

    pub(super) fn of(
        mut peers: Peers,
        launch: Launch,
        divisible: Vec<Divisible>,
    ) -> Result<Self, JoinError> {
        let processes = NonZeroUsize::new(peers.processes)
            .filter(|processes| launch.processes.is_none_or(|all| all == processes.get()))
            .filter(|_| peers.process == launch.process || launch.processes.is_some());
        let processes = processes.ok_or(JoinError::Unconnected(peers.processes))?;
        let release = env!("CARGO_PKG_VERSION");
        if peers.tell_all(release.to_owned()).iter().any(|other| other != release) {
            return Err(JoinError::Releases);
        }
        let seats = peers.tell_all(Seat {
            host: peers.host.clone(),
            cores: machine::own_cores(),
            threads: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            memory: machine::available_memory(),
            address_space: machine::address_space(),
        });
        Ok(Self { peers: Mutex::new(peers), processes, share: Share::least_of(&seats), divisible })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_divide_a_machine_s_memory_and_the_cores_that_they_have_in_common() {
        let share = |seats: &[(&str, std::ops::Range<usize>)]| {
            let seats = seats.iter().map(|(host, cores)| Seat {
                host: host.to_string(),
                cores: cores.clone().collect(),
                threads: cores.len(),
                memory: 600,
                address_space: 500,
            });
            let Share { threads, memory } = Share::least_of(&seats.collect::<Vec<_>>());
            (threads.get(), memory)
        };
        assert_eq!(share(&[("a", 0..8), ("b", 0..6)]), (6, 500));
        assert_eq!(share(&[("a", 0..8), ("a", 0..8), ("b", 0..8)]), (4, 300));
        assert_eq!(share(&[("a", 0..8), ("a", 8..16)]), (8, 300));
        assert_eq!(share(&[("a", 0..2), ("a", 0..2), ("a", 0..2)]), (1, 200));
    }
}
