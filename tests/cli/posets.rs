//! Chomp on other orders.

use itertools::Itertools;

use crate::run::{Folder, lines, out, run};

/// `r4c12` as `4:12`.
fn as_coordinates(moves: &str) -> String {
    moves.replace('r', "").replace('c', ":")
}

#[test]
fn flat_boxes_agree_with_the_staircase_engines() {
    for board in ["9x14", "13x6", "3x90"] {
        let flat =
            lines(&out(&format!("poset {board} --inside --columns positions,p_positions,moves")));
        let columns = "--with moves --columns positions,p_positions,moves";
        let mut bars = lines(&out(&format!("rectangles {board} {columns}")));
        bars.iter_mut().for_each(|bar| bar[2] = as_coordinates(&bar[2]));
        assert_eq!(flat, bars, "{board}");
    }
    assert_eq!(
        out("poset 7x9 --inside --with grundy --column grundy"),
        out("grundy 7x9 --column grundy")
    );
    assert_eq!(lines(&out("poset 6x13 --list")).len(), 895);
}

#[test]
fn known_values() {
    let table =
        out("poset 2x3x5 5x2x3 1x1x1 --with grundy --columns elements,outcome,moves,grundy");
    assert_eq!(
        table.lines().skip(1).collect_vec(),
        ["30,N,2:1:3 2:2:1,18", "30,N,1:2:2 3:2:1,18", "1,P,,0"]
    );
    // calr3 has these openings.
    assert_eq!(
        lines(&out("poset 4x4x4 3x3x12 --column moves")).concat(),
        ["3:4:4 4:3:4 4:4:3", "2:3:12 3:2:12 3:3:7"]
    );
    // The positions are Dedekind's numbers. Christensen and Tilford found that the whole set wins on six.
    let table =
        out("poset subsets:5 subsets:6 subsets:6,5 subsets:0 --columns positions,outcome,moves");
    assert_eq!(
        table.lines().skip(1).collect_vec(),
        ["7581,N,1:2:3:4:5", "7828354,N,1:2:3:4:5:6", "7828353,P,", "2,P,"]
    );
}

#[test]
fn divisors_are_a_box_with_an_axis_for_each_prime() {
    // 720 is 2^4 3^2 5 and 11250 is 2 3^2 5^4, and the openings of 2x3x5 are 2:1:3 and 2:2:1.
    let numbers =
        "divisors:720 divisors:11250 divisors:18446744073709551616 divisors:18446743979220271189";
    let moves = lines(&out(&format!("poset {numbers} --column moves"))).concat();
    assert_eq!(moves, ["15 20", "6 50", "2", "18446743979220271189"]);
    let each = (1..=60).map(|number| out(&format!("poset divisors:{number}")));
    assert_eq!(lines(&out("poset divisors:1..60")), each.flat_map(|x| lines(&x)).collect_vec());
    let inside = out("poset divisors:12 divisors:18 --inside --column poset");
    assert_eq!(inside.replace("divisors:", ""), "poset\n1\n2\n3\n4\n6\n12\n9\n18\n");
}

/// Khandhawit and Ye proved this.
#[test]
fn a_bipartite_graph_has_the_value_of_its_parities() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1974);
    for _ in 0..25 {
        let left = random.usize(1..5);
        let right = random.usize(1..6);
        let edges = itertools::iproduct!(0..left, left..left + right).filter(|_| random.bool());
        let edges = edges.map(|(a, b)| format!("{a},{b}\n{b},{a}\n")).collect_vec();
        let vertices = (0..left + right).map(|vertex| format!("{vertex}\n")).join("");
        folder.write("graph.csv", &format!("source,target\n{}{vertices}", edges.concat()));
        let value = (left + right) % 2 + 2 * (edges.len() % 2);
        for way in ["sweep", "search"] {
            let found =
                folder.out(&format!("poset graph:graph.csv --column grundy --tune way={way}"));
            assert_eq!(found, format!("grundy\n{value}\n"));
        }
    }
}

#[test]
fn a_poison_is_added_only_where_there_is_no_least_element() {
    let folder = Folder::new();
    folder.write("vee.txt", "o a\r\no b\r\no a\r\na a\r\n");
    folder.write("wedge.txt", "upper,lower\nt,a\nt,b\n");
    let table = folder.out("poset order:vee.txt order:wedge.txt");
    assert_eq!(
        table.lines().skip(1).collect_vec(),
        ["order:vee.txt,3,5,2,P,0,", "order:wedge.txt,4,6,2,N,1,t"]
    );
    let list = folder.out("poset order:vee.txt order:wedge.txt --list --column position");
    assert_eq!(list, "position\no\na b\n{}\na b\n");
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let moves = |name: &str, format: &str| {
        folder.write("order.csv", &format!("lower;upper\no;{name}\n"));
        folder.out(&format!("poset order:order.csv --column moves --format {format}"))
    };
    assert_eq!(moves("=1+1", "csv"), "moves\n'=1+1\n");
    assert_eq!(moves("New York", "csv"), "moves\n\"\"\"New York\"\"\"\n");
    assert!(moves("7", "json").contains(r#"{"moves": "7"}"#));
    assert!(moves("<b>", "markdown").contains(r"\<b\>"));
    for format in ["latex", "tabular"] {
        assert!(moves(r"\input_1", format).contains(r"\textbackslash{}input\_1"));
    }
}

#[test]
fn refusals_name_their_cause() {
    let folder = Folder::new();
    folder.write("cycle.csv", "a,b\nb,c\nc,a\n");
    folder.write("loop.csv", "a,b\nb,b\n");
    folder.write("long.csv", &(0..5000).map(|at| format!("{at},{}\n", at + 1)).join(""));
    for (arguments, status, words) in [
        ("order:cycle.csv", 2, "the cycle a < b < c < a"),
        ("graph:loop.csv", 2, "joins b to itself"),
        ("graph:cycle.csv -o cycle.csv", 2, "also the input"),
        ("graph:missing.csv", 3, "cannot read missing.csv"),
        ("order:long.csv", 3, "at most 4096 elements"),
        ("99999999999x9x9", 3, "at most 4096 elements"),
        ("subsets:4000000000,2000000000", 3, "at most 4096 elements"),
        ("2x2 16x16x16", 3, "more than 1e15 positions"),
        ("subsets:7", 3, "the table that numbers its positions"),
        ("2x2 6x6x6 --memory 20GB", 3, "6x6x6 needs about"),
        ("divisors:1..1e12", 3, "at most 1000000 numbers"),
        ("divisors:9..1", 2, "smaller number first"),
        ("subsets:3 --inside", 2, "no boxes inside"),
        ("2x2 --with remoteness", 2, "grundy"),
        ("2x2 --list --inside", 2, "--list goes with neither"),
    ] {
        assert_eq!(folder.run(&format!("poset {arguments}")).ends(status, words).out, "");
    }
}

/// Each is as deep as the limit on elements lets the engine go.
#[test]
fn the_longest_orders_are_solved() {
    let folder = Folder::new();
    let ladder =
        (2..4094).flat_map(|at| [0, 1].map(|side| format!("{},{at}\n", at / 2 * 2 - 2 + side)));
    folder.write("ladder.csv", &ladder.collect::<String>());
    let table = folder.out("poset order:ladder.csv 1x4096 2x2048 --columns positions,moves");
    assert_eq!(table, "positions,moves\n6143,\n4097,1:2\n2100225,2:2048\n");
}

#[test]
fn it_keeps_within_the_least_memory_that_it_accepts() {
    let tries =
        (13..).step_by(4).map(|megabytes| run(&format!("poset 4x5x6 --memory {megabytes}MB")));
    let ran = tries.into_iter().find(|ran| !ran.err.contains("needs about")).unwrap();
    assert_eq!(ran.ends(0, "").out, out("poset 4x5x6 --threads 1"));
}

/// Windows gives the main thread 1 MiB.
#[cfg(unix)]
#[test]
fn a_small_stack_is_enough() {
    let nested = format!("{}rows{} > 1", "abs(".repeat(99), ")".repeat(99));
    for (command, lines) in [
        ("poset 1x4096 --list".into(), 1),
        ("poset 2x2048 --inside".into(), 4096),
        ("positions 1x5000 --outcome all".into(), 5001),
        ("positions 3000x1 --with grundy".into(), 1),
        ("strategy 2x2000".into(), 2000),
        (format!("grundy 2x2 --where '{nested}'"), 2),
    ] {
        let command: String = command;
        let ran = Folder::new().shell(&format!("ulimit -s 1024; $0 {command}")).ends(0, "");
        assert!(ran.out.lines().count() > lines, "{command}");
    }
}

/// One of 2 to `n` is erased with its divisors.
pub fn erasing_divisors(n: usize) -> String {
    let multiples = |x: usize| (1..=n / x).map(move |times| format!("{},{x}\n", x * times));
    format!("lower,upper\n{}", (2..=n).flat_map(multiples).join(""))
}

fn path(vertices: usize) -> String {
    (1..vertices).map(|vertex| format!("{vertex},{}\n", vertex + 1)).join("")
}

#[test]
fn the_search_takes_what_the_sweep_refuses() {
    let folder = Folder::new();
    folder.write("path.csv", &path(30));
    folder.write("cycle.csv", &(path(60) + "60,1\n"));
    folder.write("erase.csv", &erasing_divisors(60));
    let orders = "poset graph:path.csv graph:cycle.csv order:erase.csv --memory 1GB";
    let columns = "--columns positions,p_positions,winning_moves,grundy";
    let ran = folder.run(&format!("{orders} {columns}")).ends(0, "`p_positions` is left empty");
    // A path's positions are Fibonacci's numbers, and the empty one.
    let expected = ["2504730781962,,29,2", ",,0,0", "695262227329,,3,21"];
    assert_eq!(ran.out.lines().skip(1).collect_vec(), expected);
    assert_eq!(folder.out("poset order:erase.csv --column moves"), "moves\n12 21 54\n");
    folder.run(&format!("{orders} --tune way=sweep")).ends(3, "needs about");
    folder.run(&format!("{orders} --list")).ends(3, "needs about");
}

#[test]
fn the_search_agrees_with_the_sweep() {
    let folder = Folder::new();
    folder.write("erase.csv", &erasing_divisors(30));
    let table = "poset order:erase.csv 3x3x3 1x1 2x70 subsets:5,2 divisors:1..200 \
                 --columns poset,elements,positions,outcome,moves,grundy";
    let swept = folder.out(&format!("{table} --tune way=sweep"));
    assert_eq!(folder.out(&format!("{table} --tune way=search")), swept);
    assert_eq!(folder.out(table), swept);
}

#[test]
fn a_count_that_any_step_uses_is_made() {
    let folder = Folder::new();
    folder.write("path.csv", &path(17));
    let table = "poset graph:path.csv";
    let count = lines(&folder.out(&format!("{table} --tune way=sweep")))[0][3].clone();
    for steps in [
        "--column P-positions".to_owned(),
        "--with \"p_positions+0 as x\" --column x".into(),
        "--summary \"sum(p_positions) as x\" --column x".into(),
        format!("--where p_positions={count} --with \"{count} as x\" --column x"),
    ] {
        let ran = folder.run(&format!("{table} {steps}"));
        assert_eq!((lines(&ran.out).concat(), &ran.err[..]), (vec![count.clone()], ""), "{steps}");
    }
}

#[test]
fn a_search_ends_when_the_memory_is_full() {
    let folder = Folder::new();
    folder.write("star.csv", &(2..40).map(|leaf| format!("1,{leaf}\n")).join(""));
    folder.run("poset graph:star.csv --memory 20MB").ends(3, "has filled the 20.0 MB");
    folder.run("poset 6x6x6 --tune way=search --memory 20GB").ends(3, "too many connected parts");
}

#[test]
fn a_search_as_deep_as_an_order_can_be_needs_no_stack() {
    let folder = Folder::new();
    let chain = (2..4094).map(|at| format!("{at},{}\n", at + 1)).join("");
    folder.write("fork.csv", &format!("0,2\n1,2\n{chain}"));
    let table = "poset order:fork.csv --columns moves,grundy";
    assert_eq!(folder.out(&format!("{table} --tune way=search")), folder.out(table));
}
