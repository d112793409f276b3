//! The datatypes of attributes, and the one way in which each value is written.

use serde::{Deserialize, Serialize};

use crate::names::heading_key;
use crate::sheet::{Cell, CellRef};
use crate::tables::{Datum, Kind, Reader};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum Datatype {
    #[default]
    String,
    Integer,
    Decimal,
    Boolean,
    Date,
    DateTime,
}

impl Datatype {
    /// In the order of their stored numbers. Each has its name in XML Schema, and other names.
    pub const ALL: [(Self, &str, &[&str]); 6] = [
        (Self::String, "string", &["text"]),
        (Self::Integer, "integer", &["int", "long"]),
        (Self::Decimal, "decimal", &["double", "float", "number"]),
        (Self::Boolean, "boolean", &["bool"]),
        (Self::Date, "date", &[]),
        (
            Self::DateTime,
            "dateTime",
            &["date and time", "date time", "date-time", "timestamp"],
        ),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(super) fn named(text: &str) -> Option<Self> {
        let key = heading_key(text.trim_start_matches("xsd:"));
        let is_its = |own: &&(Self, &str, &[&str])| {
            own.2
                .iter()
                .chain([&own.1])
                .any(|own| heading_key(own) == key)
        };
        Self::ALL.iter().find(is_its).map(|own| own.0)
    }

    /// A cell as a value of this type, or else what to say after its text.
    pub(super) fn read<'a>(
        self,
        cell: CellRef<'a>,
        reader: &mut Reader,
    ) -> Result<std::borrow::Cow<'a, str>, String> {
        let kind = match self {
            Self::String => Kind::Text,
            Self::Integer => Kind::Integer,
            Self::Decimal => Kind::Decimal,
            Self::Boolean => Kind::Boolean,
            Self::Date => Kind::Date,
            Self::DateTime if reader.has_offset(cell) => Kind::Instant,
            Self::DateTime => Kind::Timestamp,
        };
        reader.kind = kind.into();
        let cell = if self == Self::Boolean {
            truth(cell).map_or(cell, Cell::Boolean)
        } else {
            cell
        };
        Ok(match reader.read(cell) {
            Ok(Datum::Text(text)) => text,
            // 1.50 and 1.5 are one value.
            Ok(Datum::Decimal(digits)) if digits.contains('.') => digits
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
                .into(),
            Ok(other) => other.text().unwrap_or_default().into(),
            Err(unfit) if unfit.is_question() => {
                return Err(format!(
                    "{} Say so with dates or decimal on the sheet Settings",
                    unfit.reason(reader.kind)
                ));
            }
            Err(unfit) => return Err(unfit.reason(reader.kind)),
        })
    }
}

/// As English and Dutch Excel write it.
pub(super) fn truth(cell: CellRef<'_>) -> Option<bool> {
    match cell.text().trim().to_uppercase().as_str() {
        "TRUE" | "WAAR" => Some(true),
        "FALSE" | "ONWAAR" => Some(false),
        _ => None,
    }
}
