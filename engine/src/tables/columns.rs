//! The names and the types of tables and their columns.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::{compact, name_of};

/// The most columns of a table, which leaves room below Postgres's 1,600.
pub(super) const MOST_COLUMNS: usize = 1500;
/// Postgres cuts a longer name, in bytes.
const LONGEST_NAME: usize = 63;

pub const LOAD_ID_COLUMN: &str = "load_id";
pub const ERROR_COLUMN: &str = "ErrorString";
/// Every table has these two: what wrote a row, and the line of the file that it came from.
pub const WRITE_COLUMN: &str = "_write";
pub const LINE_COLUMN: &str = "_line";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema), schema(as = ColumnKind))]
pub enum Kind {
    #[default]
    Text,
    Integer,
    Decimal,
    Boolean,
    Date,
    Timestamp,
    Instant,
}

impl Kind {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Text, "Text"),
        (Self::Integer, "Whole number"),
        (Self::Decimal, "Decimal"),
        (Self::Boolean, "True or false"),
        (Self::Date, "Date"),
        (Self::Timestamp, "Date and time"),
        (Self::Instant, "Time with a zone"),
    ];

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    /// The narrowest kind that has every value of both.
    pub(super) fn with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.is_number() && other.is_number() => Self::Decimal,
            (Self::Date, Self::Timestamp) | (Self::Timestamp, Self::Date) => Self::Timestamp,
            _ => Self::Text,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct ColumnType {
    pub kind: Kind,
    /// The most characters of a text, or digits of a decimal.
    pub size: Option<u32>,
    /// How many of a decimal's digits follow its point, where it has a size.
    pub scale: u32,
}

impl ColumnType {
    /// The size of a decimal that is given only its scale.
    const USUAL_PRECISION: u32 = 38;

    pub fn new(kind: Kind, size: Option<u32>, scale: Option<u32>) -> Self {
        let (size, scale) = match kind {
            Kind::Text => (size, None),
            Kind::Decimal => (size.or(scale.and(Some(Self::USUAL_PRECISION))), scale),
            _ => (None, None),
        };
        Self {
            kind,
            size,
            scale: scale.unwrap_or_default(),
        }
    }

    /// Whether every value of the other type is one of this.
    pub(super) fn holds(self, other: Self) -> bool {
        let has_room = match (self.size, other.size) {
            (None, _) => true,
            (Some(own), Some(size)) if self.kind == other.kind => {
                self.scale >= other.scale && own + other.scale >= size + self.scale
            }
            _ => false,
        };
        self.kind.with(other.kind) == self.kind && has_room
    }
}

impl From<Kind> for ColumnType {
    fn from(kind: Kind) -> Self {
        Self::new(kind, None, None)
    }
}

/// `text of up to 20 characters`
impl fmt::Display for ColumnType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Kind::ALL[self.kind as usize].1.to_lowercase())?;
        match (self.size, self.kind) {
            (None, _) => Ok(()),
            (Some(size), Kind::Text) => write!(formatter, " of up to {size} characters"),
            (Some(size), _) => write!(formatter, "({size}, {})", self.scale),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct StoredColumn {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
    /// Where it stands in a row of JSON or XML, by which it keeps its name from file to file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
}

impl StoredColumn {
    pub(super) fn new(name: &str, kind: impl Into<ColumnType>) -> Self {
        Self {
            name: name.to_owned(),
            kind: kind.into(),
            path: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredTable {
    pub name: TableName,
    pub columns: Vec<StoredColumn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableName {
    pub schema: String,
    pub table: String,
}

impl TableName {
    /// In small letters, so that SQL finds it without quotes however it is typed.
    pub fn new(schema: &str, table: &str) -> Self {
        let [schema, table] = [schema, table].map(|own| fitted(&own.trim().to_lowercase()));
        Self { schema, table }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.schema, self.table)
    }
}

/// A name that Postgres keeps whole. A long one ends in a hash of it, and so stays its own.
pub(super) fn fitted(name: &str) -> String {
    if name.len() <= LONGEST_NAME {
        return name.to_owned();
    }
    // FNV-1a, since the name is stored and a library's hash may change.
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = name.bytes().fold(0x811C_9DC5, step);
    format!(
        "{}_{hash:08x}",
        &name[..name.floor_char_boundary(LONGEST_NAME - 9)]
    )
}

/// A name for a heading that needs no quotes in SQL, and that is not taken.
pub fn sql_name(heading: &str, taken: impl Fn(&str) -> bool) -> String {
    /// Postgres's own columns, and the reserved words that headings often are.
    const RESERVED: &str = "tableoid xmin xmax cmin cmax ctid all case check column default desc \
        end from group limit offset order primary select table to user when where";
    let name = match compact(&name_of(&heading.replace('%', " pct"))).to_lowercase() {
        name if name.is_empty() => "column_".to_owned(),
        name if name.starts_with(char::is_numeric) => format!("c_{name}"),
        name if RESERVED.split(' ').any(|own| own == name) => format!("{name}_"),
        name => name,
    };
    free(&name, taken)
}

/// The name itself, or else the first numbered one that is not taken.
pub(super) fn free(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", name.trim_end_matches('_')));
    let mut names = std::iter::once(name.to_owned())
        .chain(numbered)
        .map(|own| fitted(&own));
    names
        .find(|own| !taken(own) && !is_postgres_column(own))
        .unwrap_or_default()
}

pub(super) fn is_postgres_column(name: &str) -> bool {
    ["tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"].contains(&name)
}
