//! The past, and loads that wait, in the form that every interface shows them.

use std::str::FromStr;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::address::Place;
use crate::catalog::LoadSummary;
use crate::value::Value;

/// A moment of the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsOf {
    /// Just after this load.
    Load(i32),
    Time(DateTime<Utc>),
}

#[derive(Debug, thiserror::Error)]
#[error("Give a load's number, a date such as 2026-03-31, or a time such as 2026-03-31T09:00:00Z.")]
pub struct NotAMoment;

impl FromStr for AsOf {
    type Err = NotAMoment;

    /// A date stands for its end. Without an offset, the zone is UTC.
    fn from_str(text: &str) -> Result<Self, NotAMoment> {
        let text = text.trim();
        let end_of_day = || {
            text.parse::<NaiveDate>()
                .ok()?
                .and_hms_micro_opt(23, 59, 59, 999_999)
        };
        let local = text.parse::<NaiveDateTime>().ok().or_else(end_of_day);
        let time = text.parse().ok().or(local.map(|own| own.and_utc()));
        let time =
            time.filter(|own| crate::dates::YEARS.contains(&chrono::Datelike::year_ce(own).1));
        text.parse()
            .ok()
            .map(Self::Load)
            .or(time.map(Self::Time))
            .ok_or(NotAMoment)
    }
}

/// What a load did to one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventStep {
    pub load: LoadSummary,
    /// The load whose file its cells are in. `None` where the event was removed.
    pub origin: Option<i32>,
    pub fields: Vec<FieldTrace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldTrace {
    pub name: String,
    pub value: Value,
    pub place: Place,
    /// For a calculated field, its expression and the value that each name in it had.
    pub expression: Option<String>,
    pub inputs: Vec<(String, Value)>,
}

/// An event, or a whole record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Chosen {
    pub record: String,
    #[serde(default)]
    pub list: String,
    /// The id of an event of that list. With neither, the whole record goes.
    #[serde(default)]
    pub event: String,
}

/// A file that waits for someone to confirm its load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct HeldLoad {
    pub number: i32,
    pub loader_code: String,
    pub file_name: String,
    pub author: String,
    pub held_at: DateTime<Utc>,
    /// Whether someone other than its author must confirm it.
    pub needs_approval: bool,
    /// Whether it also saves new settings, which takes an editor.
    pub changes_loader: bool,
    /// The other files of its batch.
    pub other_files: Vec<String>,
    /// The patterns of the required files that it waits for.
    pub awaits: Vec<String>,
}

/// For how many days things are kept. `None` is for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention {
    pub file_days: Option<u16>,
    pub history_days: Option<u16>,
}
