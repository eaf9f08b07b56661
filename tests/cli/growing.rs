//! Whatever is asked, the b-file of a small board or range is the start of a larger one's.

use fastrand::Rng;
use itertools::Itertools;

use crate::run::Folder;

/// A command in which `B` stands for what grows, with the columns that it can show and sort by.
struct Question {
    command: String,
    columns: Vec<String>,
    sizes: [String; 2],
}

fn pick<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(choices.split('|').collect_vec()).unwrap()
}

/// None, or one or two comparisons of these names, or one of the `usual` ones.
fn filter(random: &mut Rng, flag: &str, names: &str, usual: &str) -> String {
    let part = |random: &mut Rng| match random.u8(..4) {
        0 => format!("{} {} {}", pick(random, names), pick(random, "<=|=|>"), pick(random, names)),
        1 => format!("{} {} {}", pick(random, names), pick(random, "<=|=|!="), random.u8(..7)),
        _ => pick(random, usual).into(),
    };
    match random.u8(..6) {
        0 => String::new(),
        1 | 2 => format!("{flag} '{}'", part(random)),
        _ => format!("{flag} '{} {} {}'", part(random), pick(random, "and|and|or"), part(random)),
    }
}

fn boards(random: &mut Rng) -> [String; 2] {
    let rows = random.u8(1..5);
    let cols = random.u8(1..8);
    [[rows, cols], [rows + random.u8(..3), cols + random.u8(..4)]].map(|x| x.iter().join("x"))
}

fn regions(random: &mut Rng) -> [String; 2] {
    let cells = random.u8(1..11);
    match random.u8(..6) {
        0 => [cells, cells + random.u8(1..6)].map(|cells| format!("--cells {cells}")),
        1 => [format!("--below {}", pick(random, "5,3,1|4,4,2,1|6,1,1")), "6x8".into()],
        _ => boards(random),
    }
}

fn range(random: &mut Rng, start: &str, most: u32) -> [String; 2] {
    let last = random.u32(5..most);
    [last, last + random.u32(1..most)].map(|last| format!("{start}{last}"))
}

fn question(random: &mut Rng) -> Question {
    const VALUES: &str = "rows|cols|cells|row_1|col_2|grundy|durfee|corners|winning_moves";
    const SHAPES: &str = "rows <= cols|rows <= 2|cols <= 3|cells <= 7|col_1 < row_1|rows = cols";
    const BARS: &str = "rows = 2|cols = 2|rows = cols|cols = 2 * rows|rows + cols = 7|cols <= rows";
    const FATES: &str = "kind = finite|kind = periodic|last_q >= 0|period = 1";
    let of_bars = |random: &mut Rng, command: &str, own: &str| {
        let columns = format!("rows|cols|{own}");
        (
            format!("{command} B {}", filter(random, "--where", &columns, BARS)),
            columns,
            boards(random),
        )
    };
    let (command, columns, sizes) = match random.u8(..20) {
        0 => of_bars(random, "openings", "move_row|move_col|winning_moves"),
        1 => of_bars(
            random,
            "rectangles --with 'cells, cols - rows as gap'",
            "p_positions|cells|gap",
        ),
        2 => of_bars(random, "grundy", "grundy"),
        3 => of_bars(random, "breaks", "min_breaks"),
        4 => {
            let claim = pick(random, "rows < cols|p_positions < 4|rows != 2");
            of_bars(
                random,
                &format!("check --list --over rectangles --claim '{claim}'"),
                "positions",
            )
        }
        5..9 => {
            let with = "--with cells,rows,durfee";
            let outcome = pick(random, "P|P|N|all");
            let filter = filter(random, "--where", "rows|cells|col_2|grundy|durfee", SHAPES);
            let command = format!("positions B {with} --outcome {outcome} {filter}");
            (command, "row_1|cells|rows|durfee".into(), regions(random))
        }
        9..15 => {
            let keys = (0..random.u8(1..3)).map(|_| pick(random, VALUES)).unique().collect_vec();
            let columns = format!("{}|positions|p_positions", keys.join("|"));
            let among = filter(random, "--among", VALUES, SHAPES);
            let chosen = filter(random, "--where", &columns, "positions > 0|p_positions = 0");
            let chosen = if random.bool() { chosen } else { String::new() };
            (format!("census B --by {} {among} {chosen}", keys.join(",")), columns, regions(random))
        }
        15 => {
            let filter = filter(random, "--where", "r|last_q", FATES);
            let command = format!("three-row B --grundy {} {filter}", random.u8(..3));
            (command, "r|last_q|start_q".into(), range(random, "--up-to ", 30))
        }
        16 => {
            let filter = filter(random, "--where", "rows|row_3", "rows <= 3|rows <= 4|last_q >= 0");
            let command = pick(random, "families|check --list --over families --claim last_q<6");
            let sizes = ["2x4 --up-to 5", "3x5"].map(String::from);
            (format!("{command} B {filter}"), "row_3|last_q".into(), sizes)
        }
        17 => {
            let filter = filter(random, "--where", "k|l|grundy", "k = 0|l = 0|k = l");
            let command = format!("sticks --max-length 2 B {filter}");
            (command, "sticks_1|sticks_2|grundy".into(), range(random, "--up-to ", 8))
        }
        18 => {
            let filter = filter(random, "--where", "elements|number", "number <= 9|elements = 4");
            let start = format!("divisors:{}..", pick(random, "1|1|4"));
            let command = format!("poset B {filter} {}", pick(random, "||--inside"));
            (command, "elements|p_positions|number".into(), range(random, &start, 40))
        }
        _ => {
            let filter = filter(random, "--where", "elements", "elements <= 4|side_1 = 2");
            (format!("poset B --inside {filter}"), "elements|positions".into(), boards(random))
        }
    };
    Question { command, columns: columns.split('|').map(String::from).collect(), sizes }
}

fn hold_their_terms(seed: u64, rounds: usize) {
    let folder = Folder::new();
    let random = &mut Rng::with_seed(seed);
    let mut compared = 0;
    let mut failures = Vec::new();
    for _ in 0..rounds {
        let Question { mut command, columns, sizes } = question(random);
        command += &format!(" --format bfile --column {}", random.choice(&columns).unwrap());
        for _ in 0..random.u8(..4).saturating_sub(1) {
            let sign = pick(random, "||||-");
            command += &format!(" --sort={sign}{}", random.choice(&columns).unwrap());
        }
        command += pick(random, "| --offset 0");
        let [small, large] = sizes.clone().map(|size| {
            let ran = folder.run(&command.replace('B', &size));
            assert!((0..=2).contains(&ran.status), "{command}: {}", ran.err);
            let terms = ran.out.lines().filter(|line| !line.starts_with('#'));
            (terms.map(String::from).collect_vec(), ran)
        });
        // A larger table can show that its lines are no sequence after all, but cannot doubt a term.
        let is_no_sequence = large.1.status == 2 && !large.1.err.contains("could change");
        if !small.0.is_empty() && !is_no_sequence {
            if !large.0.starts_with(&small.0) {
                failures.push(format!("{command}, {sizes:?}: {:?}, {:?}", small.0, large.0));
            }
            compared += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(compared > rounds / 5, "{compared}");
}

#[test]
fn a_random_b_file_is_the_start_of_a_larger_one() {
    hold_their_terms(1974, 600);
}

#[test]
#[ignore = "takes minutes"]
fn slow_many_random_b_files_are_the_starts_of_larger_ones() {
    hold_their_terms(2004, 12_000);
}
