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
