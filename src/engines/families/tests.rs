//! The families against the reference solver, the three-row table and the region engine.

use super::*;
use crate::engines::region::{Plan, SolvedRegion};
use crate::engines::{Symmetry, Wanted, three_row};
use crate::game::{Board, Reference, Region, Staircase};
use crate::kernel::InstructionSet;
use crate::{Solved, Solver};

fn follow(limits: &[u32], last_q: u32) -> Families {
    by_value(limits, last_q, 0).remove(0)
}

fn by_value(limits: &[u32], last_q: u32, last_value: u32) -> Vec<Families> {
    (0..=last_value).fold(Vec::new(), |mut all, _| {
        let next = Families::follow(limits, last_q, &all, &Progress::default(), &|_| Ok(()));
        all.push(next.unwrap());
        all
    })
}

#[test]
fn answers_agree_with_the_reference() {
    for (limits, cols) in [(&[][..], 20), (&[7, 5], 40), (&[4, 3, 3, 1], 16)] {
        let reference =
            Reference::solve(Board::new(limits.len() as u32 + 2, cols).unwrap()).unwrap();
        let families = follow(limits, cols);
        let all = Below::new([&[cols, cols], limits].concat());
        for rows in (0..all.count()).map(|rank| all.unrank(rank)) {
            let position = Staircase::from_rows(&rows).unwrap();
            let rows = Rows::new(&rows);
            assert_eq!(Some(families.outcome(rows)), reference.outcome(&position), "{rows}");
            let moves = families.winning_moves(rows).into_iter().sorted().collect();
            assert_eq!(Some(moves), reference.winning_moves(&position), "{rows}");
        }
    }
}

#[test]
fn one_lower_row_agrees_with_the_three_row_table() {
    let instruction_set = InstructionSet::fastest();
    let progress = &Progress::default();
    let table = three_row::Table::new(2, instruction_set, progress);
    assert!(follow(&[410], 5000).into_fates().map(|x| x.1).eq(table.fates(410).unwrap()));
}

#[test]
fn proved_patterns_go_on_far_beyond_their_proofs() {
    let limits = [9, 6, 2];
    let cols = 700;
    let region = Region::under(&[&[cols, cols], &limits[..]].concat(), u64::MAX, String::new());
    let solved = SolvedRegion::solve(
        &Plan::new(&region, Wanted::OUTCOMES, Symmetry::Tested, u64::MAX),
        &Progress::default(),
    )
    .unwrap();
    let families = follow(&limits, 300);
    let mut proved = 0;
    for rank in (0..families.lower.count()).filter(|&x| families.get(x).settled_from().is_some()) {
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

/// Most of these positions are read off proved patterns.
#[test]
fn every_value_agrees_with_the_grundy_engine() {
    for (limits, cols) in [(&[14][..], 260), (&[4, 3], 150), (&[2, 2, 1], 90)] {
        let region = Region::under(&[&[cols, cols], limits].concat(), u64::MAX, String::new());
        let solved = Solved::region(&Solver::new(), &region, true).unwrap();
        let by_value = by_value(limits, 5000, 12);
        let mut reader = solved.reader();
        let all = Below::new(region.limits());
        for rows in (1..all.count()).map(|rank| all.unrank(rank)) {
            let rows = Rows::new(&rows);
            let values = by_value.iter().positions(|x| x.outcome(rows) == Outcome::P).collect_vec();
            let expected = reader.values(rows).grundy.map(usize::from).filter(|&x| x <= 12);
            assert_eq!(values, Vec::from_iter(expected), "{rows}");
        }
    }
}

/// Here the least common multiple of all lower periods is far beyond the search.
#[test]
fn a_period_that_is_proved_from_a_few_rivals_goes_on() {
    let last_r = 700;
    let far = 30_000;
    let proved = by_value(&[last_r], 4000, 3);
    // The recurrence written plainly. `[value][r][q - r]` is p.
    let mut first_rows = Vec::<Vec<Vec<u32>>>::new();
    for families in &proved {
        let mut in_column = vec![[0u64; 14]; far];
        let mut on_diagonal = vec![0];
        let mut rows = Vec::new();
        let mut is_barren = false;
        for r in 0..=last_r as usize {
            let mut used = vec![false; 2 * far];
            let mut row = Vec::new();
            on_diagonal.iter().for_each(|&p| used[p] = true);
            let mut least = r;
            for q in (r..far).take_while(|_| !is_barren) {
                let is_lesser = |p| first_rows.iter().any(|x| x[r].get(q - r) == Some(&(p as u32)));
                least = (least.max(q)..).find(|&p| !used[p]).unwrap();
                let is_free = |&p: &usize| in_column[q][(p - q) / 64] >> ((p - q) % 64) & 1 == 0;
                let p = (least..).filter(is_free).find(|&p| !used[p] && !is_lesser(p)).unwrap();
                used[p] = true;
                in_column[q][(p - q) / 64] |= 1 << ((p - q) % 64);
                row.push(p as u32);
                if p == q {
                    break;
                }
            }
            on_diagonal.extend(row.first().map(|&p| p as usize));
            is_barren |= row.first() == Some(&(r as u32));
            let family = families.get(r as u64);
            let read = (r as u32..far as u32).map_while(|q| family.first_row(q));
            assert!(read.eq(row.iter().copied()), "value {}, r = {r}", first_rows.len());
            rows.push(row);
        }
        first_rows.push(rows);
    }
}
