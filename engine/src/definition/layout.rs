//! The one layout model: regions of values, with a role for each heading row and label column.
//!
//! A region is found by its texts. Row numbers and column letters only break ties, and stand in
//! for a text where a line has none.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::address::Letters;
use crate::numbers::Decimal;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    #[serde(skip_serializing_if = "is_default")]
    pub information: Option<Information>,
    #[serde(skip_serializing_if = "is_default")]
    pub records: Option<Lookup>,
    /// Texts that mean empty.
    #[serde(skip_serializing_if = "is_default")]
    pub empty: Vec<String>,
    /// Texts that mean zero.
    #[serde(skip_serializing_if = "is_default")]
    pub zero: Vec<String>,
    /// Marks that may stand beside a number in its cell, such as `p` or `*`.
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Vec<String>,
    /// The decimal mark of numbers written as text, where the file does not show it.
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<Decimal>,
    /// The first month of a financial year, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub year_starts: Option<u32>,
    /// Whether footnote marks are taken off labels.
    #[serde(skip_serializing_if = "is_default")]
    pub strip_marks: bool,
    pub regions: Vec<Region>,
}

/// A sheet of names and values that every record gets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Information {
    pub sheet: String,
}

/// A sheet with a row for each record, joined to the values by one column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    pub sheet: String,
    /// The heading of the column whose values label the values.
    pub key: String,
}

/// A table of values with its heading rows and label columns. It runs to the end of its data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Region {
    pub sheet: String,
    /// Whether it is also read from each other sheet that has its headings.
    #[serde(skip_serializing_if = "is_default")]
    pub every_sheet: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub except_sheets: Vec<String>,
    /// The property that takes the sheet's name.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet_property: String,
    /// The property that takes the text above the headings.
    #[serde(skip_serializing_if = "is_default")]
    pub title_property: String,
    /// The property that takes the text of the last row with a label and no values.
    #[serde(skip_serializing_if = "is_default")]
    pub section_property: String,
    /// Whether names and values above the headings are dataset information.
    #[serde(skip_serializing_if = "is_default")]
    pub information_above: bool,
    pub headings: Vec<Heading>,
    pub columns: Vec<Column>,
    pub other_columns: OtherColumns,
    /// Whether a column of texts that follows a column of values holds their flags.
    #[serde(skip_serializing_if = "is_default")]
    pub flag_columns: bool,
    /// A text in the first row that is no longer part of the table.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_above: String,
    /// The heading of the first column that is no longer part of the table.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_before: String,
}

/// What the columns are that a region does not list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OtherColumns {
    /// Each that has a heading holds values, so that a new series loads unasked.
    #[default]
    Values,
    Unused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A whole date, or any period that says what it is, such as `Q1` or `March`.
    Date,
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Time,
    Property,
    /// Its texts name the event fields that the values go to.
    FieldName,
    /// Another field of each event.
    Field,
    Value,
    #[default]
    Unused,
}

impl Role {
    pub fn is_date(self) -> bool {
        !matches!(
            self,
            Self::Property | Self::FieldName | Self::Field | Self::Value | Self::Unused
        )
    }

    /// Whether a line with this role has a name of its own.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Property | Self::Field)
    }
}

/// Declares a heading row or label column: its own keys, then those that both have. Serde's
/// `flatten` would do the same, but loses the line of an unknown key.
macro_rules! line {
    ($(#[$doc:meta])* $line:ident { $($own:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $line {
            $($own)*
            pub role: Role,
            /// The property or field that it fills. Lines of one name are joined with a space.
            #[serde(skip_serializing_if = "is_default")]
            pub name: String,
            /// How its dates are spelt.
            #[serde(skip_serializing_if = "is_default")]
            pub format: String,
            /// Whether a text also stands for the empty cells that follow it.
            #[serde(skip_serializing_if = "is_default")]
            pub fill: bool,
            /// Some of its texts, by which it is found.
            #[serde(skip_serializing_if = "is_default")]
            pub holds: Vec<String>,
        }
    };
}

line! {
    /// A row above the values.
    Heading {
        /// Where it last stood, from 1.
        pub row: u32,
    }
}

line! {
    /// A column beside the values, or one of them.
    Column {
        #[serde(skip_serializing_if = "is_default")]
        pub heading: String,
        /// Where it last stood.
        #[serde(skip_serializing_if = "is_default")]
        pub column: Option<Letters>,
        /// What stands between several labels in one cell. The name is split likewise.
        #[serde(skip_serializing_if = "is_default")]
        pub split: String,
        /// The property that takes the labels which this one is indented under.
        #[serde(skip_serializing_if = "is_default")]
        pub parent_property: String,
    }
}

/// What a heading row or label column means, whichever it is.
#[derive(Clone, Copy, Debug)]
pub struct Meaning<'a> {
    pub role: Role,
    pub name: &'a str,
    pub format: &'a str,
    pub fill: bool,
    pub split: &'a str,
}

impl Heading {
    pub fn meaning(&self) -> Meaning<'_> {
        Meaning {
            role: self.role,
            name: super::or_default(&self.name, "Name"),
            format: &self.format,
            fill: self.fill,
            split: "",
        }
    }
}

impl Column {
    pub fn meaning(&self) -> Meaning<'_> {
        Meaning {
            role: self.role,
            name: super::or_default(&self.name, super::or_default(&self.heading, "Name")),
            format: &self.format,
            fill: self.fill,
            split: &self.split,
        }
    }

    /// What a message calls it.
    pub fn title(&self) -> String {
        match (self.heading.as_str(), self.column) {
            ("", Some(letters)) => letters.to_string(),
            (heading, _) => crate::names::quoted(heading),
        }
    }
}
