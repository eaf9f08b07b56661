//! The `chomp` command, run as users run it.

mod admission;
mod bad_input;
mod bfiles;
mod claims;
#[cfg(feature = "mpi")]
mod cluster;
mod cuts;
mod data;
mod docs;
mod engines;
mod formats;
mod graph_files;
mod growing;
#[cfg(unix)]
mod interrupting;
mod launch;
mod paper;
mod play;
mod posets;
mod positions;
mod published;
mod questions;
mod regions;
mod replacing;
mod run;
mod saved;
mod steps;
mod store;
#[cfg(unix)]
mod store_faults;
mod store_format;
mod tables;
mod thin_data;
mod three_row_data;
mod tiles;
mod unknown;
mod version;
mod wavefront;
