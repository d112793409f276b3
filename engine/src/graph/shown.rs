//! Graphs, their nodes and their changes, in the form that every interface shows them.

use std::io;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Class, Datatype};
use crate::address::Place;
use crate::export::{Cell, Kind, Table};
use crate::preview::PAGE_ROWS;
use crate::wording::{count, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    New,
    Changed,
    Unchanged,
    Deleted,
}

impl State {
    pub const ALL: [(Self, &str); 4] = [
        (Self::New, "new"),
        (Self::Changed, "changed"),
        (Self::Unchanged, "unchanged"),
        (Self::Deleted, "deleted"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Counts {
    pub new: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub deleted: usize,
}

impl Counts {
    /// In the order of [`State::ALL`].
    pub fn each(self) -> [usize; 4] {
        [self.new, self.changed, self.unchanged, self.deleted]
    }
}

/// What a load or an undo does to a graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct GraphChange {
    pub name: String,
    pub nodes: Counts,
    pub attributes: Counts,
    pub relations: Counts,
    /// The relations to deleted nodes, from nodes that stay.
    pub relations_lost: usize,
}

impl GraphChange {
    /// In the order of [`Class::ALL`].
    pub fn each(&self) -> [Counts; 3] {
        [self.nodes, self.attributes, self.relations]
    }

    pub(super) fn count(&mut self, class: Class, state: State) {
        let own = match class {
            Class::Node => &mut self.nodes,
            Class::Attribute => &mut self.attributes,
            Class::Relation => &mut self.relations,
        };
        *[
            &mut own.new,
            &mut own.changed,
            &mut own.unchanged,
            &mut own.deleted,
        ][state as usize] += 1;
    }

    /// `3 nodes (2 new), 4 attributes (1 changed) and 0 relations in the graph main`
    pub fn summary(&self) -> String {
        let [nodes, attributes, relations] = Class::ALL.map(|(class, noun)| {
            let counts = self.each()[class as usize].each();
            let told = State::ALL
                .iter()
                .zip(counts)
                .filter(|own| own.0.0 != State::Unchanged && own.1 > 0);
            match told
                .map(|(state, count)| format!("{} {}", grouped(count), state.1))
                .collect::<Vec<_>>()
            {
                told if told.is_empty() => count(counts.iter().sum(), noun),
                told => format!("{} ({})", count(counts.iter().sum(), noun), told.join(", ")),
            }
        });
        format!(
            "{nodes}, {attributes} and {relations} in the graph {}",
            self.name
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FactRow {
    pub state: State,
    pub class: Class,
    pub node: String,
    pub key: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The load whose file has its cell, or none for the file that is previewed.
    pub load: Option<i32>,
    pub place: Place,
}

impl FactRow {
    pub const COLUMNS: [(&str, Kind); 7] = [
        ("change", Kind::Text),
        ("fact", Kind::Text),
        ("node", Kind::Text),
        ("key", Kind::Text),
        ("old", Kind::Text),
        ("new", Kind::Text),
        ("cell", Kind::Text),
    ];

    pub fn write(&self, table: &mut dyn Table) -> io::Result<()> {
        let ([old, new], cell) = (
            [&self.old, &self.new].map(|own| own.as_deref().unwrap_or_default()),
            self.place.to_string(),
        );
        let texts = [
            self.state.name(),
            self.class.name(),
            &self.node,
            &self.key,
            old,
            new,
            &cell,
        ];
        table.row(&texts.map(|own| {
            if crate::numbers::is_plain(own) && own.starts_with('-') {
                Cell::Exact(own)
            } else {
                Cell::Text(own)
            }
        }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactFilter {
    pub class: Option<Class>,
    pub state: Option<State>,
    pub search: String,
    pub page: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactsPage {
    /// Of all that the search finds.
    pub counts: GraphChange,
    pub total: usize,
    pub rows: Vec<FactRow>,
}

/// Takes every change, and keeps a page of them.
pub struct FactListing {
    filter: FactFilter,
    pub page: FactsPage,
}

impl FactListing {
    pub fn new(filter: FactFilter) -> Self {
        let search = filter.search.trim().to_lowercase();
        Self {
            filter: FactFilter { search, ..filter },
            page: FactsPage::default(),
        }
    }

    pub fn take(&mut self, row: FactRow) {
        let FactFilter {
            class,
            state,
            search,
            page,
        } = &self.filter;
        let texts = || {
            [&row.node, &row.key]
                .into_iter()
                .chain(&row.old)
                .chain(&row.new)
        };
        if !search.is_empty() && !texts().any(|own| own.to_lowercase().contains(search)) {
            return;
        }
        self.page.counts.count(row.class, row.state);
        if class.is_none_or(|own| own == row.class) && state.is_none_or(|own| own == row.state) {
            self.page
                .rows
                .extend((self.page.total / PAGE_ROWS == *page).then_some(row));
            self.page.total += 1;
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct GraphSummary {
    pub name: String,
    pub nodes: i64,
    /// The codes of the loaders that have loaded into it.
    pub loaders: Vec<String>,
    pub last_load: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct NodeSummary {
    pub id: String,
    /// The value of an attribute such as `name` or `rdfs:label`.
    pub label: Option<String>,
    pub attributes: i64,
    /// From it, and to it.
    pub relations: i64,
}

/// A fact as it is or was stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Fact {
    pub class: Class,
    pub node: String,
    pub key: String,
    /// An attribute's value, or a relation's target.
    pub value: String,
    pub datatype: Datatype,
    /// The load that wrote it, and any that has replaced it.
    pub load: i32,
    pub replaced_by: Option<i32>,
    /// The load whose file has it, and the cell there.
    pub origin: i32,
    #[cfg_attr(feature = "schemas", schema(value_type = i64))]
    pub place: Place,
}

/// A relation, with the label of the node at its other end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Link {
    pub fact: Fact,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct NodeDetail {
    pub id: String,
    pub label: Option<String>,
    /// Whether it has only a past.
    pub is_deleted: bool,
    pub attributes: Vec<Fact>,
    /// One page of each way, and how many there are in all.
    pub outgoing: Vec<Link>,
    pub incoming: Vec<Link>,
    pub all_outgoing: i64,
    pub all_incoming: i64,
    /// One page of the facts that it has or had, the last changed first.
    pub history: Vec<Fact>,
    pub all_history: i64,
}

impl NodeDetail {
    pub const PAGE: usize = 100;
}
