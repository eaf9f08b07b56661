//! Where output goes. A file is written under another name and renamed when it is whole.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Mutex;

use same_file::Handle;
use tempfile::NamedTempFile;

use super::results_folder::ResultsFolder;
use crate::Error;
use crate::runtime::{disk, lock};
use crate::store::Store;

/// The files being written, for an exit that runs no destructors. Renames hold this lock.
static PARTIAL_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a process that is about to end at once. With `wait`, files that are being renamed together
/// all get there first, and no others are begun.
#[cfg(feature = "cli")]
pub(crate) fn remove_partial_files(wait: bool) {
    let partial = if wait { Some(lock(&PARTIAL_FILES)) } else { PARTIAL_FILES.try_lock().ok() };
    for path in partial.iter().flat_map(|paths| paths.iter()) {
        fs::remove_file(path).ok();
    }
    std::mem::forget(partial);
}

/// A place that has been found to be writable.
#[derive(Clone, Debug)]
pub struct Destination(Place);

#[derive(Clone, Debug)]
enum Place {
    Stdout,
    Stderr,
    /// A plain file's own name, which is replaced.
    File(PathBuf),
    /// A device, a pipe or a descriptor that is open already, which is appended to.
    Stream(PathBuf),
}

/// Output that has been written in full.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// What the user should know about it.
    pub warnings: Vec<String>,
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        let message = format!("cannot write {}: {error}; choose another place", path.display());
        io::Error::new(error.kind(), message)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|x| !x.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, so that the umask and not tempfile decides who can read it.
    let create =
        |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".chomp-").suffix(".partial").make_in(folder_of(path), create)
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = match input == Path::new("-") {
        true => Handle::stdin().ok(),
        // To open a named pipe would wait for its writer.
        false => input.is_file().then(|| Handle::from_path(input).ok()).flatten(),
    };
    input.is_some() && input == Handle::from_path(output).ok()
}

/// Such as `NUL`, `CON` or a named pipe. Windows has no metadata for them, and puts them all in one folder.
fn is_windows_device(path: &Path) -> bool {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let first = absolute.components().next();
    matches!(first, Some(Component::Prefix(x)) if matches!(x.kind(), Prefix::DeviceNS(_)))
}

impl Place {
    /// Follows links one at a time. `/dev/stdout` leads through the name of a descriptor to the
    /// name of whatever file the shell opened, and that file is not ours to replace.
    fn of(path: &Path) -> io::Result<Self> {
        if cfg!(windows) && is_windows_device(path) {
            return Ok(Self::Stream(path.into()));
        }
        // This also finds a loop of links.
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let folder = fs::canonicalize(folder_of(path))?;
        let found = fs::symlink_metadata(path);
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            let is_own = folder.starts_with("/dev")
                || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
            return found.map(|_| match path.file_name().and_then(|name| name.to_str()) {
                Some("1") if is_own => Self::Stdout,
                Some("2") if is_own => Self::Stderr,
                _ => Self::Stream(path.into()),
            });
        }
        match found {
            Ok(found) if found.is_symlink() => return Self::of(&folder.join(fs::read_link(path)?)),
            Ok(found) if !found.is_file() => return Ok(Self::Stream(path.into())),
            Ok(_) => drop(OpenOptions::new().append(true).open(path)?),
            Err(_) => {}
        }
        beside(path).map(|_| Self::File(path.into()))
    }
}

impl Destination {
    /// Finds out now whether `path` can be written, and leaves nothing behind. `None` and `-` are
    /// standard output.
    pub fn probe(path: Option<&Path>) -> io::Result<Self> {
        match path.filter(|path| *path != Path::new("-")) {
            Some(path) => Place::of(path).map(Self).map_err(cannot_write(path)),
            None => Ok(Self(Place::Stdout)),
        }
    }

    /// Refuses a file that is one of `inputs` under any name, or that belongs to a store or to a
    /// folder of main tables. An input `-` is standard input.
    pub fn sparing(self, inputs: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let Place::File(path) = &self.0 else { return Ok(self) };
        let refuse = |what| {
            Err(Error::request(format!("{} is {what}; write to another file", path.display())))
        };
        if !path.exists() {
            Ok(self)
        } else if inputs.iter().any(|input| is_same_file(input.as_ref(), path)) {
            refuse("also the input, which would be lost")
        } else if ResultsFolder::read(folder_of(path)).lists(path) {
            refuse("one of the results that the manifest in its folder records")
        } else if Store::owns(&fs::canonicalize(path)?) {
            refuse("a part of a store")
        } else {
            Ok(self)
        }
    }

    /// Writes `bytes` as the whole output.
    pub fn save(&self, bytes: &[u8]) -> io::Result<Saved> {
        let mut output = self.open()?;
        output.write_all(bytes)?;
        commit(vec![output])
    }

    /// Probes a file in `folder`, which is made if need be.
    pub(super) fn probe_in(folder: &Path, name: &str) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                cannot_write(folder)(io::ErrorKind::NotADirectory.into())
            }
            _ => cannot_write(folder)(error),
        })?;
        Self::probe(Some(&folder.join(name)))
    }

    pub(super) fn open(&self) -> io::Result<Output> {
        let (name, sink, partial): (&Path, Box<dyn Write>, _) = match &self.0 {
            Place::Stdout => (Path::new("standard output"), Box::new(io::stdout()), None),
            Place::Stderr => (Path::new("standard error"), Box::new(io::stderr()), None),
            Place::Stream(path) => {
                let stream =
                    OpenOptions::new().append(true).open(path).map_err(cannot_write(path))?;
                (path, Box::new(stream), None)
            }
            Place::File(path) => {
                let mut partial_files = lock(&PARTIAL_FILES);
                let partial = beside(path).map_err(cannot_write(path))?;
                partial_files.retain(|path| path.exists());
                partial_files.push(partial.path().into());
                (path, Box::new(partial.as_file().try_clone()?), Some(partial))
            }
        };
        Ok(Output { name: name.into(), sink, partial, hasher: None })
    }
}

/// An open destination. Dropped before [`commit`], it leaves no file.
pub(super) struct Output {
    name: PathBuf,
    sink: Box<dyn Write>,
    partial: Option<NamedTempFile>,
    /// Of all that is written once this is set.
    pub hasher: Option<blake3::Hasher>,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.write(bytes).map_err(cannot_write(&self.name))?;
        self.hasher.as_mut().map(|hasher| hasher.update(&bytes[..written]));
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().map_err(cannot_write(&self.name))
    }
}

/// Gives the files their names, once all of them are safely written.
pub(super) fn commit(mut outputs: Vec<Output>) -> io::Result<Saved> {
    let mut saved = Saved::default();
    for output in &mut outputs {
        output.flush()?;
        if let Some(partial) = &output.partial {
            if let Ok(replaced) = fs::metadata(&output.name) {
                // Some file systems have no permissions to carry over.
                partial.as_file().set_permissions(replaced.permissions()).ok();
            }
            if !disk::sync(partial.as_file()).map_err(cannot_write(&output.name))? {
                saved.warnings = vec![disk::not_synced(&output.name)];
            }
        }
    }
    let _no_exit_meanwhile = lock(&PARTIAL_FILES);
    for Output { name, partial, .. } in outputs {
        partial.map(|x| x.persist(&name)).transpose().map_err(|x| cannot_write(&name)(x.error))?;
    }
    Ok(saved)
}
