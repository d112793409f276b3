//! The settings that can hold a mistake, and what the screen calls them.

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, or_default};
use crate::template::Mistake;

/// A setting that is written as a name, a template or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Setting {
    RecordId,
    RecordName,
    List,
    EventId,
    Dsid,
    ValueField,
    PropertyName(usize),
    PropertyValue(usize),
    CalculatedField(usize),
    Expression(usize),
    RecordType,
    EventType,
    SeriesSet,
    SeriesValueField,
    SourceCurrency,
    SourceUnits,
    SeriesId(usize),
    SeriesField(usize),
    SeriesBase(usize),
    SeriesExpression(usize),
    SeriesCurrency(usize),
    SeriesUnits(usize),
    SeriesName(usize),
}

impl Setting {
    /// A mistake in this setting, told away from its field.
    pub fn message(self, definition: &Definition, mistake: &Mistake) -> String {
        format!("{}: {}", self.title(definition), mistake.message)
    }

    /// What the screen and messages call it.
    pub fn title(self, definition: &Definition) -> String {
        let property = |at: usize| {
            definition
                .records
                .properties
                .get(at)
                .map(|own| own.name.as_str())
        };
        let field = |at: usize| {
            definition
                .events
                .calculated
                .get(at)
                .map(|own| own.field.as_str())
        };
        let of_series = |what: &str, at: usize| {
            let id = definition
                .series_definitions()
                .get(at)
                .map_or("", |own| &own.id);
            format!("{what} of {}", or_default(id, "the series"))
        };
        match self {
            Self::RecordType => "Record type".to_owned(),
            Self::EventType => "Event type".to_owned(),
            Self::SeriesSet => "Series set".to_owned(),
            Self::SeriesValueField => "Value field".to_owned(),
            Self::SourceCurrency => "Source currency".to_owned(),
            Self::SourceUnits => "Source units".to_owned(),
            Self::SeriesId(at) => format!("Id of series {}", at + 1),
            Self::SeriesField(at) => of_series("Event field", at),
            Self::SeriesBase(at) => of_series("Base", at),
            Self::SeriesExpression(at) => of_series("Expression", at),
            Self::SeriesCurrency(at) => of_series("Currency", at),
            Self::SeriesUnits(at) => of_series("Units", at),
            Self::SeriesName(at) => of_series("Name", at),
            Self::RecordId => "Record _id".to_owned(),
            Self::RecordName => "Record name".to_owned(),
            Self::List => "Event list".to_owned(),
            Self::EventId => "Event _id".to_owned(),
            Self::Dsid => "Event _dsid".to_owned(),
            Self::ValueField => "Field the values go to".to_owned(),
            Self::PropertyName(at) => format!("Name of property {}", at + 1),
            Self::CalculatedField(at) => format!("Name of calculated field {}", at + 1),
            Self::PropertyValue(at) => format!(
                "Value of {}",
                or_default(property(at).unwrap_or(""), "the property")
            ),
            Self::Expression(at) => format!(
                "Expression of {}",
                or_default(field(at).unwrap_or(""), "the field")
            ),
        }
    }
}
