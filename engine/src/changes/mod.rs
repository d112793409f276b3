//! What a load changes, one event or property at a time.
//!
//! A preview, a saved load, two loads and an undo all tell their changes to a [`Sink`], so that
//! counts, lists, files and charts are each made in one way.

mod lines;
mod listing;
mod tally;

use serde::{Deserialize, Serialize};

pub use self::lines::Lines;
pub use self::listing::{COLUMNS, ChangeRow, ChangesPage, Filter, Listing};
pub use self::tally::Tally;
use crate::address::Place;
use crate::catalog::FileHash;
use crate::compare::agree;
use crate::definition::Definition;
use crate::events::{At, FieldValue};
use crate::value::Value;

/// Whose changes are meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    File(FileHash, Box<Definition>),
    Held(i32),
    Load(i32),
    /// The records of two loads, as the first left them and as the second did.
    Between(i32, i32),
    Undo(i32),
}

/// In the order in which they matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Revised,
    Removed,
    New,
    Property,
    AbsentInside,
    Rounding,
    Kept,
    NewRecord,
    RemovedRecord,
    AbsentRecord,
    AbsentOutside,
    Unchanged,
}

impl Kind {
    /// Each with its name in files and addresses, and its title.
    pub const ALL: [(Self, &str, &str); 12] = [
        (Self::Revised, "revised", "Revised"),
        (Self::Removed, "removed", "Removed"),
        (Self::New, "new", "New"),
        (Self::Property, "property", "Changed properties"),
        (
            Self::AbsentInside,
            "absent_inside",
            "Absent, inside its dates",
        ),
        (Self::Rounding, "rounding", "Only rounding"),
        (Self::Kept, "kept", "Kept for a later load"),
        (Self::NewRecord, "new_record", "New records"),
        (Self::RemovedRecord, "removed_record", "Removed records"),
        (Self::AbsentRecord, "absent_record", "Absent records"),
        (
            Self::AbsentOutside,
            "absent_outside",
            "Absent, outside its dates",
        ),
        (Self::Unchanged, "unchanged", "Unchanged"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn is_absent(self) -> bool {
        matches!(
            self,
            Self::AbsentInside | Self::AbsentOutside | Self::AbsentRecord
        )
    }

    /// What became of an event, between two states of the stored data.
    pub fn between(old: Option<At<'_>>, new: Option<At<'_>>) -> Option<Self> {
        Some(match (old, new) {
            (None, None) => return None,
            (None, Some(_)) => Self::New,
            (Some(_), None) => Self::Removed,
            (Some(old), Some(new)) if agree(old, new) => Self::Unchanged,
            (Some(old), Some(new)) => Self::of_revision(old, new),
        })
    }

    /// A calculated field follows its inputs, so only those from the file count.
    pub fn of_revision(old: At<'_>, new: At<'_>) -> Self {
        let read =
            differing(Some(old), Some(new)).filter(|name| is_read(new, name) || is_read(old, name));
        let mut pairs = read
            .map(|name| (number(old, name), number(new, name)))
            .peekable();
        let is_rounding = pairs.peek().is_some()
            && pairs.all(|pair| {
                pair.0
                    .zip(pair.1)
                    .is_some_and(|(old, new)| is_rounding(old, new))
            });
        if is_rounding {
            Self::Rounding
        } else {
            Self::Revised
        }
    }
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub kind: Kind,
    pub record: &'a str,
    pub what: What<'a>,
}

#[derive(Clone, Copy)]
pub enum What<'a> {
    Event {
        list: &'a str,
        old: Option<At<'a>>,
        new: Option<At<'a>>,
    },
    Record(Place),
    /// A property, or the name, the type or a series.
    Property {
        name: &'a str,
        old: Option<&'a Value>,
        new: Option<&'a Value>,
    },
}

pub type Sink<'a> = dyn FnMut(Change<'_>) + Send + 'a;

fn value<'a>(event: Option<At<'a>>, name: &str) -> Option<FieldValue<'a>> {
    event?.0.field(name)?.get(event?.1)
}

pub(crate) fn number((events, at): At<'_>, name: &str) -> Option<f64> {
    events.field(name)?.number(at)
}

/// Whether a field stood in a cell, and was not calculated.
pub(crate) fn is_read((events, at): At<'_>, name: &str) -> bool {
    events
        .field(name)
        .is_some_and(|own| own.place(at) != Place::NONE)
}

/// The fields whose values differ, the new event's first.
fn differing<'a>(old: Option<At<'a>>, new: Option<At<'a>>) -> impl Iterator<Item = &'a str> {
    let names = new
        .into_iter()
        .chain(old)
        .flat_map(|own| &own.0.fields)
        .map(|own| own.name.as_str());
    names.filter(move |name| value(old, name) != value(new, name))
}

/// By how much a number changed, as a percentage of the old one.
pub fn percent(old: f64, new: f64) -> Option<f64> {
    Some((new - old) / old.abs() * 100.0).filter(|own| own.is_finite())
}

/// Whether one number is the other with fewer decimals. From 1 to 1.4 is too much to be that.
fn is_rounding(old: f64, new: f64) -> bool {
    let decimals = |own: f64| own.to_string().split_once('.').map_or(0, |own| own.1.len());
    let share = (new - old).abs() / old.abs().max(new.abs());
    let (one, other) = (decimals(old), decimals(new));
    let half = 0.5 / 10_f64.powi(one.min(other).try_into().unwrap_or(i32::MAX));
    share < 1e-12 || share < 0.05 && one != other && (new - old).abs() <= half * (1.0 + 1e-9)
}
