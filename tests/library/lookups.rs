//! Solved boards, queries, strategies and folds, against the reference solver.

use std::ops::ControlFlow;

use chomp_sieve::game::{Board, Outcome, Reference, Rows, Staircase};
use chomp_sieve::tables::{self, Listing, Which};
use chomp_sieve::{Solved, Solver, fold_p_positions};
use itertools::Itertools;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn random_position(random: &mut fastrand::Rng, board: Board) -> Staircase {
    let lengths = (0..board.rows()).map(|_| random.u32(0..=board.cols())).sorted().rev();
    Staircase::from_rows(&lengths.collect_vec()).unwrap()
}

#[test]
fn a_solved_board_answers_either_way_round_however_it_was_solved() {
    let asked = board("7x11");
    let folder = tempfile::tempdir().unwrap();
    let reference = Reference::solve(asked).unwrap();
    let solver = Solver::new();
    let stored = solver.clone().store(folder.path());
    tables::solve(&stored.tune("orientation=tall").unwrap(), &[board("8x13")]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for solved in [
        Solved::board(&solver, asked),
        Solved::board(&solver.tune("depth=2").unwrap(), asked.transposed()),
        Solved::board(&stored, asked),
        Solved::for_one_game(&stored, &"7x11".parse().unwrap()),
        Solved::below(&solver, &"11x7".parse().unwrap()),
    ] {
        let solved = solved.unwrap();
        for position in (0..300).map(|_| random_position(&mut random, asked)) {
            let answer = solved.answer(&position).unwrap().unwrap();
            assert_eq!(Some(answer.winning_moves), reference.winning_moves(&position));
            assert_eq!(Some(answer.outcome), reference.outcome(&position));
            assert_eq!(solved.outcome(&position.transposed()).unwrap(), Some(answer.outcome));
        }
        assert_eq!(solved.outcome(&"8x8".parse().unwrap()).unwrap(), None);
    }
}

#[test]
fn a_list_of_unlike_shapes_is_answered_as_its_positions_are_one_by_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let folder = tempfile::tempdir().unwrap();
    let boards = ["9x9", "2x300", "40x3", "5x20", "1x1"].map(board);
    let mut positions =
        (0..200).map(|at| random_position(&mut random, boards[at % 5])).collect_vec();
    positions.extend(["200 1^150", "30 4 3 1^25"].map(|text| text.parse().unwrap()));
    let solver = Solver::new();
    let answers = |solver: &Solver, positions: &[Staircase]| {
        tables::query(solver, positions, &tables::With::new(&["grundy"]).unwrap())
            .unwrap()
            .map(|row| (row.answer, row.grundy))
            .collect_vec()
    };
    let expected = positions.chunks(1).flat_map(|one| answers(&solver, one)).collect_vec();
    let stored = solver.clone().store(folder.path());
    tables::solve(&stored, &["8x9", "3x35"].map(board)).unwrap();
    assert!(answers(&solver, &positions) == expected && answers(&stored, &positions) == expected);
    assert!(
        expected
            .iter()
            .all(|(answer, value)| (answer.outcome == Outcome::P) == (*value == Some(0)))
    );
}

/// The thin bars go over to a table of moves, and the others do not.
#[test]
fn a_strategy_takes_the_first_winning_move_and_meets_every_reply() {
    for bar in ["2x40", "25x2", "3x14", "6x6", "5x9"] {
        let reference = Reference::solve(board(bar)).unwrap();
        let mut moves = Vec::new();
        tables::Strategy::of_bar(board(bar))
            .for_each(&Solver::new(), |row| {
                moves.push((row.position.to_vec(), row.bite));
                Ok(())
            })
            .unwrap();
        let mut expected = std::collections::BTreeMap::new();
        let mut pending = vec![bar.parse::<Staircase>().unwrap()];
        while let Some(position) = pending.pop() {
            let bite = reference.winning_moves(&position).unwrap()[0];
            if expected.insert(position.rows(), bite).is_none() {
                let left = position.after(bite).unwrap();
                pending.extend(left.bites().skip(1).filter_map(|reply| left.after(reply)));
            }
        }
        assert!(moves.into_iter().eq(expected), "{bar}");
    }
}

#[test]
fn a_fold_sees_each_p_position_once_or_stops_early() {
    let solver = Solver::new();
    let keep = |all: &mut Vec<_>, rows: Rows| {
        all.push(rows.to_vec());
        ControlFlow::Continue(())
    };
    for asked in ["13x12", "3x90", "6000x2"].map(board) {
        let mut listed = Vec::new();
        let list = Listing::new(&solver, asked, Which::P, None, &Default::default())
            .unwrap()
            .for_each(|position| {
                listed.push(position.rows.to_vec());
                Ok(())
            });
        let folded =
            fold_p_positions(&solver, asked, Vec::new, keep, |a, b| [a, b].concat()).unwrap();
        assert!(list.is_ok() && folded.into_iter().sorted().eq(listed), "{asked}");
    }
    let count_to_ten = |count: &mut usize, _: Rows| {
        *count += 1;
        if *count < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let most = fold_p_positions(&solver, board("19x19"), || 0, count_to_ten, usize::max);
    assert_eq!(most.unwrap(), 10);
}
