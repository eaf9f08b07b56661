//! A job that is admitted stays within its memory, and a board that a refusal suggests is admitted.

use chomp_sieve::game::Board;

use crate::run::{Folder, Ran};

/// `B` stands for the board.
const COMMANDS: &[&str] = &[
    "openings B",
    "openings B --grid",
    "rectangles B --tune orientation=tall",
    "rectangles B --store s",
    "rectangles B --scratch s",
    "rectangles B --tune way=tiles",
    "rectangles B --tune way=tiles --scratch s",
    "verify B",
    "tables B --digest --verify",
    "census B",
    "census B --by shape",
    "census B --by area-grundy",
    "positions B --where rows^2=1",
    "positions B --outcome N --where 'winning_moves > 6'",
    "check B",
    "check B --over p-positions --claim cells>0",
    "check B --over positions --claim cells>=0",
    "grundy B",
    "breaks B",
    "census B --by remoteness,corners",
    "positions B --with moves --outcome N --where cells^2=81",
    "query B",
    "query B --grundy",
    "strategy B",
    "solve B --store s",
    "play B",
    "plot openings B -o figure.svg",
    "plot moves B -o figure.png",
];

/// The program watches its own memory, and ends with status 3 and no advice if it passes the limit.
fn is_refusal(ran: &Ran) -> bool {
    let words = ["needs about", "needs more memory", "limited to", "at most", "more than 2^64"];
    ran.status != 0 && words.iter().any(|words| ran.err.contains(words))
}

fn hold_to_their_word(seed: u64, rounds: usize, megabytes: std::ops::Range<u32>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut suggestions = 0;
    for command in COMMANDS.iter().cycle().take(rounds * COMMANDS.len()) {
        let shapes = [
            "30x30", "20x40", "40x20", "9x900", "5x9000", "4x9000", "3x90000", "90000x3",
            "2x400000", "1x900000",
        ];
        let board = shapes[random.usize(..shapes.len())];
        let flags = format!(
            "--memory {}MB --threads {} -q",
            random.u32(megabytes.clone()),
            random.u32(1..=5)
        );
        let run = |board: &str| {
            let arguments = format!("{} {flags}", command.replace('B', board));
            (Folder::new().run(&arguments), arguments)
        };
        let (ran, arguments) = run(board);
        assert!(ran.status == 0 || is_refusal(&ran), "{arguments}: {}", ran.err);
        let Some((_, advice)) = ran.err.split_once("that fits is ") else { continue };
        let suggested = advice.split(',').next().unwrap();
        // Going through every position of a board that fits can take hours.
        let positions = suggested.parse::<Board>().unwrap().positions().unwrap();
        let visits_all = ["--over positions", "strategy", "--outcome N", "remoteness"]
            .iter()
            .any(|x| command.contains(x));
        if positions < if visits_all { 1 << 22 } else { 1 << 31 } {
            let (ran, arguments) = run(suggested);
            assert!(ran.status == 0, "{arguments}: {}", ran.err);
            suggestions += 1;
        }
    }
    assert!(suggestions >= rounds * COMMANDS.len() / 2);
}

#[test]
fn every_command_holds_to_its_word() {
    hold_to_their_word(1974, 1, 13..20);
}

#[test]
#[ignore = "takes minutes"]
fn slow_every_command_holds_to_its_word_with_more_memory() {
    hold_to_their_word(2004, 10, 13..80);
}

#[test]
fn commands_without_a_board_are_refused_first_or_finish() {
    let mut random = fastrand::Rng::with_seed(1974);
    let folder = Folder::new();
    folder.out("solve 13x14 --store s");
    folder.out("positions 9x10 --outcome all -o all.csv");
    for command in [
        format!("three-row --up-to {}", random.u32(3000..5000)),
        format!("sticks --strategy --up-to {}", random.u32(14..18)),
        format!("plot sheet 2 --up-to {} -o figure.svg", random.u32(1000..60_000)),
        "verify --full --store s".into(),
        "query --file all.csv --store s".into(),
    ] {
        // The least memory that is not refused is where an estimate is most likely to be too low.
        let run = |megabytes| folder.run(&format!("{command} --memory {megabytes}MB --threads 2"));
        assert!(is_refusal(&run(11)), "{command}");
        let first = (12..80).map(run).find(|ran| !is_refusal(ran));
        let first = first.unwrap_or_else(|| panic!("{command} is always refused"));
        assert!(first.status == 0, "{command}: {}", first.err);
    }
}

#[test]
fn the_cells_that_a_refusal_suggests_run() {
    let mut random = fastrand::Rng::with_seed(1974);
    for command in [
        "census",
        "census --by cells,grundy",
        "positions --with remoteness --where rows^2=4",
        "check",
    ] {
        let run = |cells: &str, megabytes| {
            Folder::new()
                .run(&format!("{command} --cells {cells} --memory {megabytes}MB --threads 2"))
        };
        let megabytes = random.u32(12..16);
        let refusal = run("300", megabytes).ends(3, "fits with at most").err;
        run(refusal.rsplit("at most ").next().unwrap().split(' ').next().unwrap(), megabytes)
            .ends(0, "");
    }
}

#[test]
fn a_scratch_folder_is_not_advised_for_a_job_that_keeps_its_p_positions() {
    let advises =
        |command| Folder::new().run(command).ends(3, "of memory").err.contains("--scratch");
    assert!(advises("openings 20x20 --memory 80MB --threads 2"));
    assert!(!advises("play 19x19 --memory 100MB --threads 2"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_in_memory_is_not_taken_for_a_disk() {
    let Ok(in_memory) = tempfile::tempdir_in("/dev/shm") else { panic!("this needs /dev/shm") };
    let folder = Folder::new();
    let command = "openings 20x20 --memory 80MB --threads 2";
    for flag in ["--scratch", "--store"] {
        let refusal = folder.run(&format!("{command} {flag} {}/s", in_memory.path().display()));
        refusal.ends(3, "in memory and on no disk");
    }
    let mut listing = folder.command("positions 18x18 --where rows^2=1 --memory 200MB --threads 2");
    Ran::of(listing.env("TMPDIR", in_memory.path()), b"").ends(3, "needs about");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tight_limit_on_addresses_gives_a_message() {
    let folder = Folder::new();
    let mut refusals = 0;
    for kilobytes in (14_000..34_000).step_by(500) {
        let ran = folder
            .shell(&format!("ulimit -v {kilobytes}; $0 positions 9x9 --outcome all --sort -row_2"));
        // Under the least limits the system cannot even load the program.
        let is_loaded = folder.shell(&format!("ulimit -v {kilobytes}; $0 --version")).status == 0;
        assert!([0, 3].contains(&ran.status) || !is_loaded, "{kilobytes}: {}", ran.err);
        refusals += u32::from(ran.status == 3);
    }
    assert!(refusals > 0);
}
