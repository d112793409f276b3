//! What a preview or a load tells.

use serde::{Deserialize, Serialize};

use crate::compare::Changes;
use crate::dates::Instant;
use crate::graph::GraphChange;
use crate::notes::{Level, Note};
use crate::plan::Plan;
use crate::tables::TableChange;
use crate::wording::{count, grouped};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Report {
    /// The number of the load, once it is saved.
    pub load: Option<i32>,
    /// The number under which it waits for someone to confirm it, if it is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<i32>,
    pub records: usize,
    pub new_records: usize,
    pub events: usize,
    pub series: usize,
    /// The rows that it saves to tables.
    pub rows: usize,
    /// What it does to each table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableChange>,
    /// What it does to a graph.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphChange>,
    /// The rows that have a bad cell, whatever became of them.
    #[serde(default)]
    pub rejected: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load_id: Option<String>,
    /// The local dates of the earliest and latest events.
    pub first: Option<String>,
    pub last: Option<String>,
    pub changes: Changes,
    /// Of the revised events, those that differ only by rounding.
    pub only_rounding: usize,
    /// Of the absent ones, those within the file's dates.
    pub absent_inside: usize,
    /// The number cells, on the sheets read, that the layout does not use.
    pub unused_numbers: usize,
    pub left_out: Vec<Note>,
    pub warnings: Vec<Note>,
    pub problems: Vec<Note>,
}

impl Report {
    /// The report on a plan, against an empty database.
    pub fn of(plan: &Plan) -> Self {
        let timelines = || plan.lists().map(|list| &list.events.timeline);
        let first = timelines().filter_map(|own| own.instants().next()).min();
        let last = timelines()
            .filter_map(|own| own.instants().next_back())
            .max();
        Self {
            records: plan.records.len(),
            new_records: plan.records.len(),
            events: plan.event_count(),
            series: plan.records.iter().map(|record| record.series.len()).sum(),
            first: first.map(Instant::short),
            last: last.map(Instant::short),
            changes: Changes {
                new: plan.event_count(),
                ..Changes::default()
            },
            unused_numbers: plan.unused_numbers,
            left_out: plan.notes.of_level(Level::LeftOut),
            warnings: plan.notes.of_level(Level::Warning),
            problems: plan.notes.of_level(Level::Problem),
            ..Self::default()
        }
    }

    /// The warnings that a person is asked to confirm.
    pub fn checks(&self) -> impl Iterator<Item = &Note> {
        self.warnings.iter().filter(|own| own.code.is_check())
    }

    /// `2021-01-01 to 2026-09-01`
    pub fn dates(&self) -> Option<String> {
        Some(format!(
            "{} to {}",
            self.first.as_ref()?,
            self.last.as_ref()?
        ))
    }

    /// `9 records (9 new) and 621 events, from 2021-01-01 to 2026-09-01.`
    pub fn summary(&self) -> String {
        if let Some(graph) = &self.graph {
            return format!("{}.", graph.summary());
        }
        if !self.tables.is_empty() {
            let tables: Vec<_> = self.tables.iter().map(TableChange::summary).collect();
            return format!("{}.", tables.join("; "));
        }
        let (records, events) = (count(self.records, "record"), count(self.events, "event"));
        let dates = self.dates().map(|dates| format!(", from {dates}"));
        let dates = dates.unwrap_or_default();
        let made = match self.series {
            0 => format!(" and {events}"),
            series => format!(", {events} and {} series", grouped(series)),
        };
        format!(
            "{records} ({} new){made}{dates}.",
            grouped(self.new_records)
        )
    }

    /// Whether it is about records and events, and not tables or a graph.
    pub fn has_series(&self) -> bool {
        self.tables.is_empty() && self.graph.is_none()
    }

    /// What an undo does to its graph, or to each of its tables.
    pub fn reversal(&self) -> String {
        if self.graph.is_some() {
            return self.summary();
        }
        self.tables
            .iter()
            .map(TableChange::reversal)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Takes in notes, each at its level.
    pub fn note(&mut self, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            match note.code.level() {
                Level::LeftOut => self.left_out.push(note),
                Level::Warning => self.warnings.push(note),
                Level::Problem => self.problems.push(note),
            }
        }
    }

    /// The report on a file or loader that got no further than this problem.
    pub fn refusal(problem: Note) -> Self {
        Self {
            problems: vec![problem],
            ..Self::default()
        }
    }

    /// Which of three states a load has ended in and, unless it is saved, why.
    pub fn outcome<State>(&self, loaded: State, held: State, refused: State) -> (State, String) {
        let (state, notes): (_, Vec<_>) = match (self.load, self.held) {
            (Some(_), _) => (loaded, Vec::new()),
            (_, Some(_)) => (held, self.checks().collect()),
            _ => (refused, self.problems.iter().collect()),
        };
        let messages: Vec<_> = notes
            .iter()
            .take(3)
            .map(|own| own.message.as_str())
            .collect();
        (state, messages.join(" "))
    }
}
