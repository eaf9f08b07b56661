//! Why a file of pairs is not read, and what would help.

use super::SpellOption;
use super::foreign::Foreign;
use crate::Error;
use crate::poset::PosetError;
use crate::report::records::Failure;

#[derive(Debug)]
pub enum Refusal {
    /// The line with this number makes no sense, or can be read in two ways.
    Line(Failure),
    /// The first line, which has this number, could be a pair or a name as well.
    MayBeHeader(usize),
    MayBeCount(usize),
    /// The first line that is no comment looks like a pair, though the user says that there is a header.
    HeaderMayBeComment(usize),
    NoPair,
    Foreign(Foreign),
    /// The user's choice of columns cannot be followed.
    Fields(&'static str),
    Order(PosetError),
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self::Line(failure)
    }
}

impl Refusal {
    /// As the fault of the file with this `name`.
    pub fn into_error(self, name: &str, spell: SpellOption) -> Error {
        let either = |line: usize, what: &str| {
            format!(
                "{name}, line {line}: this line may be {what}, or a part of the order; give {} to \
                 pass over it, or {} to keep it",
                spell("header", "yes"),
                spell("header", "no")
            )
        };
        let message = match self {
            Self::Order(error) => return error.of(name),
            Self::Line((line, cause @ crate::report::Fault::Columns(_))) => format!(
                "{name}, line {line}: {cause}; if the others are weights or labels, name the two \
                 columns with the pairs, as in {}; if this is an adjacency list, {}; if a name has a \
                 separator in it, put quotation marks around it",
                spell("fields", "1,2"),
                Foreign::ADJACENCY_LIST.advice()
            ),
            Self::Line((line, cause)) => format!("{name}, line {line}: {cause}"),
            Self::MayBeHeader(line) => either(line, "a header or a title"),
            Self::MayBeCount(line) => either(line, "a count of what follows"),
            Self::HeaderMayBeComment(line) => format!(
                "{name}, line {line}: the header may be this line, or the comment above it; delete \
                 the comment if it is this line, and otherwise leave out {}",
                spell("header", "yes")
            ),
            Self::NoPair => format!(
                "{name} has no pair, so it may be in another format; write a pair on each line, such \
                 as a,b; if there really is none, begin the file with the header source,target"
            ),
            Self::Foreign(format) => {
                format!("{name} is {}, and not a list of pairs; {}", format.name, format.advice())
            }
            Self::Fields(cause) => format!("{name}: {cause}"),
        };
        Error::request(message)
    }
}
