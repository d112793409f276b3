//! What is saved about loaders, loads and records, in the form that every interface shows it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::definition::{Code, Definition, Shared};
use crate::history::LoadKind;
use crate::plan::Sample;
use crate::report::Report;
use crate::series::{Lists, SeriesValues};
use crate::value::Properties;

/// The SHA-256 of a file's content, in hexadecimal, under which the file is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileHash(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedLoader {
    pub definition: Definition,
    pub version: i32,
    pub sample: Option<Sample>,
    pub is_restricted: bool,
}

/// What a definition was edited from, so that a save never hides someone else's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// Nothing: its code must be free.
    New,
    Version(i32),
    /// A file that is the authority on its loader, whatever is saved.
    Any,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct LoaderSummary {
    pub code: String,
    pub name: String,
    pub version: i32,
    pub loads: i64,
    pub last_load: Option<DateTime<Utc>>,
    /// `series`, `table`, `source` or `graph`.
    pub makes: String,
    /// The time by which a file was expected and has not come.
    pub late_since: Option<DateTime<Utc>>,
    /// Why its last run failed, if it did.
    pub failure: Option<String>,
    /// Whether only chosen people see it and its data.
    pub is_restricted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct LoadSummary {
    pub number: i32,
    pub loader_code: String,
    pub loader_name: String,
    pub loader_deleted: bool,
    pub version: i32,
    pub kind: LoadKind,
    /// The load that an undo undoes, or that a redo brings back.
    pub target: Option<i32>,
    /// The load that has undone it.
    pub undone_by: Option<i32>,
    pub is_purged: bool,
    pub file_name: String,
    /// Whether its file is still kept.
    pub has_file: bool,
    pub author: String,
    /// Who confirmed it, where it was held.
    pub confirmed_by: Option<String>,
    pub loaded_at: DateTime<Utc>,
    /// In a list it has no notes.
    pub report: Report,
}

impl LoadSummary {
    /// Why it no longer counts, if it does not.
    pub fn state(&self) -> Option<&'static str> {
        self.is_purged
            .then_some("purged")
            .or(self.undone_by.map(|_| "undone"))
    }

    /// Its file's name, or else what it did.
    pub fn title(&self) -> String {
        let target = self.target.unwrap_or_default();
        match self.kind {
            LoadKind::File => self.file_name.clone(),
            LoadKind::Removal => "Removal".to_owned(),
            LoadKind::Renaming => "Renaming".to_owned(),
            LoadKind::Undo => format!("Undo of load {target}"),
            LoadKind::Redo => format!("Redo of load {target}"),
        }
    }
}

/// A plan held against what is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub report: Report,
    /// For each record of the plan, in its order.
    pub records: Vec<RecordState>,
    /// A digest of the differences, by which a load can tell that they are still the same.
    pub digest: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordState {
    pub is_new: bool,
    /// The codes of the other loaders that feed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_loaders: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Progress {
    pub records: usize,
    pub events: usize,
    /// Both totals are 0 while the file is being read.
    pub all_records: usize,
    pub all_events: usize,
    /// A load into tables counts the bytes of its file instead.
    pub bytes: u64,
    pub all_bytes: u64,
}

impl Progress {
    /// How much is done, and of how much: events, or else bytes.
    pub fn share(self) -> (u64, u64) {
        (
            self.events as u64 + self.bytes,
            self.all_events as u64 + self.all_bytes,
        )
    }
}

/// How a load that was given a ticket stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Watched {
    pub state: LoadState,
    pub progress: Progress,
    /// The number of the load, once it is saved.
    pub load: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum LoadState {
    #[default]
    Running,
    Saved,
    NotSaved,
    /// Its server or its caller went away. It is saved whole or not at all.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct LoaderVersion {
    pub number: i32,
    pub author: String,
    pub saved_at: DateTime<Utc>,
    pub comment: String,
    /// The loader, with the keys of its YAML.
    #[cfg_attr(feature = "schemas", schema(value_type = Object))]
    pub definition: Definition,
}

/// A load, with the loader, set and types as they were when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadDetail {
    pub summary: LoadSummary,
    pub definition: Definition,
    pub is_version_deleted: bool,
    /// The sheets of its file.
    pub sheets: Vec<String>,
}

/// The latest version of a set, a type or the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedShared {
    pub item: Shared,
    pub version: i32,
    pub author: String,
    pub saved_at: DateTime<Utc>,
    pub loaders: Vec<User>,
}

/// A loader that names a set or a type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub code: Code,
    pub name: String,
    /// Whether it makes its own copy of the set, which an update does not reach.
    pub has_copy: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordSummary {
    pub id: String,
    pub name: Option<String>,
    pub kind: String,
    pub properties: Properties,
    pub events: i64,
    /// The latest values of its first list, and the local date of the last.
    pub sparkline: Vec<f64>,
    pub last: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordDetail {
    pub id: String,
    pub name: Option<String>,
    pub kind: String,
    /// The properties that loads gave it, and those set by hand, which count over them.
    pub loaded: Properties,
    pub by_hand: Properties,
    pub loaders: Vec<String>,
    pub lists: Lists,
    /// Every series, with its last value alone.
    pub series: Vec<SeriesValues>,
}

impl Comparison {
    /// A report with nothing to say of records.
    pub fn of(report: Report) -> Self {
        Self {
            report,
            records: Vec::new(),
            digest: String::new(),
        }
    }
}
