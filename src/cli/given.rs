//! The files and the expressions that were given, whichever command they belong to.

use std::path::PathBuf;

use clap::ArgMatches;

use crate::requests::PosetArgument;

/// The flags that take an expression, each after the name that clap knows it by.
const EXPRESSIONS: [(&str, &str); 4] = [
    ("filter", "--where"),
    ("among", "--among"),
    ("invariant", "--invariant"),
    ("claim", "--claim"),
];

#[derive(Debug, Default)]
pub(super) struct Given {
    pub inputs: Vec<PathBuf>,
    /// Each with its flag.
    expressions: Vec<(&'static str, String)>,
    counts_by: bool,
}

impl Given {
    pub fn of(mut matches: &ArgMatches) -> Self {
        while let Some((_, inner)) = matches.subcommand() {
            matches = inner;
        }
        let paths = |name| matches.try_get_many::<PathBuf>(name).ok().flatten();
        let posets = matches.try_get_many::<PosetArgument>("posets").ok().flatten();
        let of_posets = posets.into_iter().flatten().filter_map(PosetArgument::file);
        let files = ["from", "file"].into_iter().filter_map(paths).flatten().map(PathBuf::as_path);
        let expression = |(name, flag)| {
            let text = matches.try_get_one::<String>(name).ok().flatten()?;
            Some((flag, text.clone()))
        };
        Self {
            inputs: files.chain(of_posets).map(PathBuf::from).collect(),
            expressions: EXPRESSIONS.into_iter().filter_map(expression).collect(),
            counts_by: matches.contains_id("by"),
        }
    }

    /// `cause` says that one of the expressions cannot be worked out in some case.
    pub fn with_advice(&self, cause: &str) -> String {
        let is_at_fault = |(_, text): &&(_, String)| cause.starts_with(&format!("`{text}`"));
        match self.expressions.iter().find(is_at_fault) {
            None if self.counts_by => format!("{cause}; --among can leave such cases out"),
            Some(("--claim", _)) | None => format!("{cause}; leave such cases out with --where"),
            Some((flag, text)) => format!(
                "{cause}; rule such cases out in {flag} itself, with a condition that is false for \
                 them, as in {flag} \"CONDITION and ({text})\""
            ),
        }
    }
}
