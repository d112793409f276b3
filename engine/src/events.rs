//! The events of one list of one record, held as columns.

use std::borrow::Cow;
use std::sync::Arc;

use crate::address::Place;
use crate::dates::Instant;
use crate::event_ids::EventIds;
use crate::value::Value;

/// The most events that one stored block holds.
pub const BLOCK: usize = 512;

/// One event: its block, and its position there.
pub type At<'a> = (&'a Events, usize);

/// Events in order of time. Their columns are shared, so a plan can be made again cheaply.
#[derive(Clone, Debug, PartialEq)]
pub struct Events {
    pub zone: Arc<str>,
    pub dsid: Option<String>,
    pub ids: EventIds,
    pub timeline: Arc<Timeline>,
    /// The load whose file each event is from. Empty until they are stored.
    pub loads: Vec<i32>,
    /// The later load that brought each back or renamed it, or 0. Empty where there is none.
    pub restored: Vec<i32>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub times: Vec<i64>,
    pub offsets: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub values: Arc<Values>,
}

/// One field of all events. Each vector has an item for every event, or none at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    /// NaN where an event has no number.
    pub numbers: Vec<f64>,
    pub texts: Vec<Option<Arc<str>>>,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldValue<'a> {
    Number(f64),
    Text(&'a str),
}

/// Some events of a source, each as its position there and its position in the result.
pub struct Part<'a> {
    pub events: &'a Events,
    pub moves: Vec<(usize, usize)>,
}

impl Timeline {
    pub fn push(&mut self, instant: Instant) {
        self.times.push(instant.time);
        self.offsets.push(instant.offset);
    }

    pub fn instant(&self, at: usize) -> Instant {
        Instant {
            time: self.times[at],
            offset: self.offsets[at],
        }
    }

    pub fn instants(&self) -> impl DoubleEndedIterator<Item = Instant> {
        (0..self.times.len()).map(|at| self.instant(at))
    }

    pub(crate) fn select(&self, order: &[usize]) -> Self {
        Self {
            times: order.iter().map(|at| self.times[*at]).collect(),
            offsets: order.iter().map(|at| self.offsets[*at]).collect(),
        }
    }
}

impl Values {
    pub fn get(&self, at: usize) -> Option<FieldValue<'_>> {
        match self.numbers.get(at) {
            Some(number) if !number.is_nan() => Some(FieldValue::Number(*number)),
            _ => self.texts.get(at)?.as_deref().map(FieldValue::Text),
        }
    }

    pub fn number(&self, at: usize) -> Option<f64> {
        self.numbers.get(at).copied().filter(|own| !own.is_nan())
    }

    pub fn place(&self, at: usize) -> Place {
        self.places.get(at).copied().unwrap_or_default()
    }

    pub(crate) fn select(&self, order: &[usize]) -> Self {
        let moves: Vec<_> = order.iter().copied().zip(0..).collect();
        let mut selected = Self::default();
        selected.scatter(self, &moves, order.len());
        selected
    }

    /// Copies the values that `source` has, and leaves the others as they are.
    fn scatter(&mut self, source: &Self, moves: &[(usize, usize)], count: usize) {
        let has = |from: &usize| source.get(*from).is_some();
        let moves = || moves.iter().copied().filter(|(from, _)| has(from));
        scatter(&mut self.numbers, &source.numbers, moves(), count, f64::NAN);
        scatter(&mut self.texts, &source.texts, moves(), count, None);
        scatter(
            &mut self.places,
            &source.places,
            moves(),
            count,
            Place::NONE,
        );
    }
}

impl<'a> FieldValue<'a> {
    pub fn to_value(self) -> Value {
        match self {
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::Text(text.to_owned()),
        }
    }

    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.into(),
        }
    }
}

fn scatter<T: Clone>(
    target: &mut Vec<T>,
    source: &[T],
    moves: impl Iterator<Item = (usize, usize)>,
    count: usize,
    nothing: T,
) {
    if !source.is_empty() {
        target.resize(count, nothing);
        moves.for_each(|(from, to)| target[to] = source[from].clone());
    }
}

impl Events {
    pub fn len(&self) -> usize {
        self.timeline.times.len()
    }

    pub fn is_empty(&self) -> bool {
        self.timeline.times.is_empty()
    }

    pub fn time(&self, at: usize) -> i64 {
        self.timeline.times[at]
    }

    pub fn id(&self, at: usize) -> Cow<'_, str> {
        match &self.ids {
            EventIds::Derived(pattern) => pattern.id(self.timeline.instant(at)).into(),
            EventIds::Listed(ids) => ids[at].as_str().into(),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Values> {
        let field = self.fields.iter().find(|field| field.name == name);
        field.map(|field| &*field.values)
    }

    /// Whether two blocks have one zone, dataset, kind of id and set of fields.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let are_listed = matches!(
            (&self.ids, &other.ids),
            (EventIds::Listed(_), EventIds::Listed(_))
        );
        let same_fields = self.fields.len() == other.fields.len()
            && self
                .fields
                .iter()
                .all(|own| other.field(&own.name).is_some());
        (are_listed || self.ids == other.ids)
            && same_fields
            && self.zone == other.zone
            && self.dsid == other.dsid
    }

    /// Builds a block of at least one event, each picked as its source and its position there.
    pub fn gather<'a, Source: Copy + PartialEq>(
        picks: &[(Source, usize)],
        events_of: impl Fn(Source) -> &'a Self,
    ) -> Self {
        let mut parts: Vec<(Source, Part<'_>)> = Vec::new();
        for (to, &(source, from)) in picks.iter().enumerate() {
            if let Some((_, part)) = parts.iter_mut().find(|part| part.0 == source) {
                part.moves.push((from, to));
            } else {
                let (events, moves) = (events_of(source), vec![(from, to)]);
                parts.push((source, Part { events, moves }));
            }
        }
        let parts: Vec<_> = parts.into_iter().map(|(_, part)| part).collect();
        parts[0].events.assemble(picks.len(), &parts)
    }

    /// The cell of an event's first value.
    pub fn place(&self, at: usize) -> Place {
        let mut places = self.fields.iter().map(|field| field.values.place(at));
        places
            .find(|place| *place != Place::NONE)
            .unwrap_or_default()
    }

    /// The events at these positions, in this order.
    pub fn select(&self, positions: impl IntoIterator<Item = usize>) -> Self {
        let moves: Vec<_> = positions.into_iter().zip(0..).collect();
        self.assemble(
            moves.len(),
            &[Part {
                events: self,
                moves,
            }],
        )
    }

    /// Builds `count` events with this zone and dataset from parts. Where two parts reach one
    /// position, their fields make one event.
    pub fn assemble(&self, count: usize, parts: &[Part<'_>]) -> Self {
        let mut timeline = Timeline::default();
        let (mut loads, mut restored) = (Vec::new(), Vec::new());
        let mut fields: Vec<(&str, Values)> = Vec::new();
        for Part { events, moves } in parts {
            let (source, each) = (&events.timeline, || moves.iter().copied());
            scatter(&mut timeline.times, &source.times, each(), count, 0);
            scatter(&mut timeline.offsets, &source.offsets, each(), count, 0);
            scatter(&mut loads, &events.loads, each(), count, 0);
            scatter(&mut restored, &events.restored, each(), count, 0);
            for field in &events.fields {
                let at = fields.iter().position(|(name, _)| *name == field.name);
                let at = at.unwrap_or_else(|| {
                    fields.push((&field.name, Values::default()));
                    fields.len() - 1
                });
                fields[at].1.scatter(&field.values, moves, count);
            }
        }
        let field = |(name, values): (&str, _)| Field {
            name: name.to_owned(),
            values: Arc::new(values),
        };
        Self {
            zone: self.zone.clone(),
            dsid: self.dsid.clone(),
            ids: self.assemble_ids(count, parts),
            timeline: Arc::new(timeline),
            loads,
            restored,
            fields: fields.into_iter().map(field).collect(),
        }
    }

    fn assemble_ids(&self, count: usize, parts: &[Part<'_>]) -> EventIds {
        let is_derived = matches!(self.ids, EventIds::Derived(_));
        if is_derived && parts.iter().all(|part| part.events.ids == self.ids) {
            return self.ids.clone();
        }
        let mut ids = vec![String::new(); count];
        for Part { events, moves } in parts {
            for (from, to) in moves {
                ids[*to] = events.id(*from).into_owned();
            }
        }
        EventIds::Listed(ids)
    }
}
