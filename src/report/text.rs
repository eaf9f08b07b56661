//! Users' files and streams as text, whatever has saved them.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::{Fault, PositionFileError};
use crate::Error;

const MOST_BYTES: u64 = 1 << 28;
/// A longer line of a stream is cut off soon after so many bytes.
const LONGEST_LINE: usize = 1 << 22;

/// All of `source` with plain line ends. It is held twice meanwhile, within `memory`. It has to be in
/// UTF-8, or in UTF-16 with a byte order mark.
pub fn read(source: impl Read, memory: u64) -> Result<String, PositionFileError> {
    let mut bytes = Vec::new();
    match source.take(MOST_BYTES.min(memory / 2) + 1).read_to_end(&mut bytes)? as u64 {
        length if length > MOST_BYTES => Err(PositionFileError::TooLong),
        length if length > memory / 2 => Err(PositionFileError::Line(1, Fault::Memory)),
        _ => decoded(bytes),
    }
}

/// Bytes that are no text would all become the same character, and so make different names one.
fn decoded(bytes: Vec<u8>) -> Result<String, PositionFileError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = with_plain_ends(&text);
    if is_malformed {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(PositionFileError::Line(1 + sound.matches('\n').count(), Fault::Encoding));
    }
    Ok(text)
}

/// A file that is open.
pub(crate) struct Source {
    /// What messages call it.
    pub name: String,
    pub bytes: Box<dyn Read>,
}

/// `-` is standard input.
pub(crate) fn open(path: &Path) -> io::Result<Source> {
    if path == Path::new("-") {
        return Ok(Source { name: "standard input".into(), bytes: Box::new(io::stdin()) });
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    Ok(Source { name, bytes: Box::new(file) })
}

impl Source {
    /// The text in so many of its first bytes, which stay to be read.
    #[cfg(feature = "cli")]
    pub fn start(&mut self, length: usize) -> io::Result<String> {
        let mut start = Vec::new();
        let read = self.bytes.by_ref().take(length as u64).read_to_end(&mut start);
        read.map_err(|error| unreadable(&self.name, &error))?;
        let text = encoding_rs::UTF_8.decode(&start).0.into_owned();
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(io::Cursor::new(start).chain(rest));
        Ok(text)
    }
}

/// As [`read`], with errors that have the `name`.
pub fn read_named(name: &str, source: impl Read, memory: u64) -> Result<String, Error> {
    read(source, memory).map_err(|error| match error {
        PositionFileError::Io(error) => unreadable(name, &error).into(),
        PositionFileError::Line(_, Fault::Encoding) => Error::request(format!("{name}, {error}")),
        _ => too_long(name),
    })
}

pub fn unreadable(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {name}: {error}"))
}

pub fn too_long(name: &str) -> Error {
    Error::PastLimit(format!("{name} is over 256 MiB, or too long for the memory"))
}

fn with_plain_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A line of a stream.
pub(crate) struct StreamLine {
    /// From 1.
    pub number: usize,
    text: String,
}

impl StreamLine {
    #[cfg(feature = "cli")]
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn text(&self) -> Result<&str, Fault> {
        if self.text.len() > LONGEST_LINE {
            Err(Fault::layout("the line is over 4 MiB long"))
        } else if self.text.contains(char::REPLACEMENT_CHARACTER) {
            Err(Fault::Encoding)
        } else {
            Ok(&self.text)
        }
    }
}

/// The lines of a stream, in batches. Each batch has all that has arrived, and may
/// be empty.
pub(crate) struct Batches<R> {
    source: R,
    /// `None` once the stream has ended.
    decoder: Option<encoding_rs::Decoder>,
    /// The line whose end has yet to arrive.
    open_line: String,
    lines_ended: usize,
    /// The two characters of a Windows line end can arrive apart.
    follows_return: bool,
}

impl<R: BufRead> Batches<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            decoder: Some(encoding_rs::UTF_8.new_decoder()),
            open_line: String::new(),
            lines_ended: 0,
            follows_return: false,
        }
    }

    fn end_line(&mut self) -> StreamLine {
        let text = std::mem::take(&mut self.open_line);
        self.lines_ended += 1;
        StreamLine { number: self.lines_ended, text }
    }

    fn lines_ending_in(&mut self, text: &str) -> Vec<StreamLine> {
        let mut lines = Vec::new();
        for character in text.chars() {
            match character {
                '\n' if self.follows_return => {}
                '\n' | '\r' => lines.push(self.end_line()),
                _ if self.open_line.len() > LONGEST_LINE => {}
                _ => self.open_line.push(character),
            }
            self.follows_return = character == '\r';
        }
        lines
    }
}

impl<R: BufRead> Iterator for Batches<R> {
    type Item = io::Result<Vec<StreamLine>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut decoder = self.decoder.take()?;
        let bytes = match self.source.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) => return Some(Err(error)),
        };
        let is_last = bytes.is_empty();
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let (_, read, _) = decoder.decode_to_string(bytes, &mut text, is_last);
        self.source.consume(read);
        let mut lines = self.lines_ending_in(&text);
        if !is_last {
            self.decoder = Some(decoder);
        } else if !self.open_line.is_empty() {
            lines.push(self.end_line());
        }
        Some(Ok(lines))
    }
}
