//! The values of one field of one subject, in order of time.

use std::sync::Arc;

use super::Extraction;
use crate::address::Place;
use crate::dates::{Instant, Span};
use crate::events::{Field, Timeline, Values};
use crate::names::{free_name, quoted};
use crate::notes::{Line, NoteCode};
use crate::sheet::Sheet;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Track {
    pub subject: usize,
    /// The field that the file names for it. `None` for the loader's value field.
    pub field: Option<String>,
    pub span: Span,
    pub timeline: Arc<Timeline>,
    pub values: Arc<Values>,
    /// Its flags, and the other event fields in line with it.
    pub more: Vec<Field>,
    /// Its times that fall in an hour which the clock shows twice.
    pub repeated: Vec<i64>,
}

/// A line whose cells are another field of the events in line with them.
pub(super) struct OtherField {
    pub name: String,
    pub line: Line,
    pub at: u32,
}

pub(super) struct TrackBuilder {
    subject: usize,
    field: Option<String>,
    span: Span,
    timeline: Timeline,
    numbers: Vec<f64>,
    places: Vec<Place>,
    /// Few values have these, so each is kept with its value's position.
    flags: Vec<(usize, Arc<str>, Place)>,
    signs: Vec<(usize, char)>,
    pub repeated: Vec<i64>,
}

impl TrackBuilder {
    pub fn new(subject: usize, field: Option<String>, span: Span) -> Self {
        Self {
            subject,
            field,
            span,
            timeline: Timeline::default(),
            numbers: Vec::new(),
            places: Vec::new(),
            flags: Vec::new(),
            signs: Vec::new(),
            repeated: Vec::new(),
        }
    }

    pub fn push(&mut self, instant: Instant, number: f64, place: Place) {
        self.timeline.push(instant);
        self.numbers.push(number);
        self.places.push(place);
    }

    /// Gives the last value a flag.
    pub fn flag(&mut self, flag: &str, place: Place) {
        self.flags
            .push((self.numbers.len() - 1, flag.trim().into(), place));
    }

    /// Says that the last value was written with a percent or currency sign.
    pub fn sign(&mut self, sign: char) {
        self.signs.push((self.numbers.len() - 1, sign));
    }

    /// The values whose sign is not that of most values, and so is no part of their format.
    fn strays(&self) -> Vec<usize> {
        let count = |sign: char| self.signs.iter().filter(|own| own.1 == sign).count();
        let middle = self.signs.get(self.signs.len() / 2).map(|own| own.1);
        let usual = middle.filter(|sign| count(*sign) * 2 > self.numbers.len());
        let strays = self.signs.iter().filter(|own| Some(own.1) != usual);
        strays.map(|own| own.0).collect()
    }

    fn flag_values(&self) -> Values {
        let mut values = Values {
            numbers: Vec::new(),
            texts: vec![None; self.numbers.len()],
            places: vec![Place::NONE; self.numbers.len()],
        };
        for (at, flag, place) in &self.flags {
            let both = |first| format!("{first} {flag}").into();
            values.texts[*at] = Some(values.texts[*at].take().map_or_else(|| flag.clone(), both));
            values.places[*at] = *place;
        }
        values
    }
}

impl Extraction<'_> {
    pub(super) fn finish_tracks(&mut self, sheet: &Sheet, others: &[OtherField]) {
        for builder in std::mem::take(&mut self.builders) {
            let track = self.finish_track(builder, sheet, others);
            let vocabulary = &mut self.extract.vocabulary;
            vocabulary.has_value_field |= track.field.is_none();
            for name in track
                .field
                .iter()
                .chain(track.more.iter().map(|field| &field.name))
            {
                if !vocabulary.fields.contains(name) {
                    vocabulary.fields.insert(name.clone());
                }
            }
            self.extract
                .tracks
                .extend(Some(track).filter(|own| !own.timeline.times.is_empty()));
        }
    }

    fn finish_track(
        &mut self,
        builder: TrackBuilder,
        sheet: &Sheet,
        others: &[OtherField],
    ) -> Track {
        let strays = builder.strays();
        for place in strays.iter().map(|at| builder.places[*at]) {
            let text = sheet.cell(place.row(), place.column()).text();
            self.leave_out(NoteCode::NotANumber, "sign", place, || {
                format!(
                    "{} has a sign that the other values of its series do not.",
                    quoted(&text)
                )
            });
        }
        let other = |other: &OtherField| {
            (
                other.name.clone(),
                self.other_values(sheet, other, &builder.places),
            )
        };
        let mut more: Vec<_> = others.iter().map(other).collect();
        if !builder.flags.is_empty() {
            let name = builder
                .field
                .as_ref()
                .map_or("flag".to_owned(), |own| format!("{own}_flag"));
            let name = free_name(&name, |name| others.iter().any(|other| other.name == name));
            more.push((name, builder.flag_values()));
        }
        let (mut timeline, texts) = (builder.timeline, Vec::new());
        let mut values = Values {
            numbers: builder.numbers,
            texts,
            places: builder.places,
        };
        if !strays.is_empty() || !timeline.times.is_sorted() {
            let mut order: Vec<_> = (0..timeline.times.len()).collect();
            order.retain(|at| strays.binary_search(at).is_err());
            order.sort_by_key(|at| timeline.times[*at]);
            timeline = timeline.select(&order);
            values = values.select(&order);
            more.iter_mut()
                .for_each(|(_, values)| *values = values.select(&order));
        }
        let field = |(name, values)| Field {
            name,
            values: Arc::new(values),
        };
        Track {
            subject: builder.subject,
            field: builder.field,
            span: builder.span,
            timeline: Arc::new(timeline),
            values: Arc::new(values),
            more: more.into_iter().map(field).collect(),
            repeated: builder.repeated,
        }
    }

    fn other_values(&self, sheet: &Sheet, other: &OtherField, places: &[Place]) -> Values {
        let mut values = Values::default();
        let mut last: Option<Arc<str>> = None;
        for (at, place) in places.iter().enumerate() {
            let (row, column) = match other.line {
                Line::Heading(_) => (other.at, place.column()),
                Line::Column(_) => (place.row(), other.at),
            };
            match self.labels.field(sheet.cell(row, column)) {
                None => continue,
                Some(Value::Number(number)) => {
                    values.numbers.resize(places.len(), f64::NAN);
                    values.numbers[at] = number;
                }
                Some(value) => {
                    let text = value.text();
                    last = last
                        .filter(|last| **last == *text)
                        .or_else(|| Some(text.into()));
                    values.texts.resize(places.len(), None);
                    values.texts[at].clone_from(&last);
                }
            }
            values.places.resize(places.len(), Place::NONE);
            values.places[at] = sheet.place(row, column);
        }
        values
    }
}
