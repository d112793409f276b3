//! Series: what a record's events come to, on a calendar and in a currency and unit.
//!
//! Only a series' definition is stored. Its values are worked out when they are read, by a
//! [`Calculator`] that says which records it needs.

mod calculator;
mod calendar;
mod conversions;
mod converting;
mod formula;
mod measure;
mod points;
mod reading;
mod units;

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::calculator::{Calculator, Need, StoredRecord};
pub use self::calendar::{Calendar, Method};
pub use self::conversions::{Conversions, Rate, Word, is_currency_code};
pub use self::units::{UNITS, Unit};
use crate::dates::{Instant, Span};
use crate::definition::is_default;

/// What a smart series' expression calls its base.
pub const BASE: &str = "BASE";

/// A series as it is made on one record, with the record's properties filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub source: Source,
    /// `None` keeps the calendar of its events or its base.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calendar: Option<Calendar>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Method,
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing_as_zero: bool,
    /// What its values are in. A smart series converts its base to them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub currency: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub units: String,
    /// The currency and units of an event series' events, where it has others of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub converts: Option<[String; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// With no list named, the one that fits the calendar best is read.
    Events {
        list: String,
        field: String,
    },
    Smart {
        base: String,
        expression: String,
    },
}

/// What a record keeps about each of its lists, by name.
pub type Lists = IndexMap<String, ListInfo>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListInfo {
    pub span: Span,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub kind: String,
}

/// `MAFF_8166:PRICE`. A field of a list is a series too, as in `MAFF_8166:PRICES.input_price`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeriesKey {
    pub record: String,
    pub series: String,
}

#[derive(Debug, thiserror::Error)]
#[error("Name a series as RECORD:SERIES.")]
pub struct NotASeries;

impl SeriesKey {
    pub fn new(record: &str, series: &str) -> Self {
        Self {
            record: record.trim().to_owned(),
            series: series.trim().to_owned(),
        }
    }
}

impl FromStr for SeriesKey {
    type Err = NotASeries;

    fn from_str(text: &str) -> Result<Self, NotASeries> {
        let key = text.split_once(':').map(|own| Self::new(own.0, own.1));
        key.filter(|own| !own.record.is_empty() && !own.series.is_empty())
            .ok_or(NotASeries)
    }
}

impl fmt::Display for SeriesKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.record, self.series)
    }
}

/// A series, worked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesValues {
    pub key: SeriesKey,
    pub name: String,
    /// How it is made, in a few words.
    pub source: String,
    /// Its currency and units, such as `EUR/KG`.
    pub measure: String,
    pub calendar: Option<Calendar>,
    /// Why some or all of its periods have no value.
    pub reasons: Vec<String>,
    pub points: Vec<SeriesPoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesPoint {
    /// The start of its period.
    pub at: Instant,
    pub value: Option<f64>,
    /// Whether its period is only partly covered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_incomplete: bool,
    /// Whether periods are missing just before it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_gap: bool,
}

impl SeriesValues {
    /// The periods that have a value.
    pub fn known(&self) -> impl DoubleEndedIterator<Item = (&SeriesPoint, f64)> {
        self.points
            .iter()
            .filter_map(|point| Some((point, point.value?)))
    }
}

impl Source {
    pub fn describe(&self) -> String {
        match self {
            Self::Events { field, .. } => format!("Events: {field}"),
            Self::Smart { base, expression } if expression == BASE => format!("From {base}"),
            Self::Smart { base, expression } if base.is_empty() => expression.clone(),
            Self::Smart { base, expression } => format!("From {base}: {expression}"),
        }
    }
}
