//! A definition's templates and expressions, compiled once and applied to each record.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::Setting;
use super::series::{self, SeriesRecipe};
use crate::dates::Span;
use crate::definition::{
    DEFAULT_EVENT_ID, DEFAULT_LIST, DEFAULT_VALUE_FIELD, Definition, PropertyKind, SharedKind, Type,
};
use crate::event_ids::{EventIds, IdPattern, TIME_NAMES};
use crate::events::{Events, Field, Values};
use crate::expression::{Expression, Operand};
use crate::extract::Vocabulary;
use crate::names::{compact, fold, id_of, name_of, quoted};
use crate::template::{Mistake, Piece, Scope, Template};
use crate::value::{Properties, Value};

/// The longest id, in characters.
pub(super) const LONGEST_ID: usize = 200;
const FREQUENCY: &str = "frequency";

#[derive(Debug, Default)]
pub struct Recipe {
    pub(super) more: Vec<(String, Template, PropertyKind)>,
    pub(super) record_id: Template,
    capitals: bool,
    compact: bool,
    aliases: HashMap<String, String>,
    code: String,
    pub(super) same_as: HashMap<String, String>,
    record_name: Template,
    list: Template,
    event_id: Template,
    dsid: Template,
    pub(super) value_field: String,
    pub(super) calculated: Vec<(String, Option<Expression>)>,
    pub(super) series: Vec<SeriesRecipe>,
    /// The currency and units of event series.
    pub(super) sources: [Template; 2],
    record_type: Option<Type>,
    /// The event fields that the file gives, which a name means before it means a property.
    fields: Vec<String>,
    /// The names that each template and expression may use.
    pub(super) scopes: HashMap<Setting, Scope>,
}

/// Collects the mistakes of a definition while it is compiled.
#[derive(Default)]
pub(super) struct Compiler {
    mistakes: Vec<(Setting, Mistake)>,
    pub scopes: HashMap<Setting, Scope>,
}

impl Compiler {
    pub fn check<T>(&mut self, setting: Setting, result: Result<T, Mistake>) -> Option<T> {
        result
            .map_err(|mistake| self.mistakes.push((setting, mistake)))
            .ok()
    }

    pub fn template(&mut self, setting: Setting, text: &str, scope: &Scope) -> Template {
        self.scopes.insert(setting, scope.clone());
        self.check(setting, Template::parse(text, scope))
            .unwrap_or_default()
    }

    pub fn name(&mut self, setting: Setting, text: &str, taken: &[String]) -> String {
        let name = name_of(text);
        let fault = match &name {
            name if name.is_empty() => Err("Give it a name.".to_owned()),
            name if taken.contains(name) => Err(format!("There is another {name} already.")),
            _ => Ok(()),
        };
        self.check(
            setting,
            fault.map_err(|message| Mistake::new(0..text.len(), message)),
        );
        name
    }
}

impl Compiler {
    fn check_needs(&mut self, definition: &Definition) {
        for (kind, key) in definition.unmet_needs() {
            let setting = match kind {
                SharedKind::RecordType => Setting::RecordType,
                SharedKind::EventType => Setting::EventType,
                _ => Setting::SeriesSet,
            };
            let message = format!("There is no {} {}.", kind.noun(), quoted(key));
            self.mistakes
                .insert(0, (setting, Mistake::new(0..0, message)));
        }
    }
}

impl Recipe {
    /// Compiles what it can, and lists the rest. With no vocabulary, any name is taken on trust.
    pub fn compile(
        definition: &Definition,
        vocabulary: Option<&Vocabulary>,
    ) -> (Self, Vec<(Setting, Mistake)>) {
        let records = &definition.records;
        let mut compiler = Compiler::default();
        let mut recipe = Self {
            capitals: records.capitals,
            compact: records.compact,
            code: definition.code.to_string(),
            same_as: records.same_as.clone().into_iter().collect(),
            aliases: records
                .aliases
                .iter()
                .map(|(label, alias)| (fold(label), alias.clone()))
                .collect(),
            ..Self::default()
        };
        let mut properties = Scope {
            names: vocabulary
                .iter()
                .flat_map(|own| own.properties.iter().cloned())
                .collect(),
            open: vocabulary.is_none(),
        };
        for (at, more) in records.properties.iter().enumerate() {
            let taken: Vec<_> = recipe.more.iter().map(|own| own.0.clone()).collect();
            let name = compiler.name(Setting::PropertyName(at), &more.name, &taken);
            let value = compiler.template(Setting::PropertyValue(at), &more.value, &properties);
            properties = properties.with(
                [&name]
                    .into_iter()
                    .filter(|name| !properties.names.contains(name)),
            );
            recipe.more.push((name, value, more.kind));
        }
        let labels = vocabulary.iter().flat_map(|own| &own.labels);
        let every_label = labels.fold(definition.code.to_string(), |id, name| {
            format!("{id}_{{{name}}}")
        });
        let id = if records.id.trim().is_empty() {
            &every_label
        } else {
            &records.id
        };
        recipe.record_id = compiler.template(Setting::RecordId, id, &properties);
        recipe.record_name = compiler.template(Setting::RecordName, &records.name, &properties);
        recipe.compile_events(definition, vocabulary, &properties, &mut compiler);
        recipe.record_type.clone_from(&definition.needs.record_type);
        compiler.check_needs(definition);
        recipe.scopes = compiler.scopes;
        (recipe, compiler.mistakes)
    }

    fn compile_events(
        &mut self,
        definition: &Definition,
        vocabulary: Option<&Vocabulary>,
        properties: &Scope,
        compiler: &mut Compiler,
    ) {
        let events = &definition.events;
        let or = |text: &'_ str, default: &'static str| {
            if text.trim().is_empty() {
                default.to_owned()
            } else {
                text.to_owned()
            }
        };
        self.fields = vocabulary
            .iter()
            .flat_map(|own| own.fields.iter().cloned())
            .collect();
        let of_event = properties.with(TIME_NAMES).with(&self.fields);
        self.list = compiler.template(
            Setting::List,
            &or(&events.list, DEFAULT_LIST),
            &properties.with([FREQUENCY]),
        );
        self.event_id = compiler.template(
            Setting::EventId,
            &or(&events.id, DEFAULT_EVENT_ID),
            &of_event,
        );
        self.dsid = compiler.template(Setting::Dsid, &events.dsid, properties);
        let mut fields = self.fields.clone();
        if vocabulary.is_none_or(|own| own.has_value_field) {
            let name = or(&events.value_field, DEFAULT_VALUE_FIELD);
            self.value_field = compiler.name(Setting::ValueField, &name, &fields);
            fields.insert(0, self.value_field.clone());
        }
        for (at, calculated) in events.calculated.iter().enumerate() {
            let name = compiler.name(Setting::CalculatedField(at), &calculated.field, &fields);
            let scope = Scope {
                names: fields.clone(),
                open: properties.open,
            }
            .with(&properties.names);
            let parsed = Expression::parse(&calculated.expression, &scope);
            self.calculated.push((
                name.clone(),
                compiler.check(Setting::Expression(at), parsed),
            ));
            compiler.scopes.insert(Setting::Expression(at), scope);
            fields.push(name);
        }
        let fields = Scope {
            names: fields,
            open: properties.open,
        };
        self.sources = [
            compiler.template(
                Setting::SourceCurrency,
                &definition.series.currency,
                properties,
            ),
            compiler.template(Setting::SourceUnits, &definition.series.units, properties),
        ];
        self.series = series::compile(definition, (properties, &fields), &self.sources, compiler);
    }

    /// Adds the loader's own properties. Fails, with the reason, on one that is not of its type.
    pub(super) fn add_properties(&self, properties: &mut Properties) -> Result<(), String> {
        for (name, template, kind) in &self.more {
            let text = within_limit(name, render(template, properties))?;
            if text.is_empty() {
                properties.shift_remove(name);
                continue;
            }
            properties.insert(name.clone(), kind.read(name, &Value::Text(text))?);
        }
        within_limit("name", render(&self.record_name, properties))?;
        within_limit("_dsid", render(&self.dsid, properties))?;
        let kind = self.record_type.as_ref();
        kind.map_or(Ok(()), |kind| super::types::conform(properties, kind))
    }

    /// What stands for a property in an id.
    pub(super) fn in_id<'a>(
        &'a self,
        properties: &'a Properties,
        name: &str,
    ) -> Option<Cow<'a, str>> {
        let text = properties.get(name)?.text();
        let alias = (!self.aliases.is_empty())
            .then(|| self.aliases.get(&fold(&text)))
            .flatten();
        Some(alias.map_or(text, Cow::from))
    }

    /// Fails, with the reason, where the id would be too long or say nothing of the record.
    pub(super) fn record_id(&self, properties: &Properties) -> Result<String, String> {
        let names: Vec<_> = self.record_id.names().collect();
        if !names.is_empty() && !names.iter().any(|name| properties.contains_key(*name)) {
            return Err(format!("it has no {} for its _id", names.join(" or ")));
        }
        let mut id = id_of(&self.record_id.render(|name| self.in_id(properties, name)));
        if self.compact {
            id = compact(&id);
        }
        check_length("_id", if self.capitals { id.to_uppercase() } else { id })
    }

    /// The id that a record keeps, if it has been said to be a stored one.
    pub(super) fn kept(&self, id: String) -> String {
        self.same_as.get(&id).cloned().unwrap_or(id)
    }

    /// An id for a record whose template cannot be filled: the code, then these labels.
    pub(super) fn id_of_labels(&self, properties: &Properties, names: &[&str]) -> String {
        let labels = names.iter().filter_map(|name| self.in_id(properties, name));
        let id = labels.fold(self.code.clone(), |id, label| format!("{id}_{label}"));
        let id = compact(&id_of(&id));
        if self.capitals { id.to_uppercase() } else { id }
    }

    /// These properties, and those of the loader's own that are made of them.
    pub(super) fn made_of<'a>(&'a self, names: &'a [String]) -> Vec<&'a str> {
        let mut made: Vec<_> = names.iter().map(String::as_str).collect();
        for (name, template, _) in &self.more {
            if template.names().any(|own| made.contains(&own)) {
                made.push(name);
            }
        }
        made
    }

    pub(super) fn record_name(&self, properties: &Properties) -> Option<String> {
        Some(crate::names::tidy(&render(&self.record_name, properties)))
            .filter(|own| !own.is_empty())
    }

    pub(super) fn list_name(&self, properties: &Properties, span: Span) -> Result<String, String> {
        let value = |name: &str| match name {
            FREQUENCY => Some(span.frequency().into()),
            name => properties.get(name).map(Value::text),
        };
        check_length("event list", id_of(&self.list.render(value)))
    }

    pub(super) fn dsid(&self, properties: &Properties) -> Option<String> {
        Some(render(&self.dsid, properties)).filter(|dsid| !dsid.is_empty())
    }

    /// The ids of events. `repeated` are their times in an hour that the clock shows twice.
    pub(super) fn event_ids(
        &self,
        properties: &Properties,
        events: &Events,
        repeated: &[i64],
    ) -> EventIds {
        let is_field =
            |name: &str| !TIME_NAMES.contains(&name) && self.fields.iter().any(|own| own == name);
        let pattern = |at: usize| {
            let piece = |piece: &Piece| match piece {
                Piece::Text(text) => id_of(text),
                Piece::Name(name) if TIME_NAMES.contains(&name.as_str()) => format!("{{{name}}}"),
                Piece::Name(name) if is_field(name) => {
                    let value = events.field(name).and_then(|values| values.get(at));
                    id_of(&value.map(|value| value.text()).unwrap_or_default())
                }
                Piece::Name(name) => id_of(&self.in_id(properties, name).unwrap_or_default()),
            };
            IdPattern(self.event_id.pieces.iter().map(piece).collect())
        };
        let (first, varies) = (pattern(0), self.event_id.names().any(is_field));
        if !varies && (repeated.is_empty() || !self.event_id.uses("eventtime")) {
            return EventIds::Derived(first);
        }
        let id = |(at, instant): (usize, crate::dates::Instant)| {
            let pattern = if varies {
                Cow::Owned(pattern(at))
            } else {
                Cow::Borrowed(&first)
            };
            if repeated.contains(&instant.time) {
                pattern.id_with_offset(instant)
            } else {
                pattern.id(instant)
            }
        };
        EventIds::Listed(events.timeline.instants().enumerate().map(id).collect())
    }

    /// Adds the calculated fields, each of which may use those before it.
    pub(super) fn calculate(&self, properties: &Properties, events: &mut Events) {
        for (name, expression) in &self.calculated {
            let input = |name: &str| match events.field(name) {
                Some(values) if !values.numbers.is_empty() => {
                    Operand::Column(values.numbers.as_slice().into())
                }
                _ => Operand::Constant(
                    properties
                        .get(name)
                        .and_then(Value::number)
                        .unwrap_or(f64::NAN),
                ),
            };
            let numbers = expression
                .as_ref()
                .map(|own| own.evaluate(events.len(), input));
            let values = Values {
                numbers: numbers.unwrap_or_default(),
                ..Values::default()
            };
            events.fields.push(Field {
                name: name.clone(),
                values: Arc::new(values),
            });
        }
    }
}

pub(super) fn render(template: &Template, properties: &Properties) -> String {
    let text = template.render(|name| properties.get(name).map(Value::text));
    text.trim().to_owned()
}

fn within_limit(what: &str, text: String) -> Result<String, String> {
    let limit = crate::template::LONGEST_RESULT;
    (text.len() <= limit)
        .then_some(text)
        .ok_or_else(|| format!("its {what} is past the limit of {} kB", limit / 1000))
}

fn check_length(what: &str, id: String) -> Result<String, String> {
    match id.chars().count() {
        0 => Err(format!("its {what} comes out empty")),
        1..=LONGEST_ID => Ok(id),
        _ => Err(format!(
            "its {what} {} is past the limit of {LONGEST_ID} characters",
            quoted(&id)
        )),
    }
}
