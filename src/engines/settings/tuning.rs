//! Choices that a user takes from the planner. None changes a result.
//!
//! Each engine declares its own [`Key`]s and reads their values. Only the instruction set is for all.

use std::fmt;

use itertools::Itertools;

use crate::kernel::InstructionSet;

const INSTRUCTION_SET: &str = "instruction-set";
const YES_OR_NO: &[&str] = &["yes", "no"];

/// Whether the outcome of a position may be copied to its transpose.
pub(crate) const SYMMETRY: Key = Key::yes_or_no("symmetry");

/// Sweep on one thread, and report how far more could speed that up.
pub(crate) const CRITICAL_PATH: Key = Key::yes_or_no("critical-path");

/// Something that `--tune` can set. Several engines can have a key of one name, such as `way`, each
/// with its own words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    name: &'static str,
    takes: Takes,
}

#[derive(Clone, Copy, Debug)]
enum Takes {
    /// A number of these things, up to so many.
    Number(&'static str, u64),
    Words(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Number(u64),
    Word(&'static str),
}

impl Key {
    /// It takes a number of `things`, which fits in 32 bits.
    pub const fn number(name: &'static str, things: &'static str) -> Self {
        Self { name, takes: Takes::Number(things, u32::MAX as u64) }
    }

    pub const fn large_number(name: &'static str, things: &'static str) -> Self {
        Self { name, takes: Takes::Number(things, u64::MAX) }
    }

    pub const fn words(name: &'static str, words: &'static [&'static str]) -> Self {
        Self { name, takes: Takes::Words(words) }
    }

    pub const fn yes_or_no(name: &'static str) -> Self {
        Self::words(name, YES_OR_NO)
    }

    fn read(self, text: &str) -> Option<Value> {
        match self.takes {
            Takes::Number(_, most) => text.parse().ok().filter(|&x| x <= most).map(Value::Number),
            Takes::Words(words) => words.iter().find(|&&word| word == text).map(|x| Value::Word(x)),
        }
    }

    /// What the `keys` with this name take. A number is named by `number`, from its things.
    fn choices(keys: &[Self], name: &str, number: fn(&str) -> String) -> Vec<String> {
        let of_key = |key: &Self| match key.takes {
            Takes::Number(things, _) => vec![number(things)],
            Takes::Words(words) => words.iter().map(|&word| word.into()).collect(),
        };
        keys.iter().filter(|key| key.name == name).flat_map(of_key).unique().collect()
    }

    /// All `keys` with their values, for `--help`.
    #[cfg(feature = "cli")]
    pub fn help(keys: &[Self]) -> String {
        let sets = format!("{INSTRUCTION_SET}={}", InstructionSet::ALL.iter().format("|"));
        let of_name =
            |name| format!("{name}={}", Self::choices(keys, name, |_| "N".into()).join("|"));
        let names = keys.iter().map(|key| key.name).unique();
        std::iter::once(sets).chain(names.map(of_name)).join(", ")
    }
}

/// Why [`Solver::tune`](crate::Solver::tune) did not take a setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TuningError {
    /// This text has no `=`.
    #[error("a setting is KEY=VALUE, such as way=lists, and not {0:?}")]
    Malformed(String),
    /// There is no such key.
    #[error("there is no key {0}")]
    UnknownKey(String),
    /// The key, what it takes, and the value that it was given.
    #[error("{0} takes {1}, not {2:?}")]
    Value(String, String, String),
}

/// What the user has set, or what a plan follows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    pub instruction_set: Option<InstructionSet>,
    /// Each with the name of its key.
    values: Vec<(&'static str, Value)>,
}

impl Tuning {
    /// With a `setting` as the user writes it, for one of `keys`.
    pub fn reading(&self, setting: &str, keys: &[Key]) -> Result<Self, TuningError> {
        let setting = setting.to_lowercase().replace('_', "-");
        let (name, text) =
            setting.split_once('=').ok_or(TuningError::Malformed(setting.clone()))?;
        let name = name.trim();
        let text = text.trim();
        let refusal = |takes: String| TuningError::Value(name.into(), takes, text.into());
        if name == INSTRUCTION_SET {
            let named =
                InstructionSet::available().find(|x| x.to_string() == text.replace('-', ""));
            let names = format!("{} on this processor", InstructionSet::available().join(" or "));
            let instruction_set = Some(named.ok_or_else(|| refusal(names))?);
            return Ok(Self { instruction_set, ..self.clone() });
        }
        let mut named = keys.iter().filter(|key| key.name == name);
        if let Some((key, value)) = named.find_map(|key| Some((key, key.read(text)?))) {
            return Ok(self.clone().with(*key, Some(value)));
        }
        match &Key::choices(keys, name, |things| format!("a number of {things}"))[..] {
            [] => Err(TuningError::UnknownKey(name.into())),
            [only] => Err(refusal(only.clone())),
            [others @ .., last] => Err(refusal(format!("{} or {last}", others.join(", ")))),
        }
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set.unwrap_or_else(InstructionSet::fastest)
    }

    fn value(&self, key: Key) -> Option<Value> {
        self.values.iter().find(|(name, _)| *name == key.name).map(|&(_, value)| value)
    }

    pub fn number<T: TryFrom<u64>>(&self, key: Key) -> Option<T> {
        let Value::Number(number) = self.value(key)? else { return None };
        number.try_into().ok()
    }

    /// It may be another engine's.
    pub fn word(&self, key: Key) -> Option<&'static str> {
        if let Value::Word(word) = self.value(key)? { Some(word) } else { None }
    }

    pub fn is_yes(&self, key: Key) -> Option<bool> {
        self.word(key).map(|word| word == "yes")
    }

    /// Only its instruction set, and these `keys`.
    pub fn only(&self, keys: &[Key]) -> Self {
        let mut only = self.clone();
        only.values.retain(|(name, _)| keys.iter().any(|key| key.name == *name));
        only
    }

    pub fn with_number(self, key: Key, number: Option<u64>) -> Self {
        self.with(key, number.map(Value::Number))
    }

    pub fn with_word(self, key: Key, word: Option<&'static str>) -> Self {
        self.with(key, word.map(Value::Word))
    }

    pub fn with_yes(self, key: Key, is_yes: bool) -> Self {
        self.with_word(key, Some(if is_yes { "yes" } else { "no" }))
    }

    fn with(mut self, key: Key, value: Option<Value>) -> Self {
        self.values.retain(|(name, _)| *name != key.name);
        self.values.extend(value.map(|value| (key.name, value)));
        self
    }

    /// Each setting that is not `followed`, as a user writes it. Whoever does not know a key that says
    /// yes or no does as `no` says, but for the symmetry.
    pub fn besides(&self, followed: &Self) -> Vec<String> {
        let is_ignored = |setting: &&(&str, Value)| {
            let is_default = setting.1 == Value::Word("no") && setting.0 != SYMMETRY.name;
            !is_default && !followed.values.contains(setting)
        };
        let set = self.instruction_set.filter(|&set| followed.instruction_set != Some(set));
        let set = set.map(|set| format!("{INSTRUCTION_SET}={set}"));
        let others = self.values.iter().filter(is_ignored);
        set.into_iter().chain(others.map(|(name, value)| format!("{name}={value}"))).collect()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
