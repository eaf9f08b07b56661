//! Processes as threads, against the reference solver. `tests/cli/cluster.rs` runs them on MPI.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use proptest::prelude::*;

use super::peers::Link;
use super::*;
use crate::engines::{Collector, EachBlock, Statistic, View};
use crate::game::{Batch, Below, Board, Reference};
use crate::runtime::Launch;
use crate::store::{Segment, Store, fill};

/// As in MPI at its strictest, a send ends only when it has been received.
struct Channels {
    to: Vec<SyncSender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
    longest: Arc<AtomicUsize>,
}

impl Link for Channels {
    fn transfer(&mut self, send: Option<(usize, &[u8])>, receive: Option<(usize, &mut [u8])>) {
        std::thread::scope(|scope| {
            if let Some((to, message)) = send {
                self.longest.fetch_max(message.len(), Relaxed);
                let to = &self.to[to];
                scope.spawn(move || to.send(message.into()).unwrap());
            }
            if let Some((from, message)) = receive {
                message.copy_from_slice(&self.from[from].recv().unwrap());
            }
        });
    }

    fn close(&mut self) {}
}

/// The rows of the P-positions. With `DIVIDED` the cluster knows how to divide it.
#[derive(Serialize, Deserialize)]
struct All<const DIVIDED: bool>;

impl<const DIVIDED: bool> Statistic for All<DIVIDED> {
    type Total = Vec<Vec<u32>>;

    fn empty(&self) -> Self::Total {
        Vec::new()
    }

    fn add(&self, total: &mut Self::Total, batch: &Batch) {
        batch.for_each(|facts| {
            total.push(facts.unturned.to_vec());
        });
    }

    fn merge(&self, total: &mut Self::Total, other: Self::Total) {
        total.extend(other);
    }
}

fn collector<const DIVIDED: bool>(board: Board) -> Collector<All<DIVIDED>> {
    Collector::new(All, &View::whole(board, board).into(), 2)
}

fn sorted<const DIVIDED: bool>(all: &Collector<All<DIVIDED>>) -> Vec<u64> {
    let numbering = Below::of_board(all.frame.view.swept);
    itertools::sorted(all.take_total().iter().map(|rows| numbering.rank(rows))).collect()
}

/// Runs `lead` on rank 0 while the others serve, and returns the length of the longest message.
fn on_processes(processes: usize, lead: impl Fn(&Cluster) + Sync) -> usize {
    let longest = Arc::new(AtomicUsize::new(0));
    let new = |_| Channels { to: vec![], from: vec![], longest: longest.clone() };
    let mut links: Vec<_> = (0..processes).map(new).collect();
    for (from, to) in itertools::iproduct!(0..processes, 0..processes) {
        let (sender, receiver) = sync_channel(0);
        links[from].to.push(sender);
        links[to].from.push(receiver);
    }
    let take_part = |process, link| {
        let peers =
            Peers { link: Box::new(link), process, processes, host: "here".into(), bytes_sent: 0 };
        let cluster = Cluster::of(
            peers,
            Launch { processes: Some(processes), process, on_this_machine: processes },
            vec![Divisible::of::<All<true>>()],
        )
        .unwrap();
        match cluster.leads() {
            true => lead(&cluster),
            false => cluster.serve(),
        }
        cluster.leave();
    };
    std::thread::scope(|scope| {
        for (process, link) in links.into_iter().enumerate() {
            scope.spawn(move || take_part(process, link));
        }
    });
    longest.load(Relaxed)
}

fn sweep(
    cluster: &Cluster,
    cut: &Cut,
    memory: u64,
    stored: Option<&StoredBoard>,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    let plan = Plan {
        cut: cut.clone(),
        marking: Marking::Lists,
        threads: NonZeroUsize::new(1 + cut.board().cols() as usize % 2).unwrap(),
        processes: cluster.processes,
        instruction_set: InstructionSet::fastest(),
        room_for_lists: None,
    };
    cluster.lead(
        &plan,
        Limits { memory, instruction_set: None },
        stored.map(|stored| stored as _),
        &Progress::default(),
        sinks,
    )
}

fn board(rows: u32, cols: u32) -> Board {
    Board::new(rows, cols).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(30))]

    #[test]
    fn any_number_of_processes_finds_the_p_positions_of_the_reference(
        (rows, cols) in prop_oneof![(1u32..9, 1u32..9), (9u32..12, 10u32..12), (2u32..5, 30u32..45)],
        depth in 0u32..4,
        columns in 0u32..4,
        log_size in prop::option::of(6u32..19),
        processes in 2usize..6,
    ) {
        let board = board(rows, cols);
        let cut = log_size.map_or(Cut::at_depth(board, depth), |log| Cut::by_size(board, columns, 1 << log));
        let expected = Reference::solve(board).unwrap().p_ranks();
        on_processes(processes, |cluster| {
            let whole = collector::<false>(board);
            let divided = collector::<true>(board);
            sweep(cluster, &cut, u64::MAX, None, &[&whole, &divided]).unwrap();
            assert!(sorted(&whole) == expected && sorted(&divided) == expected);
        });
    }
}

#[test]
fn an_error_at_any_head_ends_the_sweep_on_all_processes_and_the_next_resumes_it() {
    let board = board(7, 8);
    let cut = Cut::at_depth(board, 2);
    let expected = Reference::solve(board).unwrap().p_ranks();
    for head in [[4, 4], [6, 6], [8, 4]] {
        let folder = tempfile::tempdir().unwrap();
        let progress = &Progress::default();
        let store = Store::open_to_write(folder.path(), false, progress).unwrap();
        let load = || Segment::load(&store, board, false).unwrap();
        on_processes(3, |cluster| {
            let fill_showing = |segment, sink: &dyn Sink| {
                let stored = StoredBoard::load(&store, segment).unwrap();
                stored.replay(board, progress, &[sink])?;
                fill(&stored, |writer| {
                    sweep(cluster, &cut, u64::MAX, Some(&stored), &[writer, sink])
                })
            };
            let new = || Segment::new(&store, cut.clone(), 0).unwrap();
            let fails = EachBlock(|block| {
                if block.head.rows == head { Err(Error::system("full")) } else { Ok(()) }
            });
            assert_eq!(fill_showing(new(), &fails).unwrap_err().to_string(), "full");
            // The earliest head fails before any part is stored.
            assert_eq!(load().is_none(), head == [4, 4]);
            let ranks = collector::<true>(board);
            fill_showing(load().unwrap_or_else(new), &ranks).unwrap();
            assert!(sorted(&ranks) == expected);
        });
        assert!(load().unwrap().is_complete());
    }
}

#[test]
fn a_process_past_its_memory_ends_the_sweep() {
    on_processes(2, |cluster| {
        let error = sweep(cluster, &Cut::at_depth(board(5, 5), 2), 1000, None, &[]).unwrap_err();
        assert!(error.to_string().starts_with("rank 1 on here: out of memory"), "{error}");
    });
}

#[test]
fn messages_do_not_grow_with_the_board() {
    let longest = |side| {
        let cut = Cut::by_size(board(side, side), 2, 1 << 6);
        on_processes(2, |cluster| {
            sweep(cluster, &cut, u64::MAX, None, &[&collector::<false>(cut.board())]).unwrap()
        })
    };
    // The larger board has nearly four times the positions, and both fill their rounds.
    let small = longest(11);
    let large = longest(12);
    assert!(large < 2 * small, "{small} {large}");
}
