//! Running the binary in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;

pub const CHOMP: &str = env!("CARGO_BIN_EXE_chomp");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn data(name: &str) -> String {
    fs::read_to_string(project("data").join(name)).unwrap()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // A command need not read its input.
        child.stdin.take().unwrap().write_all(input).ok();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|x| String::from_utf8(x).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn ends(self, status: i32, words: &str) -> Self {
        assert!(self.status == status && self.err.contains(words), "{}: {}", self.status, self.err);
        self
    }
}

impl Folder {
    /// It is not under `/tmp`, which can be in memory.
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// With a copy of the project's tables in `data/`.
    pub fn with_data() -> Self {
        let folder = Self::new();
        fs::create_dir(folder.path("data")).unwrap();
        let files = fs::read_dir(project("data")).unwrap().map(|entry| entry.unwrap());
        for file in files.filter(|file| file.path().is_file()) {
            fs::copy(file.path(), folder.path("data").join(file.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// `arguments` are split as a shell splits them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(CHOMP);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), b"")
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn feed(&self, arguments: &str, input: &[u8]) -> Ran {
        Ran::of(&mut self.command(arguments), input)
    }

    /// Runs a shell script, in which `$0` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(self.program("sh").args(["-c", script, CHOMP]), b"")
    }

    #[track_caller]
    pub fn out(&self, arguments: &str) -> String {
        self.run(arguments).ends(0, "").out
    }

    /// Every file under `name`, with its contents.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(&self.path(name))
    }
}

pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match path.is_dir() {
        true => files_under(&path),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    entries.flat_map(files).collect()
}

#[track_caller]
pub fn out(arguments: &str) -> String {
    Folder::new().out(arguments)
}

pub fn run(arguments: &str) -> Ran {
    Folder::new().run(arguments)
}

pub fn board_names(boards: &[[u64; 2]]) -> String {
    boards.iter().map(|[rows, cols]| format!("{rows}x{cols}")).join(" ")
}

/// Whether the bar of a line's first two cells fits in one of `boards`.
pub fn is_inside(bar: &[u64], boards: &[[u64; 2]]) -> bool {
    boards.iter().any(|x| bar[0] <= x[0] && bar[1] <= x[1])
}

/// The cells under the header.
pub fn lines(table: &str) -> Vec<Vec<String>> {
    let records = csv::Reader::from_reader(table.as_bytes()).into_records();
    records.map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

/// The first `N` cells of each line.
pub fn numbers<const N: usize>(table: &str) -> Vec<[u64; N]> {
    lines(table).iter().map(|line| std::array::from_fn(|at| line[at].parse().unwrap())).collect()
}

/// A child inherits a signal that is ignored, as in a script's background job, but not a handler.
#[cfg(unix)]
pub fn let_children_hear_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal, always).unwrap();
    }
}
