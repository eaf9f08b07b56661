//! Grundy values and three rows, through the commands.

use itertools::Itertools;

use crate::run::{Folder, lines, numbers, out};

#[test]
fn three_rows_give_what_the_sieve_gives() {
    for command in [
        "openings 3x900",
        "rectangles 900x3",
        "positions 3x200",
        "census 3x200",
        "check 3x300",
        "query 700,500,301 3^640",
        "query 900,800,20 900,890,333 800,790,560 811,433,430 3^200,2^300,1^400",
        "census --below 300,170,90",
    ] {
        assert!(out(command) == out(&format!("{command} --tune way=shadows")), "{command}");
    }
}

#[test]
fn the_first_period_of_each_length_is_found_and_proved() {
    // G. Nivasch, on A. E. Brouwer's Chomp page.
    let table = lines(&out("three-row --up-to 6541"));
    let firsts = table.iter().filter(|line| line[1] == "periodic").unique_by(|line| &line[2]);
    let firsts = firsts.map(|line| format!("{}:{}", line[0], line[2])).join(" ");
    assert_eq!(firsts, "0:1 120:2 402:4 2027:3 6541:9");
    assert!(table.iter().all(|line| line[6] == "proved"));
    assert_eq!(table[1].join(","), "1,finite,,,,2,proved");
    assert_eq!(table[2].join(","), "2,periodic,1,2,2,,proved");
}

#[test]
fn the_bands_report_their_extremes() {
    let line = &lines(&out("check 3x4 --only three-row-diagonal"))[0];
    // (1), (3, 1, 1) and (4, 2, 2) against 1.7071 n.
    assert_eq!(line[4..].join(","), "holds,3,0,,0.585786,1.292893");
}

#[test]
fn grundy_values_agree_between_the_commands() {
    // OEIS A069001.
    assert!(out("grundy 200x3").ends_with("\n200,3,431\n"));
    let folder = Folder::new();
    folder.out("positions 6x5 --outcome all -o all.csv");
    let answers = lines(&folder.out("query --grundy --file all.csv"));
    assert_eq!(answers[0].join(","), "0,N,0,,");
    assert!(answers.iter().all(|line| (line[1] == "P") == (line[4] == "0")));
    let cells =
        |line: &Vec<String>| line[0].split(' ').map(|x| x.parse::<u64>().unwrap()).sum::<u64>();
    let valued = answers[1..]
        .iter()
        .map(|line| (cells(line), line[4].parse::<u64>().unwrap()))
        .collect_vec();
    let by_area =
        valued.iter().counts().into_iter().map(|(&(cells, value), n)| [cells, value, n as u64]);
    assert_eq!(
        numbers(&out("census 6x5 --by area-grundy --tune block=9")),
        by_area.sorted().collect_vec()
    );
    let by_value = valued.iter().counts_by(|x| x.1).into_iter().map(|(value, n)| [value, n as u64]);
    assert_eq!(numbers(&out("census 6x5 --by grundy")), by_value.sorted().collect_vec());
    // A hook is two heaps of Nim.
    let values = lines(&out("query --grundy '300 1^200' 12x11"))
        .into_iter()
        .map(|line| line[4].parse().unwrap());
    assert_eq!(
        values.collect::<Vec<u64>>(),
        [299 ^ 200, numbers::<3>(&out("grundy 12x11")).pop().unwrap()[2]]
    );
}

#[test]
fn the_third_rows_of_a_grundy_value_are_the_positions_that_have_it() {
    for value in [1, 2, 4, 10] {
        let listed = format!("positions --below 200,200,25 --outcome N --where 'grundy = {value}'");
        let mut read = Vec::new();
        for line in lines(&out(&format!("three-row --up-to 25 --grundy {value}"))) {
            assert_eq!(line[6], "proved");
            let [r, start, last] = [0, 3, 5].map(|at| line[at].parse::<u64>().ok());
            let pattern = line[4].split_whitespace().map(|x| x.parse::<u64>().unwrap());
            let periodic = (start.unwrap_or(0)..150).zip(pattern.cycle()).map(|(q, x)| [q + x, q]);
            read.extend(periodic.chain(last.map(|q| [q, q])).map(|[p, q]| [p, q, r.unwrap()]));
        }
        let listed = numbers::<3>(&out(&listed));
        assert!(!read.is_empty() && read.iter().all(|rows| listed.contains(rows)), "{value}");
    }
    assert_eq!(out("families 2x5 --grundy 0"), out("families 2x5"));
}

#[test]
fn a_period_that_is_out_of_reach_is_named() {
    let ran =
        Folder::new().run("families 1x120 --grundy 8 --up-to 1000 --where 'kind = unsettled'");
    assert!(ran.ends(0, "with period").out.contains("\n110,unsettled"));
    Folder::new().run("three-row --up-to 5 --grundy 1001").ends(2, "at most 1000");
}

#[test]
fn a_table_of_another_grundy_value_is_not_taken_for_p_positions() {
    let folder = Folder::new();
    folder.out("three-row --up-to 9 --grundy 3 -o three.csv");
    folder.run("three-row --from three.csv").ends(2, "not about P-positions");
}
