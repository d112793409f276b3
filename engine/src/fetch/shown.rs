//! Runs and secrets, in the form that every interface shows them.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum RunState {
    /// It waits for its turn, or for its next try.
    Queued,
    Running,
    Loaded,
    Unchanged,
    Held,
    Failed,
    Cancelled,
}

impl RunState {
    pub fn name(self) -> &'static str {
        [
            "queued",
            "running",
            "loaded",
            "unchanged",
            "held",
            "failed",
            "cancelled",
        ][self as usize]
    }

    pub fn is_over(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Run {
    pub number: i32,
    pub loader_code: String,
    /// The date that it loads.
    pub date: NaiveDate,
    /// Who asked for it, or `schedule`.
    pub author: String,
    pub state: RunState,
    pub attempts: i32,
    /// When it is tried next, while it is queued.
    pub due_at: DateTime<Utc>,
    /// Those of its last try.
    pub started_at: Option<DateTime<Utc>>,
    pub ended_at: Option<DateTime<Utc>>,
    /// Its first address, with secrets hidden.
    pub address: String,
    pub error: String,
    /// Its load or, where nothing has changed, the load that it found the same.
    pub load: Option<i32>,
    /// In a list it has no notes.
    pub report: Option<Report>,
}

/// All that is ever told of a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecretSummary {
    pub record: String,
    /// The only places that it is sent to, each as a URL with no path.
    pub hosts: Vec<String>,
    pub author: String,
    pub set_at: DateTime<Utc>,
}

/// What a source would do, as its settings stand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// Its addresses for the date to load, each once, with secrets hidden.
    pub addresses: Vec<String>,
    /// The next times of its schedule, on its own clock.
    pub times: Vec<String>,
    pub mistake: Option<String>,
}
