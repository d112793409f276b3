//! Gathers subjects into records by their `_id`s. Nothing is merged without a note.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::recognise::Recogniser;
use super::{KnownRecord, Recipe, Record, lists};
use crate::extract::{Extract, Subject, Track};
use crate::names::{fold, narrowed, quoted};
use crate::notes::{NoteCode, Notes};
use crate::value::{Properties, Value};

struct Draft<'a> {
    first: &'a Subject,
    properties: Properties,
    tracks: Vec<&'a Track>,
}

pub(super) fn make(
    extract: &Extract,
    recipe: &Recipe,
    known: &[KnownRecord],
    notes: &mut Notes,
) -> Vec<Record> {
    let mut tracks = vec![Vec::new(); extract.subjects.len()];
    extract
        .tracks
        .iter()
        .for_each(|track| tracks[track.subject].push(track));
    let mut subjects: Vec<_> = extract.subjects.iter().zip(tracks).collect();
    subjects.retain(|(subject, tracks)| subject.listed.is_some() || !tracks.is_empty());
    subjects.sort_by_key(|(subject, _)| subject.listed);
    let mut drafts: IndexMap<String, Draft<'_>> = IndexMap::new();
    let mut recogniser = Recogniser::new(extract, recipe, known);
    for (subject, tracks) in subjects {
        let Some(identity) = recogniser.identify(subject) else {
            continue;
        };
        match identity.map(|(id, properties)| (drafts.entry(id), properties)) {
            Err(reason) => not_saved(subject, &reason, notes),
            Ok((indexmap::map::Entry::Vacant(entry), properties)) => {
                entry.insert(Draft {
                    first: subject,
                    properties,
                    tracks,
                });
            }
            Ok((indexmap::map::Entry::Occupied(mut entry), properties)) => {
                note_merge(
                    entry.key(),
                    entry.get(),
                    subject,
                    &properties,
                    recipe,
                    notes,
                );
                entry.get_mut().tracks.extend(tracks);
            }
        }
    }
    recogniser.ask(notes);
    note_ids_alike(&drafts, notes);
    // Records that were wrongly merged would only repeat that problem for each of their events.
    if notes.has_problems() {
        return Vec::new();
    }
    let record = |(id, draft): (String, Draft<'_>)| {
        let lists = lists::make(
            &id,
            &draft.properties,
            &draft.tracks,
            (extract, recipe),
            notes,
        );
        Some(Record {
            lists: lists
                .map_err(|reason| not_saved(draft.first, &reason, notes))
                .ok()?,
            series: recipe
                .series
                .iter()
                .map(|own| own.make(&draft.properties))
                .collect(),
            name: recipe.record_name(&draft.properties),
            properties: draft.properties,
            place: draft.first.place,
            id,
        })
    };
    drafts.into_iter().filter_map(record).collect()
}

impl Subject {
    pub(super) fn all_properties(&self) -> Properties {
        let mut properties = self.properties.clone();
        for (name, value) in self.information.iter() {
            properties
                .entry(name.clone())
                .or_insert_with(|| value.clone());
        }
        properties
    }
}

fn not_saved(subject: &Subject, reason: &str, notes: &mut Notes) {
    let label = subject
        .properties
        .values()
        .next()
        .map(|label| quoted(&label.text()));
    let record = label.map_or("A record".to_owned(), |label| format!("The record {label}"));
    let message = format!("{record} is left out with its events: {reason}.");
    notes.say(NoteCode::RecordNotSaved, subject.place, message);
}

fn note_merge(
    id: &str,
    draft: &Draft<'_>,
    subject: &Subject,
    properties: &Properties,
    recipe: &Recipe,
    notes: &mut Notes,
) {
    let (first, place) = (draft.first, subject.place);
    let shown =
        |own: &Properties, name: &str| quoted(&own.get(name).map(Value::text).unwrap_or_default());
    let pair = |name: &str| (shown(&draft.properties, name), shown(properties, name));
    let in_id = |own: &Properties, name: &str| fold(&recipe.in_id(own, name).unwrap_or_default());
    let clash = recipe
        .record_id
        .names()
        .find(|name| in_id(&draft.properties, name) != in_id(properties, name));
    let text = |own: &Properties, name: &str| own.get(name).map(|value| value.text().into_owned());
    let names = || first.properties.keys().chain(subject.properties.keys());
    let mut changed =
        names().filter(|name| text(&draft.properties, name) != text(properties, name));
    let differs = |name: &&String| {
        let (one, other) = (text(&draft.properties, name), text(properties, name));
        one.as_deref().map(fold) != other.as_deref().map(fold)
    };
    if let Some((one, other)) = clash.map(pair) {
        notes.add(NoteCode::RecordIdTwice, id, place, || {
            let remedy = if recipe.same_as.values().any(|own| own == id) {
                "Take it out of records.same_as"
            } else {
                "Change the template"
            };
            format!(
                "{one} in {} and {other} in {place} both make the record _id {id}. \
                 {remedy} to keep them apart.",
                first.place
            )
        });
    } else if first.listed != subject.listed {
        notes.add(NoteCode::RecordIdTwice, id, place, || {
            format!(
                "The record _id {id} is made twice, by {} and {place}. \
                 Add a property to the template that tells them apart.",
                first.place
            )
        });
    } else if let Some(name) = names().find(differs) {
        let (one, other) = pair(name);
        notes.add(NoteCode::PropertiesDiffer, name, place, || {
            format!(
                "The record {id} has different values of {name}: {one} and {other}. \
                 The first is saved."
            )
        });
    } else if first.written != subject.written {
        let labels = changed.next().map(|name| pair(name));
        let labels = labels.map_or("Labels".to_owned(), |(one, other)| {
            format!("{one} and {other}")
        });
        notes.add(NoteCode::LabelsMerged, &labels, place, || {
            format!(
                "{labels} differ only in case or spacing, and are one record, \
                 as in {id}. The first is saved."
            )
        });
    }
}

/// Ids that differ only in case, width or a full stop make records that a person takes for one.
fn note_ids_alike(drafts: &IndexMap<String, Draft<'_>>, notes: &mut Notes) {
    let mut seen = HashMap::default();
    for (id, draft) in drafts {
        let look: String = id.trim_end_matches('.').chars().map(narrowed).collect();
        let Some(other) = seen.insert(look.to_uppercase(), id) else {
            continue;
        };
        let remedy = if other.to_uppercase() == id.to_uppercase() {
            "differ only in case. Turn on “In capitals” to make them one record."
        } else {
            "look alike, and are two records. If they are one, spell them alike in the file."
        };
        notes.add(NoteCode::LabelsAlike, remedy, draft.first.place, || {
            format!("{other} and {id} {remedy}")
        });
    }
}
