//! Choosing between the sweep and the search.

use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::search::{Limits, Stop, search};
use super::solve::{Game, Goal, PosetFacts};
use super::{Elements, Point, Poset};
use crate::Error;
use crate::engines::{Key, Settings, Tuning};
use crate::game::Outcome;
use crate::runtime::Progress;

const SEARCH: &str = "search";
const SWEEP: &str = "sweep";
const WAY: Key = Key::words("way", &[SEARCH, SWEEP]);
pub(crate) const KEYS: &[Key] = &[WAY];

/// The share of a sweep's time that a search may take before it.
const SHARE_FOR_SEARCH: f64 = 0.03;

/// How an order is solved.
pub(crate) struct Method<'a> {
    settings: &'a Settings,
    poset: &'a Poset,
    goal: Goal,
    /// `None` if it may not be searched.
    covers: Option<Vec<Vec<Point>>>,
    /// If they could be counted.
    positions: Option<u64>,
    /// If it fits and is allowed. Otherwise all rests on the search.
    pub sweep: Option<Game>,
}

impl Goal {
    /// The search finds no P-position but those that a first move leaves.
    fn suits_search(self) -> bool {
        !self.inside && !self.list
    }

    /// What is followed of the user's `tuning`.
    pub fn followed(self, tuning: &Tuning) -> Tuning {
        let is_followed = |&way: &&str| way == SWEEP || way == SEARCH && self.suits_search();
        Tuning::default().with_word(WAY, tuning.word(WAY).filter(is_followed))
    }
}

impl<'a> Method<'a> {
    /// Refuses an order for which neither can work. This recurses once for each element, so it belongs on a
    /// thread of a pool, whose stack is known.
    pub fn choose(
        settings: &'a Settings,
        poset: &'a Poset,
        elements: &Elements,
        goal: Goal,
    ) -> Result<Self, Error> {
        let way = goal.followed(&settings.tuning).word(WAY);
        let may_search = goal.suits_search() && way != Some(SWEEP);
        let game = Game::new(settings, poset, elements, goal);
        let positions = game.as_ref().ok().map(Game::positions);
        let covers = may_search.then(|| elements.above());
        let mut method = Self { settings, poset, goal, covers, positions, sweep: None };
        match game.and_then(|game| settings.reserve(poset, game.bytes).map(|_| game)) {
            Ok(game) if way != Some(SEARCH) => method.sweep = Some(game),
            Err(refusal) if !may_search => return Err(refusal),
            _ if method.covers.iter().any(|x| !search(x).is_hopeless(method.room())) => {}
            Err(refusal) if way.is_none() => return Err(refusal),
            _ => return Err(method.too_many_parts("would need more than")),
        }
        Ok(method)
    }

    /// The bytes for a search.
    fn room(&self) -> f64 {
        let held = self.sweep.as_ref().map_or(0.0, |game| game.plan.bytes_at_rest());
        self.settings.reserve(self.poset, held).unwrap_or(0.0)
    }

    fn too_many_parts(&self, need: &str) -> Error {
        Error::PastLimit(format!(
            "{} has too many connected parts: a search {need} the {} of memory that is available; \
             allow more memory",
            self.poset,
            ByteSize(self.settings.memory).display().si()
        ))
    }

    /// Those of the whole order, or of each box inside it. Runs on the threads of the current pool.
    pub fn facts(&self, progress: &Progress) -> Result<Vec<PosetFacts>, Error> {
        let searches_first = self.sweep.is_none() || self.goal.without_p_positions;
        if searches_first && let Some(facts) = self.searched(progress)? {
            progress.advance(self.sweep.as_ref().map_or(0, Game::work))?;
            return Ok(vec![facts]);
        }
        self.sweep.as_ref().expect("a search gives up only for a sweep").facts(progress)
    }

    /// `None` if it has given up in favour of the sweep.
    pub fn searched(&self, progress: &Progress) -> Result<Option<PosetFacts>, Error> {
        let Some(covers) = &self.covers else { return Ok(None) };
        let allowed = self.sweep.as_ref().map(|game| SHARE_FOR_SEARCH * game.seconds());
        let deadline = allowed.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        let report = &|parts| match deadline {
            Some(_) => progress.check(),
            None => progress.tally(|| format!("searching {} ({parts} parts solved)", self.poset)),
        };
        match search(covers).answer(&Limits { bytes: self.room(), deadline, report }) {
            Ok(answer) => Ok(Some(PosetFacts {
                elements: covers.len() as u64,
                positions: self.positions,
                p_positions: None,
                outcome: Outcome::p_if(answer.grundy == 0),
                moves: answer.moves,
                grundy: self.goal.grundy.then_some(answer.grundy),
            })),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::Full(parts)) if self.sweep.is_none() => {
                Err(self.too_many_parts(&format!("has solved {parts} of them, and has filled")))
            }
            Err(Stop::Full(_) | Stop::Late) => Ok(None),
        }
    }
}
