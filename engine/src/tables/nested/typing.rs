//! The columns that the rows of a file come to, each of the narrowest type that loses nothing.

use chrono::Timelike;

use super::Marked;
use super::flattening::{Row, Slot, Value};
use super::paths::Paths;
use super::shape::Shape;
use crate::definition::Input;
use crate::names::{compact, name_of, quoted};
use crate::notes::NoteCode;
use crate::numbers::{Decimal, exact, is_plain};
use crate::sheet::Cell;
use crate::tables::cells::{Reader, Unfit};
use crate::tables::columns::{fitted, free};
use crate::tables::flat::is_code;
use crate::tables::plan::file_name_column;
use crate::tables::{Datum, Job, Kind, Stop, StoredColumn, dates};

/// A string of JSON is never a number. Only dates that are written as ISO's count.
fn kind_of(value: &Value) -> Option<Kind> {
    let text = &*value.text;
    let number = || {
        if text.parse::<i64>().is_ok() {
            Kind::Integer
        } else {
            Kind::Decimal
        }
    };
    Some(match value.marked {
        Marked::Null => return None,
        Marked::String if text.is_empty() => return None,
        Marked::Number if exact(text, Decimal::Point).is_some() => number(),
        Marked::Boolean => Kind::Boolean,
        Marked::Nothing if is_plain(text) && !is_code(text) => number(),
        Marked::Nothing if ["true", "false"].contains(&text) => Kind::Boolean,
        _ => match dates::iso(text).filter(|own| own.local.nanosecond().is_multiple_of(1000)) {
            Some(stamp) if stamp.offset.is_some() => Kind::Instant,
            Some(stamp) if stamp.has_clock => Kind::Timestamp,
            Some(_) => Kind::Date,
            None => Kind::Text,
        },
    })
}

fn widen(known: &mut Option<Kind>, value: &Value) {
    if *known != Some(Kind::Text)
        && let Some(kind) = kind_of(value)
    {
        *known = Some(known.map_or(kind, |own| own.with(kind)));
    }
}

/// Where in a row a column's value is.
enum Origin {
    Slot(usize),
    Cascade(usize),
    Key,
    Parent,
    Above,
    Fixed(String),
    /// The table has the column, and the file nothing for it.
    Nowhere,
}

pub(super) struct Column {
    pub stored: StoredColumn,
    origin: Origin,
    is_key: bool,
    reader: Reader,
}

impl Column {
    pub fn read<'a>(&'a mut self, row: &'a Row, first_key: i64) -> Result<Datum<'a>, Stop> {
        let key = |number: Option<i64>| {
            Ok(number.map_or(Datum::Empty, |own| Datum::Integer(first_key + own)))
        };
        let value = match &self.origin {
            Origin::Key => return key(Some(row.number)),
            Origin::Parent => return key(row.parent),
            Origin::Above => return key(row.above),
            Origin::Fixed(text) => return Ok(Datum::Text(text.into())),
            Origin::Cascade(at) => row.cascaded[*at].as_ref(),
            Origin::Slot(at) => match row.slots.get(*at) {
                Some(Slot::Filled(value)) if value.marked != Marked::Null => Some(value),
                _ => None,
            },
            Origin::Nowhere => None,
        };
        let read = match self
            .reader
            .read(value.map_or(Cell::Empty, |own| Cell::Text(&own.text)))
        {
            Ok(Datum::Empty) if self.is_key => Err(Unfit::EmptyKey),
            read => read,
        };
        read.map_err(|unfit| {
            let (text, at) = value.map_or(("", row.at), |own| (&own.text, own.at));
            at.refusal(
                NoteCode::BadCell,
                format!(
                    "in {}, {} {}.",
                    self.stored.name,
                    quoted(text),
                    unfit.reason(self.stored.kind)
                ),
            )
        })
    }
}

/// For each table, the kinds that its values and its cascaded ones have shown.
pub(super) struct Survey(Vec<[Vec<Option<Kind>>; 2]>);

impl Survey {
    pub fn new(shape: &Shape) -> Self {
        Self(
            shape
                .tables
                .iter()
                .map(|own| [Vec::new(), vec![None; own.cascades.len()]])
                .collect(),
        )
    }

    pub fn take(&mut self, row: &Row) {
        let [slots, cascades] = &mut self.0[row.table];
        slots.resize(slots.len().max(row.slots.len()), None);
        for (known, slot) in slots.iter_mut().zip(&row.slots) {
            if let Slot::Filled(value) = slot {
                widen(known, value);
            }
        }
        for (known, value) in cascades.iter_mut().zip(&row.cascaded) {
            value.iter().for_each(|own| widen(known, own));
        }
    }

    /// Each column that the file asks for: its origin, path, name and kind.
    fn wanted(
        &self,
        job: &Job<'_>,
        (input, shape, paths): (&Input, &Shape, &Paths),
        at: usize,
    ) -> Vec<(Origin, String, String, Option<Kind>)> {
        let (table, [slots, cascades]) = (&shape.tables[at], &self.0[at]);
        let key_of = |table: usize| fitted(&format!("{}_row_id", shape.tables[table].name.table));
        let keys = [
            table.has_key.then(|| (Origin::Key, key_of(at))),
            table.parent.map(|own| (Origin::Parent, key_of(own))),
            table
                .is_recursive
                .then(|| (Origin::Above, "parent_row_id".to_owned())),
        ];
        let mut wanted: Vec<_> = keys
            .into_iter()
            .flatten()
            .map(|own| (own.0, String::new(), own.1, Some(Kind::Integer)))
            .collect();
        for (place, cascade) in table.cascades.iter().enumerate() {
            // A child's copy has the type of the whole column, so that the two can be joined.
            let owner = &shape.cascades[*cascade];
            let own_place = shape.tables[owner.table]
                .cascades
                .iter()
                .position(|own| own == cascade);
            let kind = own_place
                .and_then(|own| self.0[owner.table][1][own])
                .or(cascades[place]);
            wanted.push((
                Origin::Cascade(place),
                String::new(),
                owner.name.clone(),
                kind,
            ));
        }
        let is_taken_whole = |path: &[String]| {
            shape.cascades.iter().any(|own| {
                own.table == at
                    && own.ups == 0
                    && own.down == path
                    && own.name == column_name(path, shape)
            })
        };
        for (slot, node) in paths.slots[at].iter().enumerate() {
            let (path, kind) = (
                &paths.nodes[*node].path[table.path.len()..],
                slots.get(slot).copied().flatten(),
            );
            let renamed = table
                .renames
                .iter()
                .find(|own| own.0 == path)
                .map(|own| own.1.clone());
            if (kind.is_some() || slot > 0 && !paths.has_children(*node)) && !is_taken_whole(path) {
                let known_by = if renamed.is_some() {
                    String::new()
                } else {
                    format!("./{}", path.join("/"))
                };
                wanted.push((
                    Origin::Slot(slot),
                    known_by,
                    renamed.unwrap_or_else(|| column_name(path, shape)),
                    kind,
                ));
            }
        }
        if !input.file_name_column.is_empty() {
            wanted.push((
                Origin::Fixed(job.file_name.to_owned()),
                String::new(),
                file_name_column(input),
                Some(Kind::Text),
            ));
        }
        wanted
    }

    /// A table's columns: all that it has, widened as the file needs, and then the file's new ones.
    pub fn columns(
        &self,
        job: &Job<'_>,
        parts: (&Input, &Shape, &Paths),
        at: usize,
    ) -> Result<Vec<Column>, Stop> {
        let (shape, zone, wanted) = (parts.1, job.zone()?, self.wanted(job, parts, at));
        let stored = job
            .stored_columns(&shape.tables[at].name)
            .unwrap_or_default();
        let mut columns: Vec<_> = stored
            .iter()
            .map(|own| (own.clone(), Origin::Nowhere))
            .collect();
        // Names that the definition gives count before those that are made from paths.
        let given: Vec<_> = wanted
            .iter()
            .filter(|own| own.1.is_empty())
            .map(|own| own.2.clone())
            .collect();
        let paths: Vec<_> = wanted.iter().map(|own| own.1.clone()).collect();
        for (origin, path, name, kind) in wanted {
            let is_free = |own: &(StoredColumn, Origin)| matches!(own.1, Origin::Nowhere);
            let is_same = |own: &StoredColumn| {
                if path.is_empty() {
                    own.name == name
                } else {
                    // A key that has changed its case, or has become an attribute, keeps its
                    // column.
                    let is_heir = || {
                        own.name == name
                            && !paths.contains(&own.path)
                            && stored.iter().all(|old| old.path != path)
                    };
                    (own.path == path || is_heir()) && !given.contains(&own.name)
                }
            };
            if let Some((known, place)) = columns
                .iter_mut()
                .find(|own| is_free(own) && is_same(&own.0))
            {
                (known.kind, *place) = (
                    kind.map_or(known.kind, |own| own.with(known.kind.kind).into()),
                    origin,
                );
                continue;
            }
            let is_taken = |name: &str| {
                columns.iter().any(|own| own.0.name == name)
                    || !path.is_empty() && given.iter().any(|own| own == name)
            };
            let column = StoredColumn::new(&free(&name, is_taken), kind.unwrap_or_default());
            columns.push((StoredColumn { path, ..column }, origin));
        }
        let key = shape.key(at).1;
        let column = |(stored, origin): (StoredColumn, Origin)| Column {
            is_key: key.contains(&stored.name),
            reader: Reader::plain(stored.kind, zone),
            stored,
            origin,
        };
        Ok(columns.into_iter().map(column).collect())
    }
}

fn column_name(path: &[String], shape: &Shape) -> String {
    match compact(&name_of(&path.join("_"))).to_lowercase() {
        _ if path.is_empty() => shape.own_text.clone(),
        name if name.is_empty() => "column".to_owned(),
        name => name,
    }
}
