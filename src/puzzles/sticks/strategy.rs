//! Checking the published strategy for sticks of lengths 1 to 4, move by move.

use itertools::Itertools;

use super::StickMove::{self, Break, Remove};
use super::{SolvedSticks, Sticks, representatives};
use crate::game::Outcome;

/// For each s − r, the first and second choice of Li Zhou's strategy (Amer. Math. Monthly 111(4),
/// 2004) as A. Bogomolny's "A Sticky Problem" prints it.
const PUBLISHED: [(i32, [StickMove; 2]); 3] = [
    (-1, [Remove(1), Break(1, 2)]),
    (1, [Break(1, 1), Break(2, 2)]),
    (2, [Remove(2), Break(1, 3)]),
];

/// How one kind of move fares in the positions with one value of s − r.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveRecord {
    /// The class of positions.
    pub s_minus_r: i32,
    /// The move.
    pub stick_move: StickMove,
    /// Whether the published strategy gives this move for this class.
    pub published: bool,
    /// The positions of the class in which the move is legal.
    pub applicable: u64,
    /// Those from which it wins.
    pub wins: u64,
    /// The smallest position from which the move loses.
    pub counterexample: Option<Sticks>,
    /// The most sticks of each length in the positions that were tried.
    pub up_to: u32,
}

impl MoveRecord {
    /// `always`, `never` or `sometimes`: how often the move wins.
    pub fn verdict(&self) -> &'static str {
        match (self.wins, self.counterexample) {
            (_, None) => "always",
            (0, _) => "never",
            _ => "sometimes",
        }
    }
}

/// A record for each class and each move that is legal in it, over the counts up to `largest`.
/// `progress` is told of each position, and an error from it ends the check.
pub(crate) fn check_strategy<E>(
    solved: &SolvedSticks,
    largest: Sticks,
    mut progress: impl FnMut(u64) -> Result<(), E>,
) -> Result<Vec<MoveRecord>, E> {
    let mut records = Vec::new();
    for (s_minus_r, choices) in PUBLISHED {
        records.extend(StickMove::all(4).map(|stick_move| MoveRecord {
            s_minus_r,
            stick_move,
            published: choices.contains(&stick_move),
            applicable: 0,
            wins: 0,
            counterexample: None,
            up_to: largest.counts()[0],
        }));
    }
    for sticks in largest.counts_up_to() {
        progress(1)?;
        let (r, s) = sticks.residues();
        for record in records.iter_mut().filter(|x| x.s_minus_r == s as i32 - r as i32) {
            let Some(left) = sticks.after(record.stick_move) else { continue };
            record.applicable += 1;
            if solved.outcome(&left) == Some(Outcome::P) {
                record.wins += 1;
            } else if record.counterexample.is_none_or(|smallest| sticks < smallest) {
                record.counterexample = Some(sticks);
            }
        }
    }
    records.retain(|record| record.applicable > 0);
    Ok(records)
}

/// Whether two moves are the same, or break the same stick.
fn is_alike(a: StickMove, b: StickMove) -> bool {
    a == b || matches!((a, b), (Break(a, b), Break(c, d)) if a + b == c + d)
}

/// For each value of s − r, the published moves, each replaced if need be by the break of the same
/// stick that restores r = s. That is checked on the positions that stand for all counts.
fn corrected() -> [(i32, Vec<StickMove>); 3] {
    let all = representatives(4, 4).into_iter().flat_map(Sticks::counts_up_to).collect_vec();
    PUBLISHED.map(|(s_minus_r, choices)| {
        let class =
            all.iter().filter(|x| x.residues().1 as i32 - x.residues().0 as i32 == s_minus_r);
        let wins = |&x: &StickMove| {
            class.clone().filter_map(|at| at.after(x)).all(|left| left.predicted() == Outcome::P)
        };
        let mend = |&published: &StickMove| {
            StickMove::all(4).filter(|&x| is_alike(x, published)).find(wins)
        };
        (s_minus_r, choices.iter().filter_map(mend).collect())
    })
}

/// A winning strategy for all counts of lengths 1 to 4, in three lines.
pub fn corrected_strategy() -> String {
    let line = |(s_minus_r, moves): (i32, Vec<StickMove>)| {
        let moves = moves.iter().format(" if you can, or else ");
        format!(
            "corrected strategy, for all counts of lengths 1 to 4: if s − r = {s_minus_r}, {moves}"
        )
    };
    corrected().map(line).join("\n")
}

/// A sentence for each published move that loses, with the break of the same stick that wins.
pub fn strategy_findings(records: &[MoveRecord]) -> String {
    let range = records.first().map_or(0, |record| record.up_to);
    let range = format!(", among the positions with at most {range} sticks of each length");
    let finding = |wrong: &MoveRecord| {
        let alike = records
            .iter()
            .filter(|x| x.s_minus_r == wrong.s_minus_r && is_alike(x.stick_move, wrong.stick_move));
        let right = alike
            .filter(|x| x.counterexample.is_none())
            .map(|x| format!("; {} always wins", x.stick_move));
        let MoveRecord { s_minus_r, stick_move, counterexample, .. } = *wrong;
        let sticks = counterexample?;
        let right = right.format("");
        Some(format!(
            "strategy: for s − r = {s_minus_r} the published {stick_move} loses, first at {sticks}{right}{range}"
        ))
    };
    let findings = records.iter().filter(|record| record.published).filter_map(finding).join("\n");
    if findings.is_empty() { format!("strategy: no published move loses{range}") } else { findings }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_corrected_strategy_has_a_winning_move_wherever_search_finds_one() {
        let largest = Sticks::new(&[9; 4]).unwrap();
        let solved = SolvedSticks::reachable_from(&largest).unwrap();
        let strategy = corrected();
        for sticks in largest.counts_up_to() {
            let (r, s) = sticks.residues();
            let moves = strategy.iter().filter(|x| x.0 == s as i32 - r as i32).flat_map(|x| &x.1);
            let left =
                moves.filter_map(|&x| sticks.after(x)).map(|left| solved.outcome(&left)).next();
            let is_n = solved.outcome(&sticks) == Some(Outcome::N);
            assert_eq!(left, is_n.then_some(Some(Outcome::P)), "{sticks}");
        }
    }
}
