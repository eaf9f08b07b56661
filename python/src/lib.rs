//! The compiled part of the Python package. It converts arguments and results, and all the work is
//! the library's.

mod arguments;
mod figure;
mod frame;
mod game;
mod job;
mod published;
mod tables;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: chomp_sieve::cli::Allocator = chomp_sieve::cli::Allocator;

#[pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::arguments::rows_of;
    #[pymodule_export]
    use super::figure::Drawing;
    #[pymodule_export]
    use super::game::Solved;
    #[pymodule_export]
    use super::published::{published, published_names};
    #[pymodule_export]
    use super::tables::{table, write_tables};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The `chomp` command. It takes over the signals, so it is only for a process of its own.
    #[pyfunction]
    fn main(py: Python) -> PyResult<u8> {
        let arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
        Ok(chomp_sieve::cli::main(arguments))
    }
}
