//! The families against the reference solver, the three-row table and the region engine.

use super::*;
use crate::engines::region::{Plan, SolvedRegion};
use crate::engines::three_row;
use crate::engines::{Symmetry, Wanted};
use crate::game::{Board, Reference, Region, Staircase};
use crate::runtime::InstructionSet;

fn follow(limits: &[u32], last_q: u32) -> Families {
    Families::follow(limits, last_q, &Progress::default(), &|_| Ok(())).unwrap()
}

#[test]
fn answers_agree_with_the_reference() {
    for (limits, cols) in [(&[][..], 20), (&[7, 5], 40), (&[4, 3, 3, 1], 16)] {
        let reference =
            Reference::solve(Board::new(limits.len() as u32 + 2, cols).unwrap()).unwrap();
        let (families, all) = (follow(limits, cols), Below::new([&[cols, cols], limits].concat()));
        for rows in (0..all.count()).map(|rank| all.unrank(rank)) {
            let (position, rows) = (Staircase::from_rows(&rows).unwrap(), Rows::new(&rows));
            assert_eq!(Some(families.outcome(rows)), reference.outcome(&position), "{rows}");
            let moves = families.winning_moves(rows).into_iter().sorted().collect();
            assert_eq!(Some(moves), reference.winning_moves(&position), "{rows}");
        }
    }
}

#[test]
fn one_lower_row_agrees_with_the_three_row_table() {
    let (instruction_set, progress) = (InstructionSet::fastest(), &Progress::default());
    let table = three_row::Table::new(2, instruction_set, progress);
    assert!(follow(&[410], 5000).into_fates().map(|x| x.1).eq(table.fates(410).unwrap()));
}

#[test]
fn proved_patterns_go_on_far_beyond_their_proofs() {
    let (limits, cols) = ([9, 6, 2], 700);
    let region = Region::under(&[&[cols, cols], &limits[..]].concat(), u64::MAX, String::new());
    let solved = SolvedRegion::solve(
        &Plan::new(&region, Wanted::OUTCOMES, Symmetry::Tested, u64::MAX),
        &Progress::default(),
    )
    .unwrap();
    let (families, mut proved) = (follow(&limits, 300), 0);
    for rank in (0..families.lower.count()).filter(|&x| families.get(x).end != End::Unsettled) {
        for (q, excess) in itertools::iproduct!(limits[0]..cols - 20, 0..20) {
            let rows = [vec![q + excess, q], families.lower.unrank(rank)].concat();
            assert_eq!(families.outcome(Rows::new(&rows)), solved.facts(Rows::new(&rows)).outcome);
        }
        proved += 1;
    }
    assert!(proved > 80, "{proved}");
}

#[test]
fn a_short_search_proves_less_and_nothing_else() {
    let [short, long] = [25, 5000].map(|last_q| follow(&[8, 3], last_q).into_fates().collect_vec());
    assert!(
        short.iter().zip(&long).all(|(short, long)| short.1 == Fate::Unsettled || short == long)
    );
    assert!(
        short.last().unwrap().1 == Fate::Unsettled && long.iter().all(|x| x.1.is_established())
    );
}

#[test]
fn one_lower_column_agrees_with_reading_every_child() {
    let column = follow(&[1; 150], 5000).into_fates();
    let wider = follow(&[&[2][..], &[1; 149]].concat(), 5000).into_fates();
    assert!(column.eq(wider.take(151)));
}
