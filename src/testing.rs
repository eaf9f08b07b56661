//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::choice;
use crate::engines::{Settings, Tuning};

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1974), failure_persistence: None, ..Config::default() }
}

/// With `settings` as `--tune` takes them, between commas.
pub fn tuned(settings: &str) -> Settings {
    let keys = choice::keys();
    let read = |tuning: Tuning, setting| tuning.reading(setting, &keys).unwrap();
    let tuning = settings.split(',').filter(|x| !x.is_empty()).fold(Tuning::default(), read);
    Settings { tuning, ..Settings::new() }
}
