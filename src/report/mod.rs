//! Files: writing tables and figures so that they appear whole or not at all, and reading
//! positions and saved tables.
//!
//! ```
//! use chomp_sieve::report::{Destination, Format, TableWriter};
//! use chomp_sieve::{Solver, tables};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("openings.csv");
//! let destination = Destination::probe(Some(&path))?;
//! let mut table = TableWriter::new(tables::Opening::schema(), Format::Csv, destination)?;
//! table.write_all(tables::openings(&Solver::new(), &["1x2".parse()?])?)?;
//! table.finish()?;
//! assert!(std::fs::read_to_string(path)?.ends_with("\n1,2,1,2,1,1\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bfile;
mod destination;
mod drawing;
mod encoder;
mod escape;
mod fault;
#[cfg(feature = "figures")]
mod figure;
mod format;
mod graph6;
mod main_tables;
mod manifest;
mod pair_file;
mod position_file;
mod records;
mod results_folder;
mod saved;
mod style;
mod table;
mod tabular;
mod text;

#[cfg(feature = "cli")]
pub(crate) use destination::remove_partial_files;
pub use destination::{Destination, Saved};
use destination::{Output, commit};

pub use drawing::draw;
pub use fault::{Fault, PositionFileError};
#[cfg(feature = "figures")]
pub use figure::{Figure, Picture, Width};
pub use graph6::GraphFile;
pub use main_tables::{MainTables, TablesWritten};
pub use pair_file::{PairFile, PairOptions};
pub use position_file::PositionFile;
#[cfg(feature = "cli")]
pub(crate) use position_file::position_in_line;
pub use saved::read_tables;
pub use style::{Format, Style};
pub use table::{LineWriter, TableWriter};
#[cfg(feature = "cli")]
pub(crate) use text::{Batches, StreamLine, open};
