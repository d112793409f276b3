//! Tables, their loads and their deliveries, in the form that every interface shows them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::StoredColumn;
use crate::definition::TableSettings;
use crate::report::Report;
use crate::wording::{count, grouped};

/// What a file, or the undo of its load, does to one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct TableChange {
    /// `schema.table`
    pub table: String,
    pub file_name: String,
    /// The load of that file, once it is saved. Each file of a batch has its own.
    pub load: Option<i32>,
    pub added: usize,
    /// The stored rows that go, or that added ones take the place of.
    pub removed: usize,
    /// The table's rows afterwards.
    pub total: usize,
    /// Whether the table is made by this or, by an undo, dropped.
    pub is_whole: bool,
}

impl TableChange {
    /// `120 rows in uploads.sales, in place of 118`
    pub fn summary(&self) -> String {
        let (table, rows) = (&self.table, count(self.added, "row"));
        match self.removed {
            0 if self.is_whole => format!("{rows} in the new table {table}"),
            0 => format!("{rows} in {table}"),
            removed => format!("{rows} in {table}, in place of {}", grouped(removed)),
        }
    }

    /// The same, for an undo.
    pub fn reversal(&self) -> String {
        let (table, rows) = (&self.table, count(self.removed, "row"));
        match self.added {
            0 if self.is_whole => format!("The table {table} goes, with its {rows}."),
            0 => format!("{table} loses {rows}."),
            added => format!("{table} loses {rows}, and gets back {}.", grouped(added)),
        }
    }
}

/// The values of a row, as they are shown.
pub type Texts = Vec<Option<String>>;

/// The first rows that a file makes for a table, each with its line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub table: String,
    pub columns: Vec<StoredColumn>,
    pub rows: Vec<(u32, Texts)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TablePreview {
    pub report: Report,
    /// Of what it changes, by which a load can tell that this still holds.
    pub digest: String,
    pub samples: Vec<Sample>,
    /// The first rejected rows, each as its line and its reason.
    pub rejected: Vec<(u32, String)>,
    /// A table loader's settings as they are used, and with the file's own columns.
    pub settings: Option<TableSettings>,
    pub proposal: Option<TableSettings>,
    pub format: String,
    pub sheets: Vec<String>,
    /// The patterns of the required files that it would wait for.
    pub awaits: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct TableSummary {
    /// `schema.table`
    pub name: String,
    pub loader_code: String,
    pub loader_deleted: bool,
    /// As its loads have left it.
    pub rows: i64,
    pub last_load: Option<DateTime<Utc>>,
    pub columns: Vec<StoredColumn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparer {
    AtLeast,
    AtMost,
    Differs,
    Above,
    Below,
    Equals,
    Contains,
}

impl Comparer {
    /// In the order in which they are looked for.
    pub const ALL: [(Self, &str); 7] = [
        (Self::AtLeast, ">="),
        (Self::AtMost, "<="),
        (Self::Differs, "!="),
        (Self::Above, ">"),
        (Self::Below, "<"),
        (Self::Equals, "="),
        (Self::Contains, "~"),
    ];

    /// The one that a text starts with, and the rest.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        Self::ALL
            .iter()
            .find_map(|own| Some((own.0, text.strip_prefix(own.1)?)))
    }
}

/// `amount>=5`. With no value, `=` finds the empty cells and `!=` the others.
#[derive(Clone, Debug, PartialEq)]
pub struct RowFilter<'a> {
    pub column: &'a str,
    pub comparer: Comparer,
    pub value: &'a str,
}

impl<'a> RowFilter<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let (column, rest) = text.split_at(text.find(['<', '>', '!', '=', '~'])?);
        let (comparer, value) = Comparer::leading(rest)?;
        Some(Self {
            column: column.trim(),
            comparer,
            value: value.trim(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowQuery {
    /// `schema.table`
    pub table: String,
    /// A text to look for in every column.
    pub search: String,
    /// Each as a [`RowFilter`].
    pub filters: Vec<String>,
    /// A column, after a `-` for the largest first. With none, rows come as they were loaded.
    pub sort: String,
    /// Only the rows that this load wrote.
    pub load: Option<i32>,
    pub offset: u64,
    pub limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowsPage {
    pub total: u64,
    /// Each with the load that wrote it and its line in that load's file.
    pub rows: Vec<(Option<(i32, i32)>, Texts)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SftpUser {
    pub name: String,
    pub has_password: bool,
    /// Public keys, as OpenSSH writes them.
    pub keys: Vec<String>,
    pub signed_in_at: Option<DateTime<Utc>>,
}

impl SftpUser {
    /// How it signs in.
    pub fn ways(&self) -> String {
        if self.has_password {
            "a password".to_owned()
        } else {
            count(self.keys.len(), "key")
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    /// It waits to be renamed.
    Unnamed,
    Queued,
    Loaded,
    Held,
    Refused,
}

/// A file that came by SFTP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub user: String,
    pub file_name: String,
    pub size: u64,
    pub arrived_at: DateTime<Utc>,
    pub state: DeliveryState,
    pub load: Option<i32>,
    /// Why it is refused or held.
    pub message: String,
}

/// When a loader's next file is due, and since when one is late.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub next: Option<DateTime<Utc>>,
    pub late_since: Option<DateTime<Utc>>,
    /// Why its last run failed, if it did.
    pub failure: Option<String>,
}
