//! The value of a record's property.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    Text(String),
}

/// A whole number is written as one, so that SQL reads the id 8166 and never 8166.0.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self, self.text().parse()) {
            (Self::Number(_), Ok(whole)) => serializer.serialize_i64(whole),
            (Self::Number(number), _) => serializer.serialize_f64(*number),
            (Self::Boolean(boolean), _) => serializer.serialize_bool(*boolean),
            (Self::Text(text), _) => serializer.serialize_str(text),
        }
    }
}

impl Value {
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Boolean(boolean) => boolean.to_string().into(),
        }
    }

    /// The value as a number, if it is one or a text that can be read as only one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => crate::numbers::unambiguous(text),
            Self::Boolean(_) => None,
        }
    }
}

/// A record's properties by name. A property with no value is not among them.
pub type Properties = IndexMap<String, Value>;
