//! The settings of a loader that puts a dropped CSV file or workbook into one SQL table.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::numbers::Decimal;
use crate::tables::{ColumnType, Kind, TableName};

pub const DEFAULT_SCHEMA: &str = "uploads";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableSettings {
    pub schema: String,
    pub name: String,
    pub mode: LoadMode,
    pub on_bad_cell: OnBadCell,
    /// Left empty, it is the one with the most rows.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: String,
    /// From 1, or 0 for a file with no headings. Left out, it is found in each file.
    #[serde(skip_serializing_if = "is_default")]
    pub heading_row: Option<u32>,
    /// Left out, only a last row that is labelled as a total is one.
    #[serde(skip_serializing_if = "is_default")]
    pub footer_rows: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub dates: Option<Locale>,
    /// The first month of a financial year, in place of that of `dates`.
    #[serde(skip_serializing_if = "is_default")]
    pub year_starts: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<Decimal>,
    /// Texts that mean no value, in any column that is not text.
    #[serde(skip_serializing_if = "is_default")]
    pub empty: Vec<String>,
    /// Whether dates in the headings become rows. Left out, they do where there are any.
    #[serde(skip_serializing_if = "is_default")]
    pub wide: Option<bool>,
    /// With none, they are worked out from the file.
    pub columns: Vec<TableColumn>,
}

impl TableSettings {
    pub fn table(&self) -> TableName {
        TableName::new(super::or_default(&self.schema, DEFAULT_SCHEMA), &self.name)
    }
}

/// What a load does to the rows that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LoadMode {
    #[default]
    Overwrite,
    Append,
    Update,
    Recreate,
}

impl LoadMode {
    /// Each with its key and its title.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Overwrite, "overwrite", "Overwrite the load id"),
        (Self::Append, "append", "Append to the load id"),
        (Self::Update, "update", "Update or insert by key"),
        (Self::Recreate, "recreate", "Recreate the table"),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnBadCell {
    #[default]
    Refuse,
    Flag,
    Empty,
    Skip,
}

impl OnBadCell {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Refuse, "Refuse the load"),
        (Self::Flag, "Flag the row in ErrorString"),
        (Self::Empty, "Empty the cell"),
        (Self::Skip, "Skip the row"),
    ];
}

/// A country's way with dates and financial years.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Locale {
    #[serde(rename = "en-AU")]
    Australia,
    #[serde(rename = "en-US")]
    UnitedStates,
    #[serde(rename = "en-CA")]
    EnglishCanada,
    #[serde(rename = "fr-CA")]
    FrenchCanada,
    #[serde(rename = "ja-JP")]
    Japan,
}

impl Locale {
    /// Each with its tag, how it writes the last day of January, and its financial year's start.
    pub const ALL: [(Self, &str, &str, u32); 5] = [
        (Self::Australia, "en-AU", "31/01/2022", 7),
        (Self::UnitedStates, "en-US", "01/31/2022", 10),
        (Self::EnglishCanada, "en-CA", "2022-01-31 or 31/01/2022", 4),
        (Self::FrenchCanada, "fr-CA", "2022-01-31 or 31/01/2022", 4),
        (Self::Japan, "ja-JP", "2022/01/31", 4),
    ];

    pub fn tag(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// `31/01/2022 (en-AU)`. The example leads, since other countries write their dates so too.
    pub fn title(self) -> String {
        format!("{} ({})", Self::ALL[self as usize].2, self.tag())
    }

    pub fn year_starts(self) -> u32 {
        Self::ALL[self as usize].3
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableColumn {
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    #[serde(skip_serializing_if = "is_default")]
    pub holds: Holds,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The most characters of a text, or digits of a decimal.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<u32>,
    /// How many of those digits follow the decimal mark.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<u32>,
    /// The percent or currency sign that its numbers have.
    #[serde(skip_serializing_if = "is_default")]
    pub sign: Option<char>,
    /// Its own decimal mark, where that is not the file's.
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<Decimal>,
    /// Whether `007` is a number in it, and no code.
    #[serde(skip_serializing_if = "is_default")]
    pub padded: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub key: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub skip: bool,
}

impl TableColumn {
    pub fn column_type(&self) -> ColumnType {
        ColumnType::new(self.kind, self.size, self.scale)
    }

    /// What in the file it is made from.
    pub fn title(&self) -> &str {
        match self.holds {
            Holds::Cells => super::or_default(&self.heading, "No heading"),
            Holds::Dates => "Dates in the headings",
            Holds::Values => "Values under them",
            Holds::Periods => "Those headings as text",
        }
    }
}

/// What fills a column. The last three are those of a wide file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    /// The cells under its heading.
    #[default]
    Cells,
    Dates,
    Values,
    /// Keeps apart headings with one first day, such as `FY22` and `Q1FY22`.
    Periods,
}
