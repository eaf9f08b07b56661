//! Choices that a user takes from the planner. None changes a result.

use std::fmt;

use crate::game::Board;
use crate::runtime::InstructionSet;

/// How head bites are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marking {
    Lists,
    Shadows,
}

impl fmt::Display for Marking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lists => "lists",
            Self::Shadows => "shadows",
        })
    }
}

/// Choices that are taken from the planner. None changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Forced {
    pub marking: Option<Marking>,
    /// The rows in every head.
    pub depth: Option<u32>,
    /// The most positions in a block.
    pub block: Option<u64>,
    /// The columns in every head.
    pub columns: Option<u32>,
}

/// Which side of a board becomes the rows of the sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    Wide,
    Tall,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub instruction_set: Option<InstructionSet>,
    pub forced: Forced,
    /// Whether tiles are asked for, and the rows in their tops.
    pub tiles: bool,
    pub top: Option<usize>,
    /// The side of a tile of the three-row table.
    pub tile: Option<u32>,
    pub orientation: Option<Orientation>,
    /// Whether a square may be swept with one row fewer.
    pub symmetry: Option<bool>,
    /// Sweep on one thread, and report how far the plan could speed up.
    pub critical_path: bool,
    /// Report the terms of the plan's estimated time, for `scripts/fit_costs.py`.
    pub cost_terms: bool,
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

impl Tuning {
    pub(super) fn with(self, setting: &str) -> Result<Self, TuningError> {
        let setting = setting.to_lowercase().replace('_', "-");
        let (key, value) =
            setting.split_once('=').ok_or(TuningError::Malformed(setting.clone()))?;
        let key = key.trim();
        let value = value.trim();
        let mut tuning = self;
        let takes = |what: &str| TuningError::Value(key.into(), what.into(), value.into());
        let is_first_of = |first: &str, second: &str| match value {
            _ if value == first || value == second => Ok(value == first),
            _ => Err(takes(&format!("{first} or {second}"))),
        };
        let rows = || value.parse::<u32>().map_err(|_| takes("a number of rows"));
        match key {
            "instruction-set" => {
                let available: Vec<_> = InstructionSet::available().collect();
                let named = available.iter().find(|set| set.to_string() == value.replace('-', ""));
                let names = format!("{} on this processor", itertools::join(&available, " or "));
                tuning.instruction_set = Some(*named.ok_or_else(|| takes(&names))?);
            }
            "way" => {
                (tuning.forced.marking, tuning.tiles) = match value {
                    "lists" => (Some(Marking::Lists), false),
                    "shadows" => (Some(Marking::Shadows), false),
                    "tiles" => (None, true),
                    _ => return Err(takes("lists, shadows or tiles")),
                }
            }
            "top" => tuning.top = Some(rows()? as usize),
            "depth" => tuning.forced.depth = Some(rows()?),
            "block" => {
                tuning.forced.block =
                    Some(value.parse().map_err(|_| takes("a number of positions"))?)
            }
            "columns" => {
                tuning.forced.columns =
                    Some(value.parse().map_err(|_| takes("a number of columns"))?)
            }
            "tile" => tuning.tile = Some(rows()?),
            "orientation" if is_first_of("wide", "tall")? => {
                tuning.orientation = Some(Orientation::Wide)
            }
            "orientation" => tuning.orientation = Some(Orientation::Tall),
            "symmetry" => tuning.symmetry = Some(is_first_of("yes", "no")?),
            "critical-path" => tuning.critical_path = is_first_of("yes", "no")?,
            "cost-terms" => tuning.cost_terms = is_first_of("yes", "no")?,
            _ => return Err(TuningError::UnknownKey(key.into())),
        }
        Ok(tuning)
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set.unwrap_or_else(InstructionSet::fastest)
    }

    /// Whether something is forced that only the sieve has.
    pub fn forces_sieve(&self) -> bool {
        self.forced != Forced::default() || self.orientation.is_some() || self.critical_path
    }

    pub fn forces_tiles(&self) -> bool {
        self.tiles || self.top.is_some() && self.forced.marking.is_none()
    }

    /// `board`, turned as it is to be swept.
    pub fn orient(&self, board: Board) -> Board {
        match self.orientation {
            Some(Orientation::Tall) => board.wide().transposed(),
            Some(Orientation::Wide) | None => board.wide(),
        }
    }

    /// Each setting, as a user writes it.
    pub fn settings(&self) -> Vec<String> {
        let Self {
            instruction_set,
            forced,
            tiles,
            top,
            tile,
            orientation,
            symmetry,
            critical_path,
            cost_terms,
        } = *self;
        let settings = [
            instruction_set.map(|set| format!("instruction-set={set}")),
            forced.marking.map(|marking| format!("way={marking}")),
            tiles.then(|| "way=tiles".into()),
            top.map(|rows| format!("top={rows}")),
            forced.depth.map(|depth| format!("depth={depth}")),
            forced.block.map(|block| format!("block={block}")),
            forced.columns.map(|columns| format!("columns={columns}")),
            tile.map(|tile| format!("tile={tile}")),
            orientation.map(|x| format!("orientation={x:?}").to_lowercase()),
            symmetry.map(|x| format!("symmetry={}", if x { "yes" } else { "no" })),
            critical_path.then(|| "critical-path=yes".into()),
            cost_terms.then(|| "cost-terms=yes".into()),
        ];
        settings.into_iter().flatten().collect()
    }
}
