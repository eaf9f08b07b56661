//! The link between processes, on MPI. No other file uses that library.

use std::mem::ManuallyDrop;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use mpi::Threading;
use mpi::environment::{Universe, processor_name};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::peers::{JoinError, Link, Peers};
use crate::runtime::lock;

/// A message goes in pieces, far below MPI's limit of 2³¹ − 1 items.
const PIECE_BYTES: usize = 1 << 20;

/// The library was asked for `MPI_THREAD_SERIALIZED`, so a thread holds this during each call.
static TURN: Mutex<()> = Mutex::new(());
/// How long [`abort`] waits for its turn.
const PATIENCE: Duration = Duration::from_secs(2);

fn in_turn<T>(call: impl FnOnce() -> T) -> T {
    let _turn = lock(&TURN);
    call()
}

/// Dropping the universe waits for all processes, which after a panic would be for ever.
struct MpiLink(Option<ManuallyDrop<Universe>>);

pub fn connect() -> Result<Peers, JoinError> {
    let _turn = lock(&TURN);
    let (universe, threading) =
        mpi::initialize_with_threading(Threading::Serialized).expect("a process joins one cluster");
    if threading < Threading::Serialized {
        return Err(JoinError::NoThreads);
    }
    let world = universe.world();
    Ok(Peers {
        process: world.rank() as usize,
        processes: world.size() as usize,
        host: processor_name().unwrap_or_default(),
        bytes_sent: 0,
        link: Box::new(MpiLink(Some(ManuallyDrop::new(universe)))),
    })
}

/// Ends all processes, if this one has joined them and not yet left. Some launchers, such as
/// `srun --mpi=pmi2`, let the others wait for a process that has merely exited.
///
/// If another call never returns, as when its peer is dead, this does nothing.
pub fn abort(status: i32) {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Ok(_turn) = TURN.try_lock() {
            if mpi::environment::is_initialized() && !mpi::environment::is_finalized() {
                SimpleCommunicator::world().abort(status);
            }
            return;
        }
        std::thread::yield_now();
    }
}

/// Lets others have the core. MPI's own waits spin, also while the leader works alone for hours.
fn pause(waiting_since: Instant) {
    match waiting_since.elapsed() {
        // A core that has slept is slow to return: not sleeping within a sweep gains a tenth.
        waited if waited < Duration::from_millis(250) => std::thread::yield_now(),
        _ => std::thread::sleep(Duration::from_millis(5)),
    }
}

impl Link for MpiLink {
    fn transfer(&mut self, send: Option<(usize, &[u8])>, receive: Option<(usize, &mut [u8])>) {
        let world = in_turn(SimpleCommunicator::world);
        mpi::request::scope(|scope| {
            let mut sends = Vec::new();
            if let Some((to, message)) = send {
                let to = in_turn(|| world.process_at_rank(to as i32));
                sends.extend(
                    message.chunks(PIECE_BYTES).map(|x| in_turn(|| to.immediate_send(scope, x))),
                );
            }
            if let Some((from, message)) = receive.filter(|(_, message)| !message.is_empty()) {
                let from = in_turn(|| world.process_at_rank(from as i32));
                let start = Instant::now();
                while in_turn(|| from.immediate_probe()).is_none() {
                    pause(start);
                }
                for piece in message.chunks_mut(PIECE_BYTES) {
                    in_turn(|| from.receive_into(piece));
                }
            }
            for mut request in sends {
                let start = Instant::now();
                while let Err(unfinished) = in_turn(|| request.test()) {
                    request = unfinished;
                    pause(start);
                }
            }
        });
    }

    fn close(&mut self) {
        in_turn(|| drop(self.0.take().map(ManuallyDrop::into_inner)));
    }
}
