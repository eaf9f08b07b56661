//! `query`, `positions`, `census` and `strategy`.

use std::fs;

use chomp_sieve::game::Outcome;
use itertools::Itertools;

use crate::run::{Folder, Ran, lines, numbers, out, project};
use crate::tables::{TUNINGS, all_positions, position, reference};

#[test]
fn listings_and_counts_agree_with_the_reference() {
    for (rows, cols) in [(1, 1), (3, 12), (5, 7), (7, 4)] {
        let solved = reference(rows, cols);
        let all = all_positions(rows, cols);
        let moves = |x: &[u32]| solved.winning_moves(&position(x)).unwrap().len();
        let outcome = |x: &[u32]| solved.outcome(&position(x)).unwrap();
        let listing = |keep: &dyn Fn(&[u32]) -> bool| {
            let header = (1..=rows).map(|row| format!("row_{row},")).join("") + "outcome\n";
            header
                + &all
                    .iter()
                    .filter(|x| keep(x))
                    .map(|x| format!("{},{}\n", x.iter().join(","), outcome(x)))
                    .join("")
        };
        let count = |keep: &dyn Fn(&[u32]) -> bool| {
            let kept = all.iter().filter(|x| keep(x)).collect_vec();
            [kept.len(), kept.iter().filter(|x| outcome(x) == Outcome::P).count()].map(|x| x as u64)
        };
        for tuning in TUNINGS {
            let out = |command: &str| out(&format!("{command} {rows}x{cols} {tuning}"));
            assert_eq!(out("positions"), listing(&|x| outcome(x) == Outcome::P));
            assert_eq!(out("positions --outcome n"), listing(&|x| outcome(x) == Outcome::N));
            assert_eq!(
                out("positions --outcome all --where winning_moves!=1"),
                listing(&|x| moves(x) != 1)
            );
            let areas = numbers(&out("census --by area"));
            assert_eq!(areas.len() as u32, rows * cols + 1);
            for [cells, positions, p] in areas {
                assert_eq!([positions, p], count(&|x| u64::from(x.iter().sum::<u32>()) == cells));
            }
            for [m, n, positions, p] in numbers(&out("census --by shape")) {
                let has_shape = |x: &[u32]| {
                    u64::from(x[0]) == n && x.iter().filter(|&&x| x > 0).count() as u64 == m
                };
                assert_eq!([positions, p], count(&has_shape));
            }
        }
    }
}

#[test]
fn queries_agree_with_the_reference_with_and_without_a_store() {
    let folder = Folder::new();
    let solved = reference(7, 5);
    let answer = |rows: Vec<u32>| {
        let x = position(&rows);
        let moves = solved.winning_moves(&position(&rows)).unwrap();
        format!("{x},{},{},{}\n", solved.outcome(&x).unwrap(), moves.len(), moves.iter().join(" "))
    };
    let expected = "position,outcome,winning_moves,moves\n".to_owned()
        + &all_positions(7, 5).into_iter().map(answer).join("");
    folder.out("positions 7x5 --outcome all -o all.csv");
    fs::write(folder.path("answers.csv"), &expected).unwrap();
    for flags in [
        "all.csv",
        "answers.csv --tune orientation=tall",
        "all.csv --store s",
        "answers.csv --store s",
    ] {
        assert_eq!(folder.out(&format!("query --file {flags}")), expected, "{flags}");
    }
}

#[test]
fn a_thin_position_is_solved_without_its_bounding_box() {
    // A hook is P when its arms are equal, and two rows when the first is one longer.
    let answers = lines(&out("query '900 1^899' '900 1^800' '60 4 3 1^50' 5x9 '3000 2999'"));
    let moves = answers.iter().map(|x| &x[3][..]).collect_vec();
    assert_eq!(moves, ["", "r1c802", "r1c53", "r3c6", ""]);
}

#[test]
fn positions_are_read_as_they_are_typed_and_saved() {
    let expected = out("query 5,3,2 4,1");
    for arguments in ["5 3 2 4,1", "[5, 3, 2] (4,1,0)", "'5;3;2' 4^1 1", "5, 3, 2 '4 1'"] {
        assert_eq!(out(&format!("query {arguments}")), expected, "{arguments}");
    }
    let folder = Folder::new();
    let from = |input: &[u8]| Ran::of(&mut folder.command("query --file -"), input);
    let sheet = "\u{feff}My positions;;\r\n;;\r\nRow 1;Row 2;Row 3\r\n\"5\";3;2\r\n;;\r\n4;1;;\r\n";
    assert_eq!(from(sheet.as_bytes()).ends(0, "line 1: taken as a title").out, expected);
    assert_eq!(from(&sheet.encode_utf16().flat_map(u16::to_le_bytes).collect_vec()).out, expected);
    assert_eq!(from(b"5,3,2\r\n\r\n1,4\r\n").ends(2, "line 3: row 2 is longer").out, "");
}

#[test]
fn a_strategy_passes_the_standalone_check_and_a_spoilt_one_fails() {
    let folder = Folder::new();
    let check = |board: &str| {
        let script = project("scripts/check_strategy.py");
        Ran::of(folder.program("python3").arg(script).args([board, "strategy.csv"]), b"")
    };
    for board in ["1x2", "3x11", "8x4", "5x9"] {
        let strategy = folder.out(&format!("strategy {board}"));
        assert_eq!(
            strategy,
            folder.out(&format!("strategy {board} --store s --tune orientation=tall"))
        );
        fs::write(folder.path("strategy.csv"), &strategy).unwrap();
        let checked = format!(": {} positions checked", lines(&strategy).len());
        assert!(check(board).ends(0, "").out.contains(&checked));
    }
    let strategy = folder.read("strategy.csv");
    assert!(strategy.ends_with("\n9 9 9 9 9,3,6\n"));
    for spoilt in ["9 9 9 9 9,3,5\n", "9 9 9 9 9,1,1\n", ""] {
        fs::write(folder.path("strategy.csv"), strategy.replace("9 9 9 9 9,3,6\n", spoilt))
            .unwrap();
        check("5x9").ends(1, "not a winning strategy");
    }
}

#[test]
fn the_tools_own_tables_and_named_fields_are_read() {
    let folder = Folder::new();
    let expected = out("query 4,3 3,3");
    for format in ["csv", "json"] {
        folder.out(&format!("query 4,3 3,3 --grundy -o answers.{format}"));
        assert_eq!(folder.out(&format!("query --file answers.{format}")), expected);
    }
    fs::write(folder.path("mine.csv"), "size,a,b\n7,4,3\n6,3,3\n").unwrap();
    folder.run("query --file mine.csv").ends(2, "--fields");
    assert_eq!(folder.out("query --file mine.csv --fields a,b"), expected);
    assert_eq!(folder.out("query --file mine.csv --fields 2,3"), expected);
}

#[test]
fn within_a_board_each_line_is_answered_before_the_next_is_sent() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let folder = Folder::new();
    let mut command = folder.command("query --within 5x9 --file - --with grundy,remoteness");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut faults = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(answers.next().unwrap().starts_with("position,outcome"));
    for (bad, fault, good) in [
        ("2,3", "line 1: row 2 is longer", "[5, 3, 2]"),
        ("\n6x6", "line 4: 6^6 does not fit in 5x9", "9x5"),
    ] {
        writeln!(input, "{bad}").unwrap();
        assert!(faults.next().unwrap().contains(fault));
        writeln!(input, "{good}").unwrap();
        let alone = out(&format!("query '{good}' --with grundy,remoteness"));
        assert_eq!(answers.next().as_deref(), alone.lines().nth(1));
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_dialogue_decodes_its_input_and_replies_to_every_line_that_is_not_blank() {
    let folder = Folder::new();
    let command = "query --within 4x4 --file - --quiet";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{FEFF}3,1\r\n\r\n4×2\r2".encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    for input in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(folder.feed(command, &input).ends(0, "").out, out("query 3,1 4x2 2 --quiet"));
    }
    let ran = folder.feed(command, b";\n\"\"\n \n|\n3,1\n").ends(2, "3 of the positions");
    assert_eq!((ran.err.matches("error: standard input").count(), ran.out.lines().count()), (3, 2));
    let left = folder.feed("play 2x3", "\u{FEFF}quit\r\nhint\n".as_bytes()).ends(0, "").out;
    assert!(!left.contains("no move") && !left.contains("To win"));
}

#[test]
fn a_hook_needs_no_search() {
    let answers = lines(&out("query '3000000 1^2999999' '9 1^4000000' --columns outcome,moves"));
    assert_eq!(answers, [["P", ""], ["N", "r10c1"]]);
}
