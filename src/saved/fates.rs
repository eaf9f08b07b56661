//! The fates of third rows and of families, in saved tables.

use std::collections::btree_map::Entry;

use super::{Place, SavedTables, Subject};
use crate::Error;
use crate::engines::Fate;
use crate::game::{Region, Rows};

/// The one of two reports of a fate that says more, or `None` if they disagree.
fn fuller<'a>(a: &'a Fate, b: &'a Fate) -> Option<&'a Fate> {
    let says_less =
        |less: &Fate, more: &Fate| *less == Fate::Unsettled || *less == more.without_pattern();
    match a == b || says_less(b, a) {
        true => Some(a),
        false => says_less(a, b).then_some(b),
    }
}

impl SavedTables {
    /// `lower` has no empty row. Fails with what is wrong with the line at `place`.
    pub(crate) fn add_fate(
        &mut self,
        lower: Vec<u32>,
        fate: Fate,
        place: Place,
    ) -> Result<(), String> {
        let mut entry = match self.fates.entry(lower) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => {
                entry.insert((fate, place));
                return Ok(());
            }
        };
        let (known, earlier) = entry.get().clone();
        let Some(fuller) = fuller(&known, &fate) else {
            let about = match entry.key()[..] {
                [] => "r = 0".into(),
                [r] => format!("r = {r}"),
                _ => format!("the family {}", Rows::new(entry.key())),
            };
            return Err(format!("this disagrees with {}, about {about}", self.name_of(earlier)));
        };
        entry.insert(if *fuller == known { (known, earlier) } else { (fate, place) });
        Ok(())
    }

    fn fate(&self, lower: &[u32]) -> Option<&Fate> {
        self.fates.get(&Rows::new(lower)[..]).map(|(fate, _)| fate)
    }

    /// Each third row up to `last_r`, or else all that the files hold.
    pub(crate) fn fates(&self, last_r: Option<u32>) -> Result<Vec<(u32, Fate)>, Error> {
        self.require(Subject::has_fates, "third rows, from `three-row`,")?;
        // A table of families can have a third row that was not followed far enough.
        let is_lacking = |&r: &u32| self.fate(&[r]).is_none_or(|fate| *fate == Fate::Unsettled);
        match last_r.and_then(|last| (0..=last).find(is_lacking)) {
            Some(r) => Err(Error::request(format!(
                "the files do not have the third row r = {r}, and nothing is solved when tables are read"
            ))),
            None => Ok(self.fates_up_to(last_r.unwrap_or(u32::MAX)).collect()),
        }
    }

    /// The third rows that have settled, or were seen to.
    pub(crate) fn fates_up_to(&self, last_r: u32) -> impl Iterator<Item = (u32, Fate)> {
        let one_row = self
            .fates
            .iter()
            .filter(|(lower, (fate, _))| lower.len() <= 1 && *fate != Fate::Unsettled);
        let with_r = one_row.map(|(lower, (fate, _))| (Rows::new(lower).cols(), fate.clone()));
        with_r.take_while(move |&(r, _)| r <= last_r)
    }

    /// All the families that the files hold, in lexicographic order.
    pub(crate) fn each_family(
        &self,
    ) -> Result<impl Iterator<Item = (&[u32], &Fate)> + Clone, Error> {
        self.require(Subject::has_fates, "families")?;
        Ok(self.fates.iter().map(|(lower, (fate, _))| (&lower[..], fate)))
    }

    /// Those with their lower rows in `region`. Fails at the first that is lacking.
    pub(crate) fn families_in(&self, region: &Region) -> Result<Vec<(Vec<u32>, Fate)>, Error> {
        let inside = self.each_family()?.filter(|(lower, _)| region.holds(Rows::new(lower), false));
        match self.first_lacking(region) {
            Some(lower) => Err(Error::request(format!(
                "the files do not have the family {:.60}, and nothing is solved when tables are read; \
                 ask for less, or name no board",
                Rows::new(&lower).with_powers()
            ))),
            None => Ok(inside.map(|(lower, fate)| (lower.to_vec(), fate.clone())).collect()),
        }
    }

    /// Some lower rows in `region` that the files lack. They have them all if they have no cell, and with any
    /// all that have one cell more.
    pub(crate) fn first_lacking(&self, region: &Region) -> Option<Vec<u32>> {
        let with_one_more = |lower: &Vec<u32>| {
            let lower = [&lower[..], &[0]].concat();
            (0..lower.len()).filter_map(move |row| {
                let mut more = lower.clone();
                more[row] += 1;
                (row == 0 || more[row] <= more[row - 1]).then_some(more)
            })
        };
        let mut next = std::iter::once(Vec::new()).chain(self.fates.keys().flat_map(with_one_more));
        next.find(|lower| region.holds(Rows::new(lower), false) && self.fate(lower).is_none())
    }
}
