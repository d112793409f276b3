//! The first record and event of a file: enough to show what each template makes, without the
//! file. Nothing here reads a workbook or a zone's table, so the page can call it.

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Recipe, Record, Setting};
use crate::dates::{Instant, Span};
use crate::definition::Definition;
use crate::event_ids::EventIds;
use crate::events::{Events, Field, FieldValue, Timeline, Values};
use crate::extract::{Extract, Track, Vocabulary};
use crate::template::Mistake;
use crate::value::{Properties, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub vocabulary: Vocabulary,
    properties: Properties,
    instant: Instant,
    span: Span,
    /// The value that goes to the loader's value field.
    value: Option<f64>,
    fields: Properties,
}

/// What each setting of a definition makes of a sample, or what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    made: HashMap<Setting, Result<String, Mistake>>,
    names: HashMap<Setting, Vec<String>>,
}

fn first_track(extract: &Extract) -> Option<&Track> {
    let tracks = extract.tracks.iter();
    tracks.min_by_key(|own| extract.subjects[own.subject].listed)
}

impl Sample {
    pub(super) fn of(extract: &Extract) -> Option<Self> {
        let first = first_track(extract)?;
        let mut sample = Self {
            vocabulary: extract.vocabulary.clone(),
            properties: extract.subjects[first.subject].all_properties(),
            instant: first.timeline.instant(0),
            span: first.span,
            value: None,
            fields: Properties::new(),
        };
        let of_event = extract.tracks.iter().filter(|track| {
            track.subject == first.subject && track.timeline.instant(0) == sample.instant
        });
        for track in of_event {
            let more = track
                .more
                .iter()
                .map(|field| (Some(&field.name), &field.values));
            for (name, values) in more.chain([(track.field.as_ref(), &track.values)]) {
                match (name.cloned(), values.get(0)) {
                    (None, Some(FieldValue::Number(number))) => sample.value = Some(number),
                    (Some(name), Some(FieldValue::Number(number))) => {
                        _ = sample.fields.insert(name, Value::Number(number))
                    }
                    (Some(name), Some(FieldValue::Text(text))) => {
                        _ = sample.fields.insert(name, Value::Text(text.to_owned()))
                    }
                    _ => {}
                }
            }
        }
        Some(sample)
    }

    /// What would stop a file like this one from loading.
    pub fn problems(&self, definition: &Definition) -> Vec<String> {
        let mistakes = Recipe::compile(definition, Some(&self.vocabulary)).1;
        mistakes
            .iter()
            .map(|(setting, own)| setting.message(definition, own))
            .collect()
    }

    /// Takes the properties that the file has lost from the record that was made of it.
    pub(super) fn restore(&mut self, extract: &Extract, records: &[Record]) {
        let Some(subject) = first_track(extract).map(|own| &extract.subjects[own.subject]) else {
            return;
        };
        for name in &subject.lost {
            let record = records.iter().find(|own| own.place == subject.place);
            let value = record.and_then(|own| own.properties.get(name));
            self.properties
                .extend(value.map(|value| (name.clone(), value.clone())));
        }
    }

    fn event(&self, recipe: &Recipe) -> Events {
        let value = self.value.map(Value::Number);
        let value = value.as_ref().map(|value| (&recipe.value_field, value));
        let field = |(name, value): (&String, &Value)| {
            let mut values = Values::default();
            match value {
                Value::Number(number) => values.numbers.push(*number),
                other => values.texts.push(Some(other.text().into())),
            }
            Field {
                name: name.clone(),
                values: Arc::new(values),
            }
        };
        let mut timeline = Timeline::default();
        timeline.push(self.instant);
        Events {
            zone: "".into(),
            dsid: None,
            ids: EventIds::Listed(Vec::new()),
            timeline: Arc::new(timeline),
            loads: Vec::new(),
            restored: Vec::new(),
            fields: value.into_iter().chain(&self.fields).map(field).collect(),
        }
    }

    fn made_by(&self, recipe: &Recipe) -> Vec<(Setting, Result<String, String>)> {
        let mut properties = self.properties.clone();
        let added = recipe.add_properties(&mut properties);
        let mut event = self.event(recipe);
        event.ids = recipe.event_ids(&properties, &event, &[]);
        recipe.calculate(&properties, &mut event);
        let (record, list) = (
            recipe.record_id(&properties),
            recipe.list_name(&properties, self.span),
        );
        let full_list = list.map(|list| format!("{}:{list}", record.clone().unwrap_or_default()));
        let full_event = format!("{}:{}", full_list.clone().unwrap_or_default(), event.id(0));
        let mut made = vec![
            (Setting::RecordId, record),
            (
                Setting::RecordName,
                Ok(recipe.record_name(&properties).unwrap_or_default()),
            ),
            (Setting::List, full_list),
            (Setting::EventId, Ok(full_event)),
            (
                Setting::Dsid,
                Ok(recipe.dsid(&properties).unwrap_or_default()),
            ),
        ];
        let stated = recipe
            .series
            .iter()
            .map(|own| own.make(&properties))
            .enumerate();
        made.extend(stated.flat_map(|(at, own)| {
            let settings = [
                Setting::SeriesName(at),
                Setting::SeriesCurrency(at),
                Setting::SeriesUnits(at),
            ];
            settings
                .into_iter()
                .zip([own.name, own.currency, own.units].map(Ok))
        }));
        let sources = recipe
            .sources
            .each_ref()
            .map(|own| Ok(super::recipe::render(own, &properties)));
        made.extend(
            [Setting::SourceCurrency, Setting::SourceUnits]
                .into_iter()
                .zip(sources),
        );
        let mut fault = added.err();
        for (at, (name, ..)) in recipe.more.iter().enumerate() {
            let value = properties.get(name).map(|value| value.text().into_owned());
            let fault = fault.take_if(|reason| reason.contains(&format!(" {name} ")));
            made.push((
                Setting::PropertyValue(at),
                fault.map_or(Ok(value.unwrap_or_default()), Err),
            ));
        }
        for (at, (name, _)) in recipe.calculated.iter().enumerate() {
            let value = event.field(name).and_then(|values| values.numbers.first());
            let shown = value
                .filter(|own| !own.is_nan())
                .map(|own| crate::numbers::shown(*own));
            made.push((Setting::Expression(at), Ok(shown.unwrap_or_default())));
        }
        made
    }
}

impl Examples {
    pub fn of(definition: &Definition, sample: Option<&Sample>) -> Self {
        let (recipe, mistakes) = Recipe::compile(definition, sample.map(|own| &own.vocabulary));
        let made = sample
            .map(|sample| sample.made_by(&recipe))
            .unwrap_or_default();
        let left_out =
            |reason| Mistake::new(0..0, format!("The first record is left out: {reason}."));
        let made = made
            .into_iter()
            .map(|(setting, made)| (setting, made.map_err(left_out)));
        let mistakes = mistakes
            .into_iter()
            .map(|(setting, mistake)| (setting, Err(mistake)));
        Self {
            made: made.chain(mistakes).collect(),
            names: recipe
                .scopes
                .into_iter()
                .map(|(setting, scope)| (setting, scope.names))
                .collect(),
        }
    }

    /// What a setting makes. `None` where no file has been seen.
    pub fn of_setting(&self, setting: Setting) -> Option<&Result<String, Mistake>> {
        self.made.get(&setting)
    }

    /// The names that a setting may use.
    pub fn names(&self, setting: Setting) -> &[String] {
        self.names.get(&setting).map_or(&[], Vec::as_slice)
    }
}
