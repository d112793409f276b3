//! The kinds of value that a property can have.

use chrono::{NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

use crate::names::quoted;
use crate::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropertyKind {
    #[default]
    Text,
    Number,
    Boolean,
    /// Kept as a text in ISO order.
    Date,
}

impl PropertyKind {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Text, "Text"),
        (Self::Number, "Number"),
        (Self::Boolean, "Boolean"),
        (Self::Date, "Date"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn noun(self) -> &'static str {
        [
            "a text",
            "a number",
            "true or false",
            "a date such as 2024-01-31",
        ][self as usize]
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::Number,
            Value::Boolean(_) => Self::Boolean,
            Value::Text(text) if is_date(text) => Self::Date,
            Value::Text(_) => Self::Text,
        }
    }

    /// A property's value as one of this kind.
    ///
    /// # Errors
    /// With the reason, where it is none.
    pub fn read(self, name: &str, value: &Value) -> Result<Value, String> {
        let text = value.text();
        let read = match (self, text.to_lowercase().as_str()) {
            (Self::Text, _) => Some(Value::Text(text.to_string())),
            (Self::Date, _) => is_date(&text).then(|| Value::Text(text.to_string())),
            (Self::Number, _) => value.number().map(Value::Number),
            (Self::Boolean, "true" | "yes" | "y" | "1") => Some(Value::Boolean(true)),
            (Self::Boolean, "false" | "no" | "n" | "0") => Some(Value::Boolean(false)),
            (Self::Boolean, _) => None,
        };
        read.ok_or_else(|| {
            format!(
                "its property {name} is {}, which is not {}",
                quoted(&text),
                self.noun()
            )
        })
    }
}

/// A date cell becomes a text of this form, with its time if it has one.
fn is_date(text: &str) -> bool {
    let has_whole_year = text.find('-') == Some(4);
    let with_time = |format| NaiveDateTime::parse_from_str(&text.replace('T', " "), format).is_ok();
    has_whole_year
        && (text.parse::<NaiveDate>().is_ok() || ["%F %T%.f", "%F %R"].into_iter().any(with_time))
}
