//! A page of a plan's records, or of one record's events.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::address::Place;
use crate::events::Events;
use crate::plan::{Plan, Record};
use crate::value::{Properties, Value};

pub const PAGE_ROWS: usize = 50;
const SPARKLINE_POINTS: usize = 48;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordsPage {
    pub total: usize,
    pub rows: Vec<RecordRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordRow {
    /// Its position in the plan.
    pub index: usize,
    pub id: String,
    pub name: Option<String>,
    pub properties: Properties,
    pub events: usize,
    pub sparkline: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventsPage {
    pub record: RecordRow,
    pub table: EventTable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventTable {
    pub fields: Vec<String>,
    pub rows: Vec<EventRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventRow {
    pub list: String,
    pub id: String,
    pub time: String,
    /// One for each of the page's fields.
    pub values: Vec<Option<Value>>,
    pub place: Place,
    /// The load that wrote it, once it is stored.
    pub load: Option<i32>,
}

impl RecordRow {
    fn of((index, record): (usize, &Record)) -> Self {
        Self {
            index,
            id: record.id.clone(),
            name: record.name.clone(),
            properties: record.properties.clone(),
            events: record.event_count(),
            sparkline: record
                .lists
                .first()
                .map(|own| sparkline(std::slice::from_ref(&own.events)))
                .unwrap_or_default(),
        }
    }
}

impl RecordsPage {
    pub(super) fn of(plan: &Plan, search: &str, page: usize) -> Self {
        let search = search.trim().to_lowercase();
        let has = |text: &str| text.to_lowercase().contains(&search);
        let is_found = |(_, record): &(usize, &Record)| {
            search.is_empty()
                || has(&record.id)
                || record.name.as_deref().is_some_and(has)
                || record.properties.values().any(|value| has(&value.text()))
        };
        let found: Vec<_> = plan.records.iter().enumerate().filter(is_found).collect();
        let rows = found
            .chunks(PAGE_ROWS)
            .nth(page)
            .or(found.chunks(PAGE_ROWS).next_back());
        Self {
            total: found.len(),
            rows: rows
                .unwrap_or_default()
                .iter()
                .copied()
                .map(RecordRow::of)
                .collect(),
        }
    }
}

impl EventsPage {
    pub(super) fn of(plan: &Plan, id: &str, page: usize) -> Option<Self> {
        let (index, record) = plan.records.iter().enumerate().find(|own| own.1.id == id)?;
        let events = record.lists.iter().flat_map(|list| {
            (0..list.events.len()).map(move |at| (list.name.as_str(), &list.events, at))
        });
        Some(Self {
            record: RecordRow::of((index, record)),
            table: EventTable::of(events, page),
        })
    }
}

impl EventTable {
    /// One page of some events, each given by its list, its block and its position there.
    pub fn of<'a>(events: impl Iterator<Item = (&'a str, &'a Events, usize)>, page: usize) -> Self {
        let events: Vec<_> = events
            .skip(page.saturating_mul(PAGE_ROWS))
            .take(PAGE_ROWS)
            .collect();
        let fields = events.iter().flat_map(|own| &own.1.fields);
        let fields: IndexSet<_> = fields.map(|field| field.name.clone()).collect();
        let value = |events: &Events, name: &str, at| Some(events.field(name)?.get(at)?.to_value());
        let row = |(list, events, at): (&str, &Events, usize)| EventRow {
            list: list.to_owned(),
            id: events.id(at).into_owned(),
            time: events.timeline.instant(at).short(),
            values: fields.iter().map(|name| value(events, name, at)).collect(),
            place: events.place(at),
            load: events.loads.get(at).copied(),
        };
        Self {
            rows: events.into_iter().map(row).collect(),
            fields: fields.into_iter().collect(),
        }
    }
}

/// Evenly spread values of the first field of numbers.
pub fn sparkline(blocks: &[Events]) -> Vec<f64> {
    let first = |block: &Events| {
        let numbers = block
            .fields
            .iter()
            .map(|own| &own.values.numbers)
            .find(|own| !own.is_empty());
        numbers.cloned().unwrap_or_default()
    };
    let numbers: Vec<_> = blocks
        .iter()
        .flat_map(first)
        .filter(|own| !own.is_nan())
        .collect();
    let step = numbers.len().div_ceil(SPARKLINE_POINTS).max(1);
    numbers.into_iter().step_by(step).collect()
}
