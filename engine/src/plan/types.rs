//! Holds records and events against their types.

use indexmap::IndexMap;

use super::{Plan, Record};
use crate::address::Place;
use crate::definition::{Definition, PropertyKind, Type, TypeProperty};
use crate::events::FieldValue;
use crate::names::quoted;
use crate::notes::{NoteCode, Notes};
use crate::value::{Properties, Value};

/// Gives each property the kind that the type has for it. Fails, with the reason, if one has none.
pub(super) fn conform(properties: &mut Properties, kind: &Type) -> Result<(), String> {
    for TypeProperty { name, kind, .. } in &kind.properties {
        if let Some(value) = properties.get_mut(name) {
            *value = kind.read(name, value)?;
        }
    }
    Ok(())
}

/// Notes the events' values that are not of their kind, and what the types have and the file lacks.
pub(super) fn check(plan: &mut Plan, definition: &Definition) {
    let Plan { records, notes, .. } = plan;
    let mut lacks = |kind: &Type, what: &str, has: &dyn Fn(&Record, &str) -> bool| {
        let names = kind.properties.iter().map(|own| own.name.as_str());
        let missing: Vec<_> = names
            .filter(|name| !records.iter().any(|own| has(own, name)))
            .collect();
        if !missing.is_empty() && !records.is_empty() {
            let message = format!(
                "The type {} has {}, which no {what} gets.",
                kind.name,
                missing.join(", ")
            );
            notes.say(NoteCode::TypeNotFilled, Place::NONE, message);
        }
    };
    if let Some(kind) = &definition.needs.record_type {
        lacks(kind, "record", &|record, name| {
            record.properties.contains_key(name)
        });
    }
    if let Some(kind) = &definition.needs.event_type {
        lacks(kind, "event", &|record, name| {
            record
                .lists
                .iter()
                .any(|own| own.events.field(name).is_some())
        });
        records
            .iter()
            .for_each(|record| check_events(record, kind, notes));
    }
}

fn check_events(record: &Record, kind: &Type, notes: &mut Notes) {
    for (list, field) in record
        .lists
        .iter()
        .flat_map(|list| kind.properties.iter().map(move |own| (list, own)))
    {
        let Some(values) = list.events.field(&field.name) else {
            continue;
        };
        if field.kind == PropertyKind::Text
            || field.kind == PropertyKind::Number && values.texts.is_empty()
        {
            continue;
        }
        for (at, value) in (0..list.events.len()).filter_map(|at| Some((at, values.get(at)?))) {
            let fits = match (field.kind, value) {
                (PropertyKind::Number, value) => matches!(value, FieldValue::Number(_)),
                (kind, value) => kind
                    .read("", &Value::Text(value.text().into_owned()))
                    .is_ok(),
            };
            if !fits {
                notes.add(NoteCode::WrongType, &field.name, values.place(at), || {
                    format!(
                        "The field {} is {}, but the type {} says that it is {}. \
                         Mend the cell, or the type.",
                        field.name,
                        quoted(&value.text()),
                        kind.name,
                        field.kind.noun()
                    )
                });
            }
        }
    }
}

impl Plan {
    /// A record type with the properties that the plan's records have. Labels are dimensions.
    pub fn record_type(&self, labels: &[String]) -> Type {
        let values = self.records.iter().flat_map(|own| &own.properties);
        let mut kind =
            type_of(values.map(|(name, value)| (name.as_str(), PropertyKind::of(value))));
        kind.properties
            .iter_mut()
            .for_each(|own| own.dimension = labels.contains(&own.name));
        kind
    }

    /// An event type with the fields that the plan's events have.
    pub fn event_type(&self) -> Type {
        let fields = self.lists().flat_map(|own| &own.events.fields);
        type_of(fields.map(|field| {
            let has_texts = field.values.texts.iter().any(Option::is_some);
            (
                field.name.as_str(),
                if has_texts {
                    PropertyKind::Text
                } else {
                    PropertyKind::Number
                },
            )
        }))
    }
}

/// A name whose values are of several kinds is text.
fn type_of<'a>(values: impl Iterator<Item = (&'a str, PropertyKind)>) -> Type {
    let mut kinds = IndexMap::new();
    for (name, kind) in values {
        let known = kinds.entry(name).or_insert(kind);
        if *known != kind {
            *known = PropertyKind::Text;
        }
    }
    let property = |(name, kind): (&str, _)| TypeProperty {
        name: name.to_owned(),
        kind,
        dimension: false,
    };
    Type {
        properties: kinds.into_iter().map(property).collect(),
        ..Type::default()
    }
}
