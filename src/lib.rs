//! x
pub mod game;
pub mod sieve;
#[cfg(test)]
mod testing;
