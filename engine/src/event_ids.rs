//! Event ids. Most follow from a pattern and the event's time, and are never held one by one.

use std::fmt::Write;

use chrono::{Datelike, Timelike};

use crate::dates::Instant;

/// The names that stand for an event's time in the template of its id.
pub const TIME_NAMES: [&str; 5] = ["eventtime", "date", "year", "month", "day"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventIds {
    Derived(IdPattern),
    Listed(Vec<String>),
}

/// An id's template with everything but the time filled in: `8166_{year}{month}`.
/// It is stored as it is, and the database's views fill it in too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdPattern(pub String);

impl IdPattern {
    pub fn id(&self, instant: Instant) -> String {
        let local = instant.local();
        let (year, month, day) = (local.year(), local.month(), local.day());
        let mut id = String::with_capacity(self.0.len() + 4);
        for (at, piece) in self.0.split(['{', '}']).enumerate() {
            // Writing to a string cannot fail.
            let _ = match piece {
                text if at % 2 == 0 => id.write_str(text),
                "year" => write!(id, "{year:04}"),
                "month" => write!(id, "{month:02}"),
                "day" => write!(id, "{day:02}"),
                "date" => write!(id, "{year:04}{month:02}{day:02}"),
                _ => {
                    let clock = local.hour() * 10_000 + local.minute() * 100 + local.second();
                    write!(id, "{year:04}{month:02}{day:02}{clock:06}")
                }
            };
        }
        id
    }

    /// The id in the hour that a clock shows twice, where `{eventtime}` gains its offset.
    pub fn id_with_offset(&self, instant: Instant) -> String {
        // An id cannot have a +, which becomes _ as anywhere else.
        let sign = if instant.offset < 0 { '-' } else { '_' };
        let minutes = instant.offset.abs() / 60;
        let marked = format!("{{eventtime}}{sign}{:02}{:02}", minutes / 60, minutes % 60);
        Self(self.0.replace("{eventtime}", &marked)).id(instant)
    }

    /// Whether the ids of these instants surely differ, which can be told without writing them.
    pub fn tells_apart(&self, instants: impl Iterator<Item = Instant>) -> bool {
        let has = |name: &str| self.0.contains(name);
        let (year, month) = (has("{year}"), has("{month}"));
        let milliseconds = if has("{eventtime}") {
            Some(1000)
        } else {
            (has("{date}") || year && month && has("{day}"))
                .then_some(crate::dates::MILLISECONDS_IN_DAY.into())
        };
        let key = |instant: Instant| match milliseconds {
            Some(unit) => instant.local_milliseconds().div_euclid(unit),
            None => {
                let local = instant.local();
                i64::from(year) * i64::from(local.year()) * 12
                    + i64::from(month) * i64::from(local.month())
            }
        };
        instants
            .map(key)
            .is_sorted_by(|earlier, later| earlier < later)
    }
}
