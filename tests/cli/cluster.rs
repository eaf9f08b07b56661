//! Real jobs under Open MPI's `mpirun`, over TCP on loopback.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::run::{CHOMP, Folder, Ran, out};

/// Small blocks and lists, so that even a small board is shared and takes many rounds.
const SHARED: &str = "--tune=way=lists,columns=2,block=20000";

/// Each rank runs the shell commands `first`, with its number in `$rank`, and then chomp.
fn mpirun(folder: &Folder, ranks: usize, first: &str, arguments: &str) -> Command {
    let mut command = folder.program("mpirun");
    // A job that hangs fails its test.
    let flags = "--timeout 200 --quiet --oversubscribe --bind-to none --mca pml ob1 \
        --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo";
    command.args(flags.split_whitespace()).args(["-np", &ranks.to_string()]);
    if rustix::process::geteuid().is_root() {
        command.arg("--allow-run-as-root");
    }
    // Jobs that start together would race to make Open MPI's temporary folder.
    command.env("TMPDIR", folder.path(""));
    let script = format!("rank=$OMPI_COMM_WORLD_RANK\n{first}\nexec \"$0\" \"$@\"");
    command.args(["sh", "-c", &script, CHOMP]).args(shlex::split(arguments).unwrap());
    command
}

fn on_ranks(folder: &Folder, ranks: usize, arguments: &str) -> Ran {
    Ran::of(&mut mpirun(folder, ranks, "", arguments), b"")
}

fn digest(folder: &Folder, results: &str) -> String {
    let manifest: serde_json::Value =
        folder.read(&format!("{results}/manifest.json")).parse().unwrap();
    manifest["boards"][0]["digest"].as_str().unwrap().into()
}

#[test]
fn tables_and_digest_are_those_of_one_process() {
    let folder = Folder::new();
    folder.out("tables 16x15 30x6 --digest --out one");
    for ranks in [2, 3] {
        let ran = on_ranks(&folder, ranks, "tables 16x15 30x6 --digest --out many");
        let ran = ran.ends(0, &format!("15x16 on {ranks} ranks"));
        assert_eq!(ran.err.matches("wrote many").count(), 1);
        for table in ["openings", "rectangles", "sticks", "sticks_strategy", "breaks"] {
            let read = |results| folder.read(&format!("{results}/{table}.csv"));
            assert!(read("many") == read("one"), "{table}");
        }
        assert_eq!(digest(&folder, "many"), digest(&folder, "one"));
    }
}

#[test]
fn every_analysis_prints_what_one_process_prints_and_ends_alike() {
    let commands = [
        "openings 13x9",
        "rectangles 5x40 11x11",
        "census 12x11 --by area",
        "census 9x13 --by shape --tune orientation=tall",
        "check 3x60 6x20 10x12",
        "check 5x20 10x11 --over p-positions --where 'rows > 2' --claim 'row_2 + row_3 < 2 * row_1'",
        "check 9x11 --over p-positions --claim '1 / (row_1 - row_4) > 0'",
        "check 9x11 --over p-positions --claim 'row_1 > row_5' --list",
        "check 8x11 --over positions --claim 'winning_moves < 4'",
    ];
    let folder = Folder::new();
    for (command, ranks) in commands.into_iter().zip([2, 3].into_iter().cycle()) {
        let command = format!("{command} {SHARED}");
        let one = folder.run(&command);
        let many = on_ranks(&folder, ranks, &command).ends(one.status, "bytes a position");
        let verdict = one.err.lines().rfind(|line| !line.starts_with("warning")).unwrap_or("");
        assert!(
            many.out == one.out && many.err.trim_end().ends_with(verdict),
            "{command}: {}",
            many.err
        );
    }
    for command in ["openings 3x300", "openings 4x200", "census 6x6 --by grundy", "openings 1x1"] {
        assert_eq!(on_ranks(&folder, 2, command).ends(0, "rank 0 alone").out, out(command));
    }
}

#[test]
fn a_killed_rank_ends_the_job_and_any_number_of_ranks_resumes_it() {
    let folder = Folder::new();
    let solve = "rectangles 17x18 --store s --threads 1 --tune way=lists";
    for (ranks, victim, sign) in [(3, 2, "part-0001"), (2, 0, "part-0003")] {
        let mut job = mpirun(&folder, ranks, "echo $$ > pid-$rank", solve);
        let mut job = job.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path(&format!("s/17x18/{sign}")).exists() {
            assert!(job.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        folder.shell(&format!("kill -9 $(cat pid-{victim})")).ends(0, "");
        assert_eq!(job.wait().unwrap().code(), Some(128 + 9));
    }
    let mut kept = folder.files("s");
    kept.retain(|path, _| path.extension().is_none());
    folder.shell("cp -r s copy").ends(0, "");
    let expected = out("rectangles 17x18");
    assert_eq!(on_ranks(&folder, 3, solve).ends(0, "resuming 17x18").out, expected);
    assert_eq!(folder.run("rectangles 17x18 --store copy").ends(0, "resuming").out, expected);
    let all = folder.files("s");
    assert!(kept.len() >= 6 && kept.iter().all(|(path, bytes)| &all[path] == bytes));
    assert_eq!(folder.out("verify --store s"), folder.out("verify --store copy"));
}

#[test]
fn an_interrupted_job_says_how_to_go_on() {
    crate::run::let_children_hear_signals();
    let folder = Folder::new();
    let mut job = mpirun(&folder, 3, "", "solve 20x20 --store s --threads 1");
    let mut job = job.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !folder.path("s/20x20/part-0000").exists() {
        assert!(job.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    folder.shell(&format!("kill -INT {}", job.id())).ends(0, "");
    let said = String::from_utf8(job.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(said.matches("interrupted; finished levels are in the store").count(), 1, "{said}");
}

#[test]
fn a_rank_that_the_system_refuses_memory_names_itself() {
    let squeeze = "[ $rank = 1 ] && (until [ -e s/20x20/part-0000 ]; do sleep 0.01; done
        prlimit --pid $$ --data=1000000) &";
    let folder = Folder::new();
    let ran = Ran::of(&mut mpirun(&folder, 2, squeeze, "solve 20x20 --store s --threads 1"), b"");
    let said = ran.ends(3, "error: rank 1 on").err;
    assert!(said.contains("out of memory") && said.matches("error:").count() == 1, "{said}");
}

#[test]
fn the_version_is_printed_once() {
    assert_eq!(on_ranks(&Folder::new(), 3, "--version").ends(0, "").out, out("--version"));
}

#[test]
fn ranks_widen_and_repair_a_store_that_one_process_made() {
    let folder = Folder::new();
    folder.out("solve 7x25 --store s --tune way=shadows,depth=2");
    on_ranks(&folder, 3, &format!("solve 7x31 --store s {SHARED}")).ends(0, "7x31 on 3 ranks");
    folder.shell("truncate -s 100 s/7x25/part-0002 s/7x31/part-0004").ends(0, "");
    on_ranks(&folder, 2, &format!("solve 7x31 --store s {SHARED}")).ends(0, "7x25 on 2 ranks");
    folder.out("verify --full --store s");
    assert_eq!(folder.out("rectangles 7x31 --store s"), out("rectangles 7x31"));
}

#[test]
fn an_error_on_one_rank_ends_all_with_one_message() {
    let folder = Folder::new();
    let no_threads = "[ $rank = 2 ] && export RUST_MIN_STACK=1000000000000000";
    for (first, arguments, status, words) in [
        (no_threads, "openings 12x12 -o x.csv", 3, "rank 2 on"),
        ("[ $rank = 0 ] && ulimit -f 40", "solve 13x13 --store s", 3, "is kept"),
        ("", "openings 30x30", 3, "30x30, on each of 3 ranks, needs about"),
        // This path leads each process to its own folder, as one on a node's own disk would.
        ("[ $rank = 1 ] && cd /", "solve 12x12 --store /proc/self/cwd/own", 3, "all ranks share"),
        ("", "openings 12x12 -o nowhere/x.csv", 3, "cannot write"),
        ("", "openings 0x12", 2, "0x12"),
        ("", "grundy 5x5 -o x.csv", 2, "started as 3 ranks"),
    ] {
        let ran = Ran::of(&mut mpirun(&folder, 3, first, &format!("{arguments} {SHARED}")), b"");
        let ran = ran.ends(status, words);
        assert!(ran.out.is_empty() && ran.err.matches("error:").count() == 1, "{}", ran.err);
        assert!(!folder.path("x.csv").exists());
    }
}
