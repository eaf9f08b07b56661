//! The engine against the reference solver, and against the recurrence written plainly.

use std::collections::{BTreeMap, HashSet};
use std::sync::{LazyLock, Mutex};

use super::*;
use crate::engines::{EachBatch, Fate, View};
use crate::game::{Below, Reference};
use crate::runtime::{InstructionSet, Progress, lock};

static SILENT: LazyLock<Progress> = LazyLock::new(Progress::default);

fn engines() -> impl Iterator<Item = Table<'static>> {
    let engine = |(instruction_set, (threads, tile))| Table {
        threads,
        instruction_set,
        tile,
        progress: &SILENT,
    };
    itertools::iproduct!(InstructionSet::available(), [(3, None), (1, Some(100)), (2, Some(7))])
        .map(engine)
}

fn rows(engine: &Table, last_r: u32, last_q: u32) -> Vec<Vec<u32>> {
    let rows = Mutex::new(BTreeMap::new());
    let keep = |r, row: &[u32]| {
        lock(&rows).insert(r, row.to_vec());
        Ok(())
    };
    engine.for_each_row(last_r, last_q, &keep).unwrap();
    rows.into_inner().unwrap().into_values().collect()
}

#[test]
fn agrees_with_the_reference() {
    let sizes =
        [1, 3, 63, 64, 65, 130].map(|cols| (3, cols)).into_iter().chain([(2, 1), (2, 1100)]);
    for board in sizes.map(|(rows, cols)| Board::new(rows, cols).unwrap()) {
        let expected = Reference::solve(board).unwrap().p_ranks();
        for engine in engines() {
            let (frame, numbering) =
                (Frame::from(View::whole(board, board)), Below::of_board(board));
            let ranks = Mutex::new(Vec::new());
            let sink = EachBatch::new(&frame, |positions| {
                positions(&mut |facts| lock(&ranks).push(numbering.rank(&facts.unturned)));
                Ok(())
            });
            engine.show(&frame, &[&sink]).unwrap();
            assert_eq!(Vec::from_iter(itertools::sorted(lock(&ranks).clone())), expected);
        }
    }
}

#[test]
fn agrees_with_the_plain_recurrence_across_lines_and_tiles() {
    let (last_r, last_q) = (400, 700);
    let mut f: Vec<Vec<u32>> = Vec::new();
    for q in 0..=last_q {
        let mut line: Vec<u32> = Vec::new();
        for r in 0..=q.min(last_r) {
            line.push(if r < q && f[q - 1][r] < q as u32 {
                f[q - 1][r]
            } else {
                let used: HashSet<_> = (0..q).map(|a| f[a][r.min(a)]).chain(line.clone()).collect();
                (1..).find(|p| !used.contains(p)).unwrap()
            });
        }
        f.push(line);
    }
    let row = |r| (r..=last_q).filter(|&q| f[q][r] >= q as u32).map(|q| f[q][r]).collect();
    let expected: Vec<Vec<u32>> = (0..=last_r).map(row).collect();
    engines().for_each(|engine| assert!(rows(&engine, last_r as u32, last_q as u32) == expected));
}

#[test]
fn established_periods_go_on_and_a_short_table_establishes_less() {
    let engine = engines().next().unwrap();
    let fates = engine.fates(450).unwrap();
    for ((r, row), fate) in (0..).zip(rows(&engine, 450, 9000)).zip(&fates) {
        let excess: Vec<_> = (r..).zip(row).map(|(q, p)| p - q).collect();
        match fate {
            Fate::Finite { last_q } => assert_eq!(excess[(last_q - r) as usize..], [0]),
            Fate::Periodic { start_q, pattern, established } => {
                let (before, after) = excess.split_at((start_q - r) as usize);
                assert!(
                    *established && after.iter().zip(pattern.iter().cycle()).all(|(a, b)| a == b)
                );
                assert_ne!(before.last(), pattern.last());
            }
            Fate::Barren | Fate::Unsettled => panic!("every third row has a P-position"),
        }
    }
    // G. Nivasch's first periods above 1.
    let period =
        |r: usize| if let Fate::Periodic { pattern, .. } = &fates[r] { pattern.len() } else { 0 };
    assert_eq!([0, 1, 120, 400, 402].map(period), [1, 0, 2, 2, 4]);

    let short = engine.fates_within(450, 700, 20).unwrap();
    assert!(short[120].is_established() && !short[402].is_established());
    assert!(short.iter().zip(&fates).all(|(short, full)| !short.is_established() || short == full));
}
