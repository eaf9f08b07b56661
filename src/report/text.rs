//! Users' files and streams as text, whatever has saved them.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::{Fault, PositionFileError};
use crate::Error;

const MOST_BYTES: u64 = 1 << 28;
/// A longer line of a stream is cut off soon after so many bytes.
pub(crate) const LONGEST_LINE: usize = 1 << 22;

/// All of `source` with plain line ends. It is held twice meanwhile, within `memory`.
pub fn read(source: impl Read, memory: u64) -> Result<String, PositionFileError> {
    let mut bytes = Vec::new();
    match source.take(MOST_BYTES.min(memory / 2) + 1).read_to_end(&mut bytes)? as u64 {
        length if length > MOST_BYTES => Err(PositionFileError::TooLong),
        length if length > memory / 2 => Err(PositionFileError::Line(1, Fault::Memory)),
        _ => Ok(with_plain_ends(&encoding_rs::UTF_8.decode(&{ bytes }).0)),
    }
}

/// The file, or standard input for `-`, and what messages call it.
pub fn open(path: &Path) -> io::Result<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        return Ok(("standard input".into(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    Ok((name, Box::new(file)))
}

/// As [`read`], with errors that have the `name`.
pub fn read_named(name: &str, source: impl Read, memory: u64) -> Result<String, Error> {
    read(source, memory).map_err(|error| match error {
        PositionFileError::Io(error) => unreadable(name, &error).into(),
        _ => too_long(name),
    })
}

fn unreadable(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {name}: {error}"))
}

pub fn too_long(name: &str) -> Error {
    Error::PastLimit(format!("{name} is over 256 MiB, or too long for the memory"))
}

fn with_plain_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The lines of a stream, in batches. Each batch has all that has arrived, and may be empty.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn batches(mut source: impl BufRead) -> impl Iterator<Item = io::Result<Vec<String>>> {
    let (mut decoder, mut line) = (Some(encoding_rs::UTF_8.new_decoder()), String::new());
    std::iter::from_fn(move || {
        let mut going_on = decoder.take()?;
        let bytes = match source.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) => return Some(Err(error)),
        };
        let (mut text, is_last) = (String::with_capacity(3 * bytes.len() + 16), bytes.is_empty());
        let (_, read, _) = going_on.decode_to_string(bytes, &mut text, is_last);
        source.consume(read);
        let mut lines = Vec::from_iter(with_plain_ends(&text).split('\n').map(String::from));
        line.push_str(if line.len() > LONGEST_LINE { "" } else { &lines[0] });
        lines[0] = std::mem::take(&mut line);
        line = lines.pop_if(|last| !is_last || last.is_empty()).unwrap_or_default();
        decoder = (!is_last).then_some(going_on);
        Some(Ok(lines))
    })
}
