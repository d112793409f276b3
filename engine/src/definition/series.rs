//! The series that a loader makes on each of its records.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::series::{Calendar, Method};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeriesSettings {
    /// The code of a saved set.
    #[serde(skip_serializing_if = "is_default")]
    pub set: String,
    /// The field that event series read, unless they name another.
    #[serde(skip_serializing_if = "is_default")]
    pub value_field: String,
    /// Templates for what the values are in.
    #[serde(skip_serializing_if = "is_default")]
    pub currency: String,
    #[serde(skip_serializing_if = "is_default")]
    pub units: String,
    #[serde(skip_serializing_if = "is_default")]
    pub calendar: Option<Calendar>,
    /// The loader's own series. Beside a set, they are its copy of that, changed for this upload.
    #[serde(skip_serializing_if = "is_default")]
    pub definitions: Option<Vec<SeriesDefinition>>,
}

impl SeriesSettings {
    /// Where no source currency or units are given, takes the one property that is named for each.
    pub fn with_sources<'a>(mut self, properties: impl Iterator<Item = &'a str> + Clone) -> Self {
        for (template, word) in [(&mut self.currency, "currency"), (&mut self.units, "unit")] {
            let is_named = |name: &&str| {
                let name = name.trim_end_matches(['s', 'S']);
                let capitalised = word[..1].to_uppercase() + &word[1..];
                let last = name.rsplit('_').next().unwrap_or(name);
                last.eq_ignore_ascii_case(word) || last.ends_with(&capitalised)
            };
            let named: Vec<_> = properties.clone().filter(is_named).collect();
            if let ([only], "") = (&named[..], template.as_str()) {
                *template = format!("{{{only}}}");
            }
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeriesKind {
    /// Reads a field of the record's events.
    Event,
    /// Converts a base to its own currency and units, then applies an expression.
    Smart,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeriesDefinition {
    pub id: String,
    /// Left out, it is smart if it has a base or an expression.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<SeriesKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub list: String,
    #[serde(skip_serializing_if = "is_default")]
    pub base: String,
    #[serde(skip_serializing_if = "is_default")]
    pub expression: String,
    #[serde(skip_serializing_if = "is_default")]
    pub calendar: Option<Calendar>,
    #[serde(skip_serializing_if = "is_default")]
    pub method: Method,
    #[serde(skip_serializing_if = "is_default")]
    pub missing_as_zero: bool,
    /// Templates, like the name.
    #[serde(skip_serializing_if = "is_default")]
    pub currency: String,
    #[serde(skip_serializing_if = "is_default")]
    pub units: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
}

impl SeriesDefinition {
    pub fn kind(&self) -> SeriesKind {
        let is_smart = !self.base.is_empty() || !self.expression.is_empty();
        self.kind.unwrap_or(if is_smart {
            SeriesKind::Smart
        } else {
            SeriesKind::Event
        })
    }

    /// Changes the kind, and drops what only the other has.
    pub fn set_kind(&mut self, kind: SeriesKind) {
        if kind != self.kind() {
            (self.field, self.list, self.base, self.expression) = Default::default();
            self.kind = Some(kind).filter(|own| *own == SeriesKind::Smart);
        }
    }
}
