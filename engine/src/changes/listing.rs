//! Changes as rows: one page of them, or all for a file.

use serde::{Deserialize, Serialize};

use super::{Change, Kind, What, differing, number, percent, value};
use crate::address::Place;
use crate::dates::Instant;
use crate::export::{self, Cell};
use crate::history::Chosen;
use crate::preview::PAGE_ROWS;
use crate::value::Value;

pub const COLUMNS: [(&str, export::Kind); 13] = [
    ("change", export::Kind::Text),
    ("record", export::Kind::Text),
    ("list", export::Kind::Text),
    ("event", export::Kind::Text),
    ("time", export::Kind::Time),
    ("field", export::Kind::Text),
    ("old", export::Kind::Number),
    ("new", export::Kind::Number),
    ("difference", export::Kind::Number),
    ("percent", export::Kind::Number),
    ("old_text", export::Kind::Text),
    ("new_text", export::Kind::Text),
    ("cell", export::Kind::Text),
];

/// An event stands for itself by the first field that differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangeRow {
    pub record: String,
    pub list: String,
    pub event: String,
    pub time: Option<Instant>,
    pub field: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// The cell of the new value, or else of the old one.
    pub place: Place,
    /// The load whose file has that cell, unless it is the one being previewed.
    pub load: Option<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// `None` lists the first kind that there is, and writes all but the unchanged to a file.
    pub kind: Option<Kind>,
    /// Each word must be in the record's id, the list, the date or the field.
    pub search: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangesPage {
    /// The kinds that the search finds, with how many of each.
    pub counts: Vec<(Kind, usize)>,
    pub kind: Option<Kind>,
    pub rows: Vec<ChangeRow>,
}

impl Change<'_> {
    pub fn row(&self) -> ChangeRow {
        let row = ChangeRow {
            record: self.record.to_owned(),
            ..ChangeRow::default()
        };
        match self.what {
            What::Record(place) => ChangeRow { place, ..row },
            What::Property { name, old, new } => ChangeRow {
                field: name.to_owned(),
                old: old.cloned(),
                new: new.cloned(),
                ..row
            },
            What::Event { list, old, new } => {
                new.or(old).map_or_else(ChangeRow::default, |(events, at)| {
                    let field = differing(old, new)
                        .chain(differing(None, new))
                        .next()
                        .unwrap_or_default();
                    let place = events
                        .field(field)
                        .map(|own| own.place(at))
                        .filter(|own| *own != Place::NONE);
                    ChangeRow {
                        list: list.to_owned(),
                        event: events.id(at).into_owned(),
                        time: Some(events.timeline.instant(at)),
                        field: field.to_owned(),
                        old: value(old, field).map(|own| own.to_value()),
                        new: value(new, field).map(|own| own.to_value()),
                        place: place.unwrap_or_else(|| events.place(at)),
                        load: events.loads.get(at).copied(),
                        ..row
                    }
                })
            }
        }
    }

    /// What revisions are sorted by. One that has no percentage, as from 0, counts as 100.
    fn size(&self) -> f64 {
        let What::Event {
            old: Some(old),
            new: Some(new),
            ..
        } = self.what
        else {
            return 0.0;
        };
        let field = differing(Some(old), Some(new)).next();
        let numbers = field.and_then(|name| number(old, name).zip(number(new, name)));
        numbers.map_or(0.0, |(old, new)| percent(old, new).map_or(100.0, f64::abs))
    }
}

impl ChangeRow {
    /// The difference, and that as a percentage.
    pub fn difference(&self) -> Option<(f64, Option<f64>)> {
        match (&self.old, &self.new) {
            (Some(Value::Number(old)), Some(Value::Number(new))) => {
                Some((new - old, percent(*old, *new)))
            }
            _ => None,
        }
    }

    pub fn write(&self, kind: Kind, table: &mut dyn export::Table) -> std::io::Result<()> {
        fn text(text: &str) -> Cell<'_> {
            if text.is_empty() {
                Cell::Empty
            } else {
                Cell::Text(text)
            }
        }
        let [old, new] = [&self.old, &self.new].map(|own| match own {
            Some(Value::Number(number)) => (Some(*number), String::new()),
            other => (
                None,
                other
                    .as_ref()
                    .map(|own| own.text().into_owned())
                    .unwrap_or_default(),
            ),
        });
        let (difference, percent) = self.difference().unzip();
        let numbers = [old.0, new.0, difference, percent.flatten()]
            .map(|own| own.map_or(Cell::Empty, Cell::Number));
        let (time, cell) = (
            self.time.map_or(Cell::Empty, Cell::Time),
            self.place.to_string(),
        );
        let names = [
            text(kind.name()),
            text(&self.record),
            text(&self.list),
            text(&self.event),
            time,
            text(&self.field),
        ];
        table.row(
            &[
                &names[..],
                &numbers,
                &[text(&old.1), text(&new.1), text(&cell)],
            ]
            .concat(),
        )
    }
}

impl From<ChangeRow> for Chosen {
    fn from(
        ChangeRow {
            record,
            list,
            event,
            ..
        }: ChangeRow,
    ) -> Self {
        Self {
            record,
            list,
            event,
        }
    }
}

impl Filter {
    /// Whether a change belongs in a file of this filter's changes.
    pub fn takes(&self, change: &Change<'_>) -> bool {
        self.kind
            .map_or(change.kind != Kind::Unchanged, |own| own == change.kind)
            && self.finds(change)
    }

    fn finds(&self, change: &Change<'_>) -> bool {
        if self.search.trim().is_empty() {
            return true;
        }
        let ChangeRow {
            record,
            list,
            time,
            field,
            ..
        } = change.row();
        let time = time.map(Instant::short).unwrap_or_default();
        let text = format!("{record} {list} {time} {field}").to_lowercase();
        self.search
            .split_whitespace()
            .all(|word| text.contains(&word.to_lowercase()))
    }
}

/// Counts every change, and keeps only the rows that can be on its page.
pub struct Listing {
    filter: Filter,
    page: usize,
    groups: [Group; Kind::ALL.len()],
}

#[derive(Default)]
struct Group {
    count: usize,
    rows: Vec<(f64, ChangeRow)>,
    /// Once there are enough rows, the size that another must pass.
    bar: Option<f64>,
}

impl Group {
    fn keep_largest(&mut self, count: usize) {
        self.rows.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.rows.truncate(count);
    }
}

impl Listing {
    pub fn new(filter: Filter, page: usize) -> Self {
        Self {
            filter,
            page,
            groups: Default::default(),
        }
    }

    fn needed(&self) -> usize {
        self.page.saturating_add(1).saturating_mul(PAGE_ROWS)
    }

    pub fn take(&mut self, change: Change<'_>) {
        if !self.filter.finds(&change) {
            return;
        }
        let (needed, group) = (self.needed(), &mut self.groups[change.kind as usize]);
        group.count += 1;
        if self.filter.kind.is_some_and(|own| own != change.kind) {
            return;
        }
        let size = if change.kind == Kind::Unchanged {
            0.0
        } else {
            change.size()
        };
        if group.bar.is_none_or(|bar| size > bar) {
            group.rows.push((size, change.row()));
        }
        if group.rows.len() / 2 >= needed {
            group.keep_largest(needed);
            group.bar = group.rows.last().map(|own| own.0);
        }
    }

    pub fn finish(mut self) -> ChangesPage {
        let counts = Kind::ALL
            .iter()
            .zip(&self.groups)
            .map(|(kind, group)| (kind.0, group.count));
        let counts: Vec<_> = counts.filter(|own| own.1 > 0).collect();
        let (kind, needed) = (
            self.filter.kind.or(counts.first().map(|own| own.0)),
            self.needed(),
        );
        let mut group = kind
            .map(|own| std::mem::take(&mut self.groups[own as usize]))
            .unwrap_or_default();
        group.keep_largest(needed);
        let rows = group
            .rows
            .into_iter()
            .skip(needed - PAGE_ROWS)
            .map(|own| own.1)
            .collect();
        ChangesPage { counts, kind, rows }
    }
}
