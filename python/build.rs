//! Packs the tables of `data/` into the package, so that the repository has them only once.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use lzma_rust2::{XzOptions, XzWriter};

const DATA: &str = "../data";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DATA}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut entries = Vec::new();
    for file in fs::read_dir(DATA)? {
        let path = file?.path();
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".csv"));
        if let Some(name) = name {
            let packed = out.join(format!("{name}.xz"));
            pack(&path, &packed)?;
            entries.push(format!("({name:?}, include_bytes!({packed:?}))"));
        }
    }
    entries.sort();
    Ok(fs::write(out.join("published.rs"), format!("&[{}]", entries.join(", ")))?)
}

fn pack(from: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    // The higher presets take several times as long, and save little on these tables.
    let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(1))?;
    writer.write_all(&fs::read(from)?)?;
    Ok(fs::write(to, writer.finish()?)?)
}
