//! What is not known never counts as passing, and never makes a line vanish.

use itertools::Itertools;

use crate::run::{Folder, lines, out, run};

fn verdict(table: &str) -> String {
    lines(table)[0][4].clone()
}

#[test]
fn an_unsettled_family_leaves_a_claim_undecided() {
    let check = |flags: &str| run(&format!("check 2x8 --over families {flags}"));
    let claim = "--claim 'kind = periodic implies period <= 8'";
    assert_eq!(verdict(&check(claim).ends(1, "counterexample is 8 3").out), "refuted");
    let early = check(&format!("{claim} --up-to 20")).ends(1, "the answer is not known for 7 3");
    assert_eq!(verdict(&early.out), "undecided");
    for (flags, status, expected) in [
        ("--claim 'period <= 100'", 1, "undecided"),
        ("--claim 'row_3 < 3' --where 'period > 100'", 1, "undecided"),
        ("--claim 'row_3 <= 8' --where 'period >= 1'", 0, "holds"),
        ("--claim 'period <= 100 or row_3 > 3'", 0, "holds"),
        ("--claim 'evidence = proved'", 1, "refuted"),
        ("--claim 'kind != unsettled'", 1, "refuted"),
    ] {
        assert_eq!(verdict(&check(&format!("{flags} --up-to 20")).ends(status, "").out), expected);
    }
    run("check 3x9 --over three-row --claim 'r > 0' --up-to 5").ends(2, "only families");
}

#[test]
fn a_filter_keeps_every_family_that_would_match_once_it_is_settled() {
    for filter in ["period > 2", "kind = finite", "not last_q < 12", "pattern = '1' or row_4 = 1"] {
        let chosen = |flags: &str| {
            let table = out(&format!("families 2x9 --column lower --where \"{filter}\" {flags}"));
            table.lines().map(String::from).collect_vec()
        };
        let early = chosen("--up-to 18");
        let settled = chosen("");
        assert!(settled.len() > 3 && settled.iter().all(|line| early.contains(line)), "{filter}");
    }
    run("families 2x9 --up-to 18 --where 'period > 2'").ends(0, "because they may match");
    assert!(!out("families 2x9 --up-to 18 --where 'evidence = proved'").contains("unsettled"));
}

/// A random condition, and its truth in each line: `None` where it speaks of an empty cell.
fn condition(
    random: &mut fastrand::Rng,
    columns: &[(&str, usize)],
    table: &[Vec<String>],
    depth: u32,
) -> (String, Vec<Option<bool>>) {
    if depth == 0 {
        let (name, at) = columns[random.usize(..columns.len())];
        let bound: u64 = table[random.usize(..table.len())][at].parse().unwrap_or(2);
        let (sign, holds): (_, fn(&u64, &u64) -> bool) =
            [("<", u64::lt as _), ("=", u64::eq as _), (">=", u64::ge as _)][random.usize(..3)];
        let truths = table.iter().map(|line| line[at].parse().ok().map(|x| holds(&x, &bound)));
        return (format!("{name} {sign} {bound}"), truths.collect());
    }
    let depths = [random.u32(..depth), random.u32(..depth)];
    let [(a, of_a), (b, of_b)] = depths.map(|depth| condition(random, columns, table, depth));
    let either = |a: Option<bool>, b: Option<bool>| match (a, b) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        _ => a.and(b),
    };
    let not = |x: Option<bool>| x.map(|x| !x);
    let pairs = of_a.into_iter().zip(of_b);
    match random.u32(..4) {
        0 => (format!("({a}) or ({b})"), pairs.map(|(a, b)| either(a, b)).collect()),
        1 => {
            (format!("({a}) and ({b})"), pairs.map(|(a, b)| not(either(not(a), not(b)))).collect())
        }
        2 => (format!("({a}) implies ({b})"), pairs.map(|(a, b)| either(not(a), b)).collect()),
        _ => (format!("not ({a})"), pairs.map(|(a, _)| not(a)).collect()),
    }
}

#[test]
fn a_filter_selects_what_a_plain_evaluation_of_the_whole_table_does() {
    let mut random = fastrand::Rng::with_seed(1974);
    let fates = [("period", 2), ("start_q", 3), ("last_q", 5)];
    for (command, claim, columns) in [
        (
            "three-row --up-to 130",
            "3x130 --over three-row",
            &[&fates[..], &[("r", 0)]].concat()[..],
        ),
        ("families 2x9", "2x9 --over families", &fates),
        (
            "openings 8x13",
            "8x13 --over openings",
            &[("cols", 1), ("move_row", 2), ("winning_moves", 6)],
        ),
        (
            "positions 4x6 --outcome all --with grundy",
            "",
            &[("row_2", 1), ("row_4", 3), ("grundy", 5)],
        ),
    ] {
        let table = lines(&out(command));
        for _ in 0..25 {
            let (text, truths) = condition(&mut random, columns, &table, 3);
            let expected = table.iter().zip(&truths).filter(|x| *x.1 == Some(true)).map(|x| x.0);
            let chosen = lines(&out(&format!("{command} --where '{text}'")));
            assert!(chosen.iter().eq(expected), "{command} --where '{text}'");
            if !claim.is_empty() {
                let counts = lines(&run(&format!("check {claim} --claim '{text}'")).out).remove(0);
                let failing = truths.iter().filter(|&&truth| truth == Some(false)).count();
                assert_eq!(counts[5..7], [chosen.len() + failing, failing].map(|x| x.to_string()));
            }
        }
    }
}

#[test]
fn a_verdict_from_any_subset_of_a_table_never_contradicts_the_true_one() {
    let mut random = fastrand::Rng::with_seed(1974);
    let folder = Folder::new();
    let mut seen = Vec::new();
    for (table, question) in [
        ("openings 8x10", "8x10 --only unique-opening"),
        ("openings 8x11", "8x11 --only at-most-two-openings"),
        ("openings 7x12", "7x12 --only far-corner-loses"),
        ("openings 9x10", "9x10 --over openings --claim 'move_row + move_col < 17'"),
        ("openings 9x10", "9x10 --over rectangles --claim 'winning_moves = 1' --where 'rows > 6'"),
        ("openings 3x40", "3x40 --only three-row-pairs-p"),
        ("rectangles 6x14", "6x14 --over rectangles --claim 'winning_moves < 2'"),
        ("rectangles 6x9", "6x9 --over rectangles --claim 'p_positions < 300'"),
        ("three-row --up-to 125", "3x125 --over three-row --claim 'period = 1'"),
        ("three-row --up-to 60", "3x60 --only three-row-endless"),
    ] {
        let whole = out(table);
        let truth = verdict(&run(&format!("check {question}")).out);
        for lost in [0.0, 0.01, 0.03, 0.03, 0.1, 0.1, 0.3, 0.3, 0.6] {
            let kept = whole.lines().enumerate().filter(|x| x.0 == 0 || random.f64() >= lost);
            folder.write("t.csv", &kept.map(|x| x.1).join("\n"));
            let ran = folder.run(&format!("check {question} --from t.csv"));
            let found = if ran.status == 2 { "refused".into() } else { verdict(&ran.out) };
            let is_open = lost > 0.0 && ["refused", "undecided"].contains(&&found[..]);
            assert!(found == truth || is_open, "{question}: {found}");
            assert_eq!(ran.status == 0, found == "holds");
            seen.push(found);
        }
    }
    assert_eq!(seen.iter().unique().count(), 4);
}

#[test]
fn a_table_of_openings_shows_when_it_lacks_one() {
    let folder = Folder::new();
    let whole = out("openings 6x13");
    folder.out("openings 6x13 --where 'move_row != 4' -o filtered.csv");
    folder.write("cut.csv", whole.trim_end().rsplit_once('\n').unwrap().0);
    for file in ["filtered.csv", "cut.csv"] {
        folder
            .run(&format!("check --from {file} --only unique-opening"))
            .ends(2, "openings of 6x13");
    }

    folder.out("openings 6x13 --columns rows,cols,move_row,move_col -o uncounted.csv");
    folder.out("rectangles 6x13 -o counts.csv");
    let moves = "--columns rows,cols,move_row,move_col";
    assert_eq!(
        folder.out(&format!("openings --from uncounted.csv {moves}")),
        folder.read("uncounted.csv")
    );
    for question in [
        "check --only at-most-two-openings",
        "check --over openings --claim 'move_row < 14'",
        "rectangles --with moves",
        "openings --where 'winning_moves = 1'",
        "openings --grid --where 'winning_moves = 1'",
        "plot openings -o x.svg",
    ] {
        folder.run(&format!("{question} --from uncounted.csv")).ends(2, "`winning_moves`");
        folder.out(&format!("{question} --from uncounted.csv --from counts.csv"));
    }
}

#[test]
fn a_claim_on_saved_bars_covers_their_transposes() {
    let folder = Folder::new();
    folder.out("openings 8x10 --where 'rows >= 4 and rows <= cols' -o wide.csv");
    let claim =
        "check --from wide.csv --over rectangles --claim 'winning_moves = 1' --where 'cols = 8'";
    folder.run(claim).ends(1, "and their transposes, the smallest counterexample is 10x8");
    let claim = "check 7x9 --from wide.csv --over rectangles --claim 'winning_moves = 1'";
    folder.run(&format!("{claim} --where 'cells > 1'")).ends(1, "not known for 1x2");
    folder.out(&format!("{claim} --where 'min(rows, cols) >= 4'"));
}

#[test]
fn a_claim_that_nothing_tested_does_not_pass() {
    run("check 4x4 --only five-rows-one-opening").ends(1, "untested");
    for list in ["", "--list"] {
        let claim = format!("check 3x3 --over p-positions --claim 'cells > 0' {list}");
        run(&format!("{claim} --where 'rows = 4'")).ends(1, "untested");
        run(&format!("{claim} --where 'rows = 3'")).ends(0, "");
    }
}

#[test]
fn a_verdict_names_and_counts_what_was_tested() {
    for boards in ["6x3 2x20", "3x6 20x2", "4x5 5x4", "7x2 3x3 2x9"] {
        let claim = lines(&out(&format!("check {boards} --over p-positions --claim 'cells > 0'")));
        let entries =
            lines(&out(&format!("check {boards} --only first-row-bound,last-row-unique")));
        assert!(entries.iter().all(|entry| entry[5] == claim[0][5]), "{boards}");
    }
    let range = |arguments: &str| lines(&out(&format!("check {arguments}")))[0][3].clone();
    assert_eq!(range("3x9 9x3 --only transpose"), "3x3");
    assert_eq!(range("--cells 20 --only three-row-diagonal"), "6x3");
    assert!(range("3x9 --over three-row --claim 'period = 1'").contains("but for 5 to which"));
}

#[test]
fn the_advice_for_a_case_that_cannot_be_worked_out_names_its_flag_and_works() {
    for (command, guard) in [
        ("census 3x4 --by rows --where 'rows > 0' --among", "cells > 0"),
        ("positions 3x4 --outcome all --where", "cells > 0"),
        ("check 3x4 --over positions --claim 'cells > 0' --where", "cells > 0"),
    ] {
        let flag = command.rsplit(' ').next().unwrap();
        let refusal = run(&format!("{command} 'row_2/row_1 < 1'")).ends(2, "divides by zero").err;
        let advice = refusal.rsplit_once(&format!("as in {flag}")).unwrap().1;
        out(&format!("{command} {}", advice.replace("CONDITION", guard)));
    }
}

#[test]
fn a_claim_whose_only_cases_are_in_doubt_is_undecided() {
    let claim = "--over families --where kind=finite --claim 'kind=periodic or row_3<9'";
    let ran = Folder::new().run(&format!("check 1x5 {claim} --up-to 1 --column verdict"));
    assert_eq!(ran.ends(1, "not known").out, "verdict\nundecided\n");
}
