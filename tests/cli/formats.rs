//! Formats, destinations and figures.

use crate::run::{Folder, out, run};

#[test]
fn one_table_in_every_format() {
    let table = |format| out(&format!("query 2,2 2,1 --format {format}"));
    let json: serde_json::Value = table("JSON").parse().unwrap();
    assert_eq!(
        json[0],
        serde_json::json!({"position": "2 2", "outcome": "N", "winning_moves": 1, "moves": "r2c2"})
    );
    assert_eq!(
        table("markdown"),
        "| position | outcome | winning_moves | moves |\n|---|---|--:|---|\n| 2 2 | N | 1 | r2c2 |\n| 2 1 | P | 0 |  |\n"
    );
    let latex = table("latex");
    assert!(
        latex.contains("winning\\_moves & moves \\\\\n\\midrule\n\\endhead")
            && latex.contains("\n2 2 & N & 1 & r2c2 \\\\\n")
    );
    assert_eq!(out("openings 1x1 --format json"), "[\n]\n");
    assert_eq!(
        out("openings 2x3 1x4 --grid"),
        "rows,cols_1,cols_2,cols_3,cols_4\n1,,r1c2,r1c2,r1c2\n2,r2c1,r2c2,r2c3,\n"
    );
}

#[test]
fn a_b_file_has_consecutive_indices_or_is_refused() {
    let sequence = "--format bfile --column";
    assert_eq!(
        out(&format!("rectangles 2x5 --where 'rows = 2 and cols > 2' {sequence} positions")),
        "3 10\n4 15\n5 21\n"
    );
    assert_eq!(out(&format!("positions 2x3 --where rows<=2 {sequence} row_2")), "1 0\n2 1\n3 2\n");
    assert_eq!(
        run(&format!("rectangles 2x5 {sequence} positions")).ends(2, "not one sequence").out,
        ""
    );
    run(&format!("openings 6x13 --where 'rows = 6' {sequence} move_col"))
        .ends(2, "not one sequence");
    run(&format!("rectangles 2x5 {sequence} position")).ends(2, "`positions`");
    assert_eq!(
        out(&format!("rectangles 3x4 --where cols=rows+1 {sequence} cols")),
        "1 2\n2 3\n3 4\n"
    );
    assert_eq!(
        out(&format!("three-row --up-to 4 --where last_q>=0 {sequence} last_q")),
        "1 2\n2 5\n3 7\n"
    );
    assert_eq!(
        out(&format!("sticks --up-to 2 --where sticks_1+sticks_2+sticks_3=0 {sequence} grundy")),
        "0 0\n1 1\n2 2\n"
    );
    run(&format!("three-row --up-to 4 {sequence} period")).ends(2, "empty");
    run("rectangles 2x5 --format bfile").ends(2, "--column");
}

#[test]
fn typed_text_stays_text() {
    let claim = |format| {
        out(&format!(
            "check 2x2 --over rectangles --claim '-rows < 2^2 % 3 || 1*1 = 1' --format {format}"
        ))
    };
    assert!(claim("csv").contains(",'-rows < 2^2 % 3 || 1*1 = 1,"));
    assert!(claim("markdown").contains(r"| -rows \< 2\^2 % 3 \|\| 1\*1 = 1 |"));
    assert!(claim("latex").contains(r"-{}rows $<$ 2\textasciicircum{}2 \% 3 $|$$|$ 1{*}1 = 1"));
    let folder = Folder::new();
    folder.out("plot openings 3x3 --title '<script>&' -o figure.svg");
    assert!(folder.read("figure.svg").contains("&lt;script&gt;&amp;"));
}

#[test]
fn a_file_gets_the_format_of_its_ending() {
    let folder = Folder::new();
    assert_eq!(folder.out("openings 3x3 -o table.JSON"), "");
    assert_eq!(folder.read("table.JSON"), out("openings 3x3 --format json"));
    assert_eq!(out("openings 3x3 -o -"), out("openings 3x3"));
}

#[cfg(unix)]
#[test]
fn only_a_plain_file_s_own_name_is_replaced() {
    let folder = Folder::new();
    let table = out("openings 2x2");
    for (output, redirection) in [
        ("/dev/stdout", ">> log"),
        ("/dev/fd/1", ">> log"),
        ("/dev/stderr", "2>> log"),
        ("/dev/fd/7", "7>> log"),
        ("link", ">> log"),
    ] {
        let script = format!(
            "ln -sf /dev/stdout link; echo x > log; $0 openings 2x2 -o {output} {redirection}"
        );
        folder.shell(&script).ends(0, "");
        assert_eq!(folder.read("log"), format!("x\n{table}"), "{output}");
    }
    folder.shell("{ echo x; $0 openings 2x2 -o /dev/stdout; echo y; } > log").ends(0, "");
    assert_eq!(folder.read("log"), format!("x\n{table}y\n"));
    // A link stays a link, also if its file has yet to be made.
    folder.shell("ln -s new.csv ahead; $0 openings 2x2 -o ahead && $0 openings 2x2 -o ahead && test -L ahead").ends(0, "");
    assert_eq!(folder.read("new.csv"), table);
    folder.shell("ln -s loop loop; $0 openings 2x2 -o loop").ends(3, "cannot write loop");
}

#[test]
fn a_b_file_of_counts_has_its_zeros_and_says_how_far_it_is_complete() {
    let ones = out(
        "census 7x9 --by area-grundy --where 'grundy = 1 and cells <= 7' --column positions --format bfile",
    );
    let (comment, terms) = ones.split_once('\n').unwrap();
    assert!(
        comment.starts_with("# ") && comment.contains("7x9") && comment.contains("up to 7 cells")
    );
    // OEIS A284687.
    assert_eq!(terms, "1 0\n2 2\n3 0\n4 0\n5 0\n6 3\n7 0\n");

    let p_positions = |board| {
        out(&format!("census {board} --where 'cells <= 12' --column p_positions --format bfile"))
    };
    let [small, large] = ["9x6", "12x12"].map(p_positions);
    assert!(small.contains("every P-position of up to 12 cells"));
    assert!(small.lines().skip(1).eq(large.lines().skip(1)));
}

#[test]
fn a_figure_is_held_to_its_marks_and_not_to_its_range() {
    run("plot sheet 2 --up-to 1100000 -o x.svg").ends(2, "at most 1000000 marks");
    out("plot sheet 1 --up-to 1100000 -o x.svg");
}

#[test]
fn a_figure_is_fit_for_print_or_refused() {
    let folder = Folder::new();
    for file in ["x.pdf", "x.png"] {
        folder.run(&format!("plot openings 24x24 --title 'α 板' -o {file}")).ends(2, "`板`");
    }
    folder.out("plot openings 3x130 --title 'α 板' -o x.svg");
    let svg = folder.read("x.svg");
    let widths = svg.split("stroke-width=\"").skip(1).map(|x| x.split('"').next().unwrap());
    assert!(widths.map(|x| x.parse::<f64>().unwrap()).reduce(f64::min) == Some(0.5));
    folder.out("plot position 3,2 --width 7in -o x.png");
    let png = std::fs::read(folder.path("x.png")).unwrap();
    assert_eq!(png[16..20], 4200u32.to_be_bytes());
    assert!(out("licenses").contains("Bitstream"));
}
