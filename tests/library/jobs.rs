//! Progress, cancellation and refusals.

use std::sync::{Arc, Mutex};

use chomp_sieve::game::Board;
use chomp_sieve::tables::{self, Census, Listing, Over, OwnClaim, Which};
use chomp_sieve::{Cancel, Error, Event, Solved, Solver};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// A solver that is cancelled as soon as a stage whose task starts with `task` has done some work.
fn cancelled_in(task: &'static str) -> Solver {
    let cancel = Cancel::new();
    let heard = Mutex::new(0);
    Solver::new().cancelled_by(&cancel).on_event(move |event| {
        if matches!(event, Event::Status(status) if status.task.starts_with(task)) {
            let mut heard = heard.lock().unwrap();
            *heard += 1;
            if *heard == 2 {
                cancel.cancel();
            }
        }
    })
}

/// Each of these would take from many seconds to many minutes.
#[test]
fn every_kind_of_work_ends_when_it_is_cancelled() {
    let solver = &cancelled_in;
    let folder = tempfile::tempdir().unwrap();
    let cells = |cells| chomp_sieve::game::Region::new(None, None, Some(cells)).unwrap();
    let claim =
        OwnClaim::new(&[board("16x17").into()], Over::Positions, "cells >= 0", None).unwrap();
    let results = [
        tables::openings(&solver("solving"), &[board("20x20")]).map(drop),
        tables::rectangles(&solver("solving"), &[board("5x400")]).map(drop),
        tables::three_row(&solver("filling"), 30_000).map(drop),
        tables::grundy(&solver("finding"), &[board("16x16")]).map(drop),
        tables::solve(&solver("solving").store(folder.path()), &[board("20x20")]).map(drop),
        Solved::below(&solver("solving a position"), &"300 60 30 20 9 1^400".parse().unwrap())
            .map(drop),
        claim.test(&solver("going through")).map(drop),
        tables::Strategy::of_bar(board("3x700")).for_each(&solver("following"), |_| Ok(())),
        Census::new(cells(100), &["cells"], None).unwrap().counts(&solver("solving")).map(drop),
        Census::new(cells(70), &["grundy"], None).unwrap().counts(&solver("finding")).map(drop),
        tables::families(&solver("following"), board("2x200"), None).map(drop),
        tables::sticks(&solver("solving"), 4, Some(50), None, |_| Ok(())).map(drop),
        tables::breaks(&solver("breaking"), &[board("30000")], |_| Ok(())).map(drop),
        tables::poset(&solver("solving"), &["3x3x33".parse().unwrap()], <_>::default(), |_| Ok(())),
    ];
    for (at, result) in results.iter().enumerate() {
        assert!(matches!(result, Err(Error::Cancelled)), "{at}: {result:?}");
    }
    let store = Solver::new().store(folder.path());
    tables::solve(&store, &[board("14x15")]).unwrap();
    let verified = tables::verify(&solver("checking").store(folder.path()), true);
    assert!(matches!(verified, Err(Error::Cancelled)));
    assert!(tables::verify(&store, false).unwrap().damage.is_none());
}

#[test]
fn the_whole_plan_comes_first_and_the_share_only_rises() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let heard = log.clone();
    let solver = Solver::new().on_event(move |event| {
        heard.lock().unwrap().push(match event {
            Event::Planned(stage) => (format!("plan {}", stage.task), 0.0),
            Event::Status(status) => (status.task.clone(), status.share),
            other => (format!("{other:?}"), 1.0),
        });
    });
    Listing::new(&solver, board("9x12"), Which::All, None, &Default::default())
        .unwrap()
        .for_each(|_| Ok(()))
        .unwrap();
    let mut log = log.lock().unwrap();
    assert!(log.is_sorted_by(|a, b| a.1 <= b.1), "{log:?}");
    log.dedup_by(|a, b| a.0 == b.0);
    let steps: Vec<_> = log.iter().map(|step| &step.0[..]).collect();
    assert_eq!(
        steps,
        [
            "plan solving 9x12",
            "plan going through 9x12",
            "solving 9x12",
            "going through 9x12",
            "Ended"
        ]
    );
}

#[test]
fn errors_name_no_flags_and_no_commands() {
    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::new().memory(30_000_000);
    let claim = OwnClaim::new(&[board("3x3").into()], Over::Rectangles, "1 / (rows - 1) > 0", None)
        .unwrap();
    for error in [
        tables::openings(&solver, &[board("19x19")]).unwrap_err(),
        tables::verify(&solver, false).unwrap_err(),
        tables::verify(&solver.clone().store(folder.path()), false).unwrap_err(),
        tables::sticks(&solver, 4, Some(1 << 40), None, |_| Ok(())).unwrap_err(),
        claim.test(&solver).unwrap_err(),
    ] {
        assert!(
            !error.to_string().contains("--") && !error.to_string().contains("`chomp"),
            "{error}"
        );
    }
}
