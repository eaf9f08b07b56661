//! Grouping the lines of a table, with a count and summaries for each group.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Line, Steps};
use crate::Error;
use crate::expr::{Span, Summary, Total, Value};
use crate::game::Board;
use crate::tables::beyond::{Beyond, Sequence, Zone};
use crate::tables::column_list::{Item, check_distinct, items};
use crate::tables::{Cell, Filter, Schema};

/// A group's share of its tree, besides its cells and totals.
const BYTES_PER_GROUP: usize = 150;

#[derive(Debug)]
pub(super) struct Groups {
    /// That of the lines.
    schema: Schema,
    /// The columns in which a group's lines agree.
    by: Vec<usize>,
    summaries: Vec<(String, Summary<Option<usize>>)>,
    groups: BTreeMap<Key, Group>,
    /// The bytes that further groups may take.
    room: u64,
}

#[derive(Debug)]
struct Key(Vec<Cell>);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut each = self.0.iter().zip(&other.0).map(|(a, b)| a.order(b, false));
        each.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

#[derive(Debug)]
struct Group {
    lines: u64,
    totals: Vec<Total>,
}

impl Groups {
    pub fn new(schema: Schema, by: Vec<usize>, steps: &Steps, room: u64) -> Result<Self, Error> {
        let mut summaries = Vec::new();
        for item in items(&steps.summary).iter().unique().map(|item| Item::of(item)) {
            let summary = Summary::parse(item.text, &schema)?;
            summaries.push((item.new_heading()?, summary));
        }
        let mut groups = BTreeMap::new();
        if by.is_empty() {
            let totals = vec![Total::default(); summaries.len()];
            groups.insert(Key(Vec::new()), Group { lines: 0, totals });
        }
        Ok(Self { schema, by, summaries, groups, room })
    }

    fn headings(&self) -> impl Iterator<Item = &String> {
        self.by.iter().map(|&at| &self.schema.columns[at])
    }

    /// That of the groups, if `among` chooses the lines.
    pub fn schema(&self, among: Option<Filter>) -> Result<Schema, Error> {
        let summaries = self.summaries.iter().map(|(heading, _)| heading.clone());
        let columns = self.headings().cloned().chain(["lines".into()]).chain(summaries.clone());
        let computed = self.headings().filter(|heading| self.schema.computed.contains(heading));
        let other_lines = |beyond| {
            let schema = self.schema.clone();
            Arc::new(OtherLines { schema, beyond, among, by: self.by.clone() }) as _
        };
        let schema = Schema {
            words: self.schema.words,
            computed: computed.cloned().chain(summaries).collect(),
            beyond: self.schema.beyond.clone().map(other_lines),
            ..Schema::new(columns, self.by.len())
        };
        check_distinct(&schema.columns).map(|()| schema)
    }

    pub fn add(&mut self, line: Line) -> Result<(), Error> {
        let Self { schema, by, summaries, groups, room } = self;
        let values = schema.values(line.all, |_| false);
        let key = |&at: &usize| match &line.all[at] {
            Cell::Empty if values.get(Some(at)) == Value::Unknown => Cell::Unknown,
            cell => cell.clone(),
        };
        let key = Key(by.iter().map(key).collect());
        let bytes = BYTES_PER_GROUP
            + key.0.iter().map(Cell::bytes).sum::<usize>()
            + Total::MOST_BYTES * summaries.len();
        let group = groups.entry(key);
        let group = group
            .or_insert_with(|| Group { lines: 0, totals: vec![Total::default(); summaries.len()] });
        if group.lines == 0 {
            *room = room.checked_sub(bytes as u64).ok_or_else(Error::too_many_groups)?;
        }
        group.lines += 1;
        for ((_, summary), total) in summaries.iter().zip(&mut group.totals) {
            summary.add(total, schema.value_of(&summary.formula, line.all)?, 1);
        }
        Ok(())
    }

    /// A warning, if some lines may belong to another group than theirs.
    pub fn doubt(&self) -> Option<String> {
        self.headings().enumerate().find_map(|(at, heading)| {
            let unknown = self.groups.iter().filter(|(key, _)| key.0[at] == Cell::Unknown);
            let lines: u64 = unknown.map(|(_, group)| group.lines).sum();
            (lines > 0).then(|| {
                format!(
                    "`{heading}` is not known for {lines} of the lines; they are grouped apart, \
                     under an empty entry that comes last, and may belong to other groups"
                )
            })
        })
    }

    /// A line for each group, in order.
    pub fn lines(self) -> impl Iterator<Item = Result<Vec<Cell>, Error>> {
        let headings = self.headings().cloned().collect_vec();
        self.groups.into_iter().map(move |(Key(mut cells), Group { lines, totals })| {
            cells.push(lines.into());
            for ((_, summary), total) in self.summaries.iter().zip(totals) {
                let value = summary.value(&total, || group_name(&headings, &cells))?;
                cells.push(Cell::showing(value));
            }
            Ok(cells)
        })
    }
}

/// For a message.
pub(in crate::tables) fn group_name(headings: &[String], cells: &[Cell]) -> String {
    let mut values = headings.iter().zip(cells).map(|(name, cell)| format!("{name} = {cell}"));
    if headings.is_empty() { "the whole table".into() } else { values.join(", ") }
}

/// The lines that the table lacks, each of which would change its group. The zones are the table's own.
#[derive(Debug)]
struct OtherLines {
    schema: Schema,
    beyond: Arc<dyn Beyond>,
    among: Option<Filter>,
    by: Vec<usize>,
}

impl Beyond for OtherLines {
    fn zones(&self, _: &Sequence) -> Vec<Zone> {
        self.beyond.zones(&Sequence {
            term: "",
            uses: &|_| true,
            is_sorted: true,
            has_index: false,
        })
    }

    fn order(&self) -> Range<usize> {
        0..self.by.len()
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        let at = self.by.iter().find(|&&at| self.schema.columns[at] == column);
        at.map_or(Value::Unknown, |&at| self.schema.value_beyond(zone, at))
    }

    fn narrow(&self, zone: &mut [Span]) -> bool {
        self.beyond.narrow(zone)
            && self.schema.may_have(self.among.as_ref(), |at| self.schema.value_beyond(zone, at))
    }

    fn halved(&self) -> Range<usize> {
        0..0
    }

    fn changes_lines(&self) -> bool {
        true
    }

    fn frame(&self) -> Option<Board> {
        let by = self.by.iter().map(|&at| &self.schema.columns[at]);
        self.beyond.frame().filter(|_| by.eq(["rows", "cols"]))
    }
}
