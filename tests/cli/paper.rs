//! Tables, figures and certificates for a paper. `scripts/paper.sh` compiles one.

use std::fs;

use itertools::Itertools;

use crate::run::{Folder, Ran, lines, out, project, run};

#[test]
fn columns_are_chosen_and_lines_sorted() {
    assert_eq!(
        out(
            "openings 6x13 8x10 --where 'winning_moves > 1' --columns Cols,move_col,winning_moves --sort -rows,move_col"
        ),
        "cols,move_col,winning_moves\n10,6,2\n10,9,2\n13,9,2\n13,12,2\n"
    );
    assert_eq!(out("query 10 9,1 9 --sort position --column position"), "position\n9\n9 1\n10\n");
    assert_eq!(out("three-row --up-to 3 --sort -last_q --column r"), "r\n3\n1\n0\n2\n");
    assert_eq!(
        out("estimate 2000x2000 9x900 900x1000 --sort -positions --column rows"),
        "rows\n2000\n900\n9\n"
    );
    run("openings 3x3 --columns rows,colz").ends(2, "did you mean `cols`");
    run("positions 14x14 --sort outcome --memory 100MB").ends(3, "too many to sort");
    for command in ["tables 3x3", "plot openings 3x3 -o x.svg", "solve 3x3 --store s"] {
        run(&format!("{command} --sort rows")).ends(2, "leave out --sort");
    }
}

/// The first terms of OEIS A029900 and A029901.
#[test]
fn a_b_file_is_numbered_from_its_offset() {
    assert_eq!(
        out(
            "positions 3x9 --where 'row_2 = row_3' --sort row_2 --column row_1 --format bfile --offset 0"
        ),
        "0 1\n1 3\n2 4\n3 6\n4 8\n"
    );
    let pairs = "openings 3x9 --where 'rows = 3 and move_row = 3' --columns cols --format bfile";
    run(pairs).ends(2, "--offset");
    assert_eq!(out(&format!("{pairs} --offset 1")), "1 2\n2 5\n3 7\n4 9\n");
    assert!(out(&format!("{pairs} --offset -1")).starts_with("-1 2\n0 5\n"));
    run("openings 3x9 --offset 1").ends(2, "needs the format `bfile`");
}

#[test]
fn a_tabular_has_words_and_pairs_and_its_caption_stays_text() {
    let bar = "6x13 --where 'winning_moves = 2' --format tabular";
    let plain = out(&format!("rectangles {bar} --with moves --columns rows,cols,moves"));
    assert!(
        plain.contains("Rows & Columns & Moves \\\\\n\\midrule\n6 & 13 & (4, 12), (5, 9) \\\\\n")
    );
    assert!(
        !plain.contains("{table")
            && out(&format!("openings {bar}")).contains("6 & 13 & (4, 12) & 3 & 2")
    );
    for format in ["tabular", "latex"] {
        let ran = run(&format!(
            r"grundy 1x2 --format {format} --caption '50% \x{{ α' --label 'tab:a_1}}%'"
        ));
        let text = ran.ends(0, "it is written `tab:a_1--`").out;
        assert!(
            text.contains(r"\caption{50\% \textbackslash{}x\{ $\alpha$}\label{tab:a_1--}"),
            "{text}"
        );
        assert!(!text.contains("addtocounter"));
    }
    assert!(out("grundy 1x2 --format latex").contains(r"\addtocounter{table}{-1}"));
    let long = run("grundy 1x300 --format tabular").ends(0, "may not fit on a page");
    assert_eq!(long.out.lines().filter(|line| line.starts_with("1 & ")).count(), 300);
    run("grundy 1x2 --format tabular --caption Wałęsa").ends(0, "the caption has `ę`");
    run("grundy 1x2 --caption x").ends(2, "need the format");
    run("grundy 1x2 --format tabular --label x").ends(2, "needs a caption");
}

#[test]
fn a_claim_shows_its_extremes() {
    let observed =
        |arguments: &str| lines(&run(&format!("check {arguments}")).out)[0][8..].join(" ");
    assert_eq!(observed("8x10 --over rectangles --claim 'winning_moves <= 1'"), "0 2");
    assert_eq!(
        observed("2x9 --over openings --claim 'move_col / cols < 2' --where 'cols > 1'"),
        "0.222222 1"
    );
    run("check 8x13 --over rectangles --claim 'winning_moves = 1' --where 'rows >= 7'")
        .ends(1, "is 8x10, among the cases where rows >= 7");
    // The extremes lie in different blocks, which different threads judge.
    let claim = "--over p-positions --claim 'row_1 <= row_2 + 3' --threads 3";
    assert_eq!(observed(&format!("9x12 {claim} --tune depth=3")), "-3 7");
    assert_eq!(observed(&format!("--cells 25 {claim}")), "-3 9");
}

#[test]
fn figures_have_a_mark_for_each_datum_and_name_their_range() {
    let folder = Folder::with_data();
    let tint = "fill-opacity";
    let blue = "fill=\"#0072B2\"";
    // A legend has one more of each.
    for (figure, mark, marks, title) in [
        ("position 8x10", tint, 4, "The 8×10 bar is N"),
        ("position 5 3 2 --poison bottom-left", tint, 0, "(5, 3, 2) is P"),
        ("openings 8x10 6x13", blue, 3, "within 6×13 and 8×10"),
        ("openings 13x6 --from data/rectangles.csv", blue, 2, "within 13×6"),
        ("moves 2x30 --fraction", blue, 31, "2×1 to 2×30"),
        ("sheet 0 --up-to 9 --title 'a < b & c'", blue, 10, "a &lt; b &amp; c"),
    ] {
        let draw = |name: &str| folder.out(&format!("plot {figure} --width 12cm -o {name}"));
        ["f.svg", "f.PNG", "f.pdf"].into_iter().for_each(|name| drop(draw(name)));
        let svg = folder.read("f.svg");
        assert!(svg.matches(mark).count() == marks && svg.contains(title), "{figure}\n{svg}");
        let [png, pdf] = ["f.PNG", "f.pdf"].map(|name| fs::read(folder.path(name)).unwrap());
        assert!(png.starts_with(b"\x89PNG") && png[16..20] == 2835u32.to_be_bytes());
        let pdf = String::from_utf8_lossy(&pdf).split_whitespace().join("");
        assert!(pdf.contains("/MediaBox[00340.15") && pdf.contains("/FontFile2"));
    }
    folder.run("plot openings 3x3 --width 8 -o f.pdf").ends(2, "with its unit");
}

#[test]
fn certificates_pass_the_standalone_check_and_spoilt_ones_fail() {
    let folder = Folder::new();
    let check = |start: &str, text: &str| {
        fs::write(folder.path("proof.csv"), text).unwrap();
        let script = project("scripts/check_strategy.py");
        Ran::of(folder.program("python3").arg(script).args([start, "proof.csv"]), b"")
    };
    for (start, flag, verdict) in [
        ("5,3,2", "", "the second player wins"),
        ("1", "", "the second player wins"),
        ("30 4 3 1^20", "", "the first player wins"),
        ("6,4,4,4,3,2,1^6", "--all-openings", "exactly 5 winning openings"),
    ] {
        let proof = out(&format!("strategy --position '{start}' {flag}"));
        assert!(check(start, &proof).ends(0, "").out.contains(verdict), "{start}");
    }
    let proof = out("strategy 8x10 --all-openings");
    assert!(
        check("8x10", &proof)
            .ends(0, "")
            .out
            .contains("exactly 2 winning openings: (4, 9), (5, 6)")
    );
    let without = |start: &str| proof.lines().filter(|line| !line.starts_with(start)).join("\n");
    let bar = ["10"; 8].join(" ");
    for spoilt in [
        without("10 10 10 10 10 10 10 9,"),
        without("2 2,"),
        without(&format!("{bar},4")).replace(",5,6,2", ",5,6,1"),
        proof.replace(",5,6,2", ",5,6,3"),
        format!("{proof}{bar},8,10,2\n").replace(",2\n", ",3\n"),
        proof.replace("\n2 2,2,2,", "\n2 2,1,2,"),
    ] {
        assert_ne!(spoilt.trim_end(), proof.trim_end());
        check("8x10", &spoilt).ends(1, "not a winning strategy");
    }
}

#[test]
fn a_strategy_is_not_held_to_the_size_of_its_box() {
    assert_eq!(lines(&out("strategy 17x17 --memory 100MB")).len(), 273);
}

#[test]
fn computed_columns_are_sorted_exactly() {
    for value in ["2^70 - cols", "1 + 1/(10^20 + cols)", "-2^70 - cols/7", "sqrt(5 - cols) * 10^30"]
    {
        let sorted = out(&format!("rectangles 1x4 --with '{value} as a' --sort a --column cols"));
        assert_eq!(sorted, "cols\n4\n3\n2\n1\n", "{value}");
    }
}
