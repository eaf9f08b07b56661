//! The sieve
mod block;
mod control;
mod heads;
mod kernel;
mod sweep;
mod watch;
mod way;
pub(crate) use control::*;
pub(crate) use heads::*;
pub(crate) use kernel::InstructionSet;
pub(crate) use watch::*;
#[derive(Clone, Copy)]
pub(crate) enum Way {
    Lists,
    Shadows,
}
pub(crate) struct Plan {
    cut: Cut,
    way: Way,
    threads: std::num::NonZeroUsize,
    instruction_set: InstructionSet,
}
#[derive(Debug, thiserror::Error)]
pub(crate) enum SweepError {
    #[error("")]
    Stopped,
    #[error("")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("")]
    NoInstructionSet(String),
}
impl From<Stopped> for SweepError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}
struct Count(std::sync::atomic::AtomicU64);
impl Watcher for Count {
    fn watch(&self, b: &SolvedBlock) -> Result<(), Stopped> {
        self.0.fetch_add(b.ranks.len() as u64, std::sync::atomic::Ordering::Relaxed);
        Ok(())
    }
}
pub fn tmp() {
    let a: Vec<String> = std::env::args().collect();
    let board: crate::game::Board = a[1].parse().unwrap();
    let k: u32 = a[3].parse().unwrap();
    let (way, cut) = match &a[2][..] {
        "s" => (Way::Shadows, Cut::at_depth(board, k)),
        "d" => (Way::Lists, Cut::at_depth(board, k)),
        _ => (Way::Lists, Cut::by_size(board, &crate::game::Ranking::new(board), 1 << k)),
    };
    let c = Count(0.into());
    sweep::sweep(
        &Plan {
            cut,
            way,
            threads: a.get(4).map_or(2, |x| x.parse().unwrap()).try_into().unwrap(),
            instruction_set: InstructionSet::ALL[a.get(5).map_or(0, |x| x.parse().unwrap())],
        },
        &Control::default(),
        &[&c],
    )
    .unwrap();
    eprint!("{:?} {:?} ", &a[1..], c.0);
}
