//! The tables of `data/`, which `build.rs` has packed.

use std::io::Read;

use lzma_rust2::XzReader;
use pyo3::prelude::*;

use crate::arguments::bad;

/// Each with its name.
const PACKED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/published.rs"));

const _: () = {
    let mut bytes = 0;
    let mut at = 0;
    while at < PACKED.len() {
        bytes += PACKED[at].1.len();
        at += 1;
    }
    assert!(bytes < 2_000_000, "the package is to carry under 2 MB of tables");
};

#[pyfunction]
pub fn published_names() -> Vec<&'static str> {
    PACKED.iter().map(|(name, _)| *name).collect()
}

/// The bytes of a table's CSV file.
#[pyfunction]
pub fn published(name: &str) -> PyResult<Vec<u8>> {
    let found = PACKED.iter().find(|(known, _)| *known == name);
    let (_, packed) = found.ok_or_else(|| bad(format!("there is no published table {name}")))?;
    let mut text = Vec::new();
    XzReader::new(*packed, false).read_to_end(&mut text)?;
    Ok(text)
}
