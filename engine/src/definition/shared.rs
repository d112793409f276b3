//! What several loaders use: series sets, types, and the settings for conversions.

use serde::{Deserialize, Serialize};

use super::{Code, Definition, PropertyKind, SeriesDefinition, is_default, or_default};
use crate::names::{name_of, quoted};
use crate::plan::Recipe;
use crate::series::Conversions;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeriesSet {
    pub code: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub definitions: Vec<SeriesDefinition>,
}

/// The properties that records of a type have, or the fields of its events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Type {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub properties: Vec<TypeProperty>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeProperty {
    pub name: String,
    /// For a dimension this is its qualifier.
    #[serde(default, rename = "type")]
    pub kind: PropertyKind,
    /// Whether records are told apart or grouped by it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dimension: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SharedKind {
    Set,
    RecordType,
    EventType,
    Conversions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shared {
    Set(SeriesSet),
    RecordType(Type),
    EventType(Type),
    Conversions(Conversions),
}

/// The set and types that a loader names. They go with it to be planned, exported and imported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Needs {
    #[serde(skip_serializing_if = "is_default")]
    pub set: Option<SeriesSet>,
    #[serde(skip_serializing_if = "is_default")]
    pub record_type: Option<Type>,
    #[serde(skip_serializing_if = "is_default")]
    pub event_type: Option<Type>,
}

impl SharedKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Set => "series set",
            Self::RecordType => "record type",
            Self::EventType => "event type",
            Self::Conversions => "settings",
        }
    }
}

impl Shared {
    pub fn kind(&self) -> SharedKind {
        match self {
            Self::Set(_) => SharedKind::Set,
            Self::RecordType(_) => SharedKind::RecordType,
            Self::EventType(_) => SharedKind::EventType,
            Self::Conversions(_) => SharedKind::Conversions,
        }
    }

    /// What loaders call it by.
    pub fn key(&self) -> &str {
        match self {
            Self::Set(set) => &set.code,
            Self::RecordType(own) | Self::EventType(own) => &own.name,
            Self::Conversions(_) => "",
        }
    }

    pub fn tidied(self) -> Self {
        match self {
            Self::RecordType(own) => Self::RecordType(own.tidied()),
            Self::EventType(own) => Self::EventType(own.tidied()),
            other => other,
        }
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Set(set) => or_default(&set.name, &set.code),
            other => other.key(),
        }
    }

    /// # Errors
    /// With the first thing that is wrong in it.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Conversions(own) => own.check(),
            Self::RecordType(own) | Self::EventType(own) => own.check(),
            Self::Set(set) => {
                let code = set
                    .code
                    .parse::<Code>()
                    .map_err(|error| error.to_string())?;
                if code.as_str() != set.code {
                    return Err(format!("Write the set's code as {code}."));
                }
                let loader = Definition::of_series(set.definitions.clone());
                let mistake = Recipe::compile(&loader, None).1.into_iter().next();
                mistake.map_or(Ok(()), |(setting, own)| Err(setting.message(&loader, &own)))
            }
        }
    }
}

impl Type {
    /// With each name as a heading would give it, and no rows that have none.
    pub fn tidied(mut self) -> Self {
        self.name = name_of(&self.name);
        self.properties
            .iter_mut()
            .for_each(|own| own.name = name_of(&own.name));
        self.properties.retain(|own| !own.name.is_empty());
        self
    }

    fn check(&self) -> Result<(), String> {
        let names = self.properties.iter().map(|own| &own.name);
        for (at, name) in [&self.name].into_iter().chain(names.clone()).enumerate() {
            if name.is_empty() || name.chars().count() > 100 || name_of(name) != *name {
                return Err(format!(
                    "{} is not a name. Use 1 to 100 letters, digits and _.",
                    quoted(name)
                ));
            }
            if at > 0 && names.clone().take(at - 1).any(|own| own == name) {
                return Err(format!("The type has {name} twice."));
            }
        }
        Ok(())
    }
}

impl Needs {
    pub fn into_items(self) -> Vec<Shared> {
        let types = [
            self.record_type.map(Shared::RecordType),
            self.event_type.map(Shared::EventType),
        ];
        [self.set.map(Shared::Set)]
            .into_iter()
            .chain(types)
            .flatten()
            .collect()
    }
}

impl Definition {
    /// A loader with nothing but these series, by which a set is checked on its own.
    pub fn of_series(definitions: Vec<SeriesDefinition>) -> Self {
        let mut loader = Self::new(Code::default(), "");
        loader.series.definitions = Some(definitions);
        loader
    }

    /// The set and types that it names.
    pub fn uses(&self) -> impl Iterator<Item = (SharedKind, &str)> {
        let named = [
            (SharedKind::Set, self.series.set.as_str()),
            (SharedKind::RecordType, self.records.kind.as_str()),
            (SharedKind::EventType, self.events.kind.as_str()),
        ];
        named.into_iter().filter(|own| !own.1.is_empty())
    }

    /// Those that it names and does not carry.
    pub fn unmet_needs(&self) -> Vec<(SharedKind, &str)> {
        let carried = self.needs.clone().into_items();
        let is_met = |used: &(_, _)| carried.iter().any(|own| (own.kind(), own.key()) == *used);
        self.uses().filter(|own| !is_met(own)).collect()
    }

    /// Takes along those of `items` that it names.
    pub fn with_needs<'a>(mut self, items: impl IntoIterator<Item = &'a Shared>) -> Self {
        for item in items {
            if self.uses().any(|own| own == (item.kind(), item.key())) {
                match item.clone() {
                    Shared::Set(set) => self.needs.set = Some(set),
                    Shared::RecordType(own) => self.needs.record_type = Some(own),
                    Shared::EventType(own) => self.needs.event_type = Some(own),
                    Shared::Conversions(_) => {}
                }
            }
        }
        self
    }

    /// The series to make: its own, or else its set's.
    pub fn series_definitions(&self) -> &[SeriesDefinition] {
        let of_set = self
            .needs
            .set
            .as_ref()
            .filter(|own| own.code == self.series.set);
        let definitions = self
            .series
            .definitions
            .as_ref()
            .or(of_set.map(|own| &own.definitions));
        definitions.map_or(&[], Vec::as_slice)
    }
}
