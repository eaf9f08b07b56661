//! What each column is. A name means the same in every table.

use crate::game::Outcome;

/// What a column holds, for a program that gives each column a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Whole numbers. Only an estimate can be too large to be exact.
    Whole,
    /// Numbers that need not be whole.
    Real,
    /// The values of an expression, which may or may not all be whole.
    Computed,
    /// `P` or `N`.
    Outcome,
    /// Words.
    Text,
    /// Positions, moves or numbers, several to a cell.
    List,
}

impl Content {
    /// What the column with this name holds.
    pub fn of(column: &str) -> Self {
        Description::of(column).content
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Description {
    pub content: Content,
    /// The words that it can hold, if they are few. An expression has those without quotation marks.
    pub words: &'static [&'static str],
    /// Its heading in a paper, if that is not just its name.
    pub heading: Option<&'static str>,
}

impl Description {
    pub fn of(column: &str) -> Self {
        let plain = |content| Self { content, words: &[], heading: None };
        let headed = |content, heading| Self { heading: Some(heading), ..plain(content) };
        let among = |content, words| Self { words, ..plain(content) };
        match column {
            "r" => headed(Content::Whole, "r"),
            "s" => headed(Content::Whole, "s"),
            "s_minus_r" => headed(Content::Whole, "s − r"),
            "p_positions" => headed(Content::Whole, "P-positions"),
            "self_conjugate" => headed(Content::Whole, "Self-conjugate"),
            "bite_rows" => headed(Content::Whole, "Rows eaten"),
            "bite_cols" => headed(Content::Whole, "Columns eaten"),
            "grundy" => headed(Content::Whole, "Grundy value"),
            "durfee" => headed(Content::Whole, "Durfee square"),
            "checked" => headed(Content::Whole, "Cases"),
            "counterexamples" => headed(Content::Whole, "Failures"),
            "min_breaks" => headed(Content::Whole, "Fewest breaks"),
            "max_breaks" => headed(Content::Whole, "Most breaks"),
            "seconds" => plain(Content::Real),
            "observed_min" => headed(Content::Real, "Least observed"),
            "observed_max" => headed(Content::Real, "Greatest observed"),
            "outcome" | "predicted" => among(Content::Outcome, Outcome::LETTERS),
            "kind" => among(Content::Text, &["finite", "periodic", "unsettled"]),
            "evidence" => among(Content::Text, &["proved", "observed"]),
            "published" => among(Content::Text, &["yes", "no"]),
            "check" => among(Content::Text, &["integrity", "correctness", "digest"]),
            "first_counterexample" => headed(Content::Text, "First failure"),
            "name" | "poset" | "statement" | "boards" | "verdict" | "detail" | "move" => {
                plain(Content::Text)
            }
            "lower" => headed(Content::List, "Lower rows"),
            "position" | "leaves" | "moves" | "pattern" | "counterexample" => plain(Content::List),
            grid if grid.trim_start_matches("cols_").parse::<u32>().is_ok() => plain(Content::List),
            _ => plain(Content::Whole),
        }
    }
}
