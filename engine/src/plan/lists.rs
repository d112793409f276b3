//! Makes a record's lists of events from its tracks.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{List, Recipe};
use crate::address::Place;
use crate::event_ids::EventIds;
use crate::events::{Events, Field, Part};
use crate::expression::Expression;
use crate::extract::{Extract, Track};
use crate::notes::{NoteCode, Notes};
use crate::value::{Properties, Value};

/// Fails, with the reason, where the record cannot be saved.
pub(super) fn make(
    record: &str,
    properties: &Properties,
    tracks: &[&Track],
    (extract, recipe): (&Extract, &Recipe),
    notes: &mut Notes,
) -> Result<Vec<List>, String> {
    let mut by_list: IndexMap<String, Vec<&Track>> = IndexMap::new();
    for track in tracks {
        by_list
            .entry(recipe.list_name(properties, track.span)?)
            .or_default()
            .push(track);
    }
    let mut lists = Vec::new();
    for (name, tracks) in by_list {
        if let Some(other) = tracks.iter().find(|track| track.span != tracks[0].span) {
            notes.add(
                NoteCode::MixedFrequencies,
                "",
                other.values.place(0),
                || {
                    let [one, other] =
                        [tracks[0], other].map(|own| own.span.frequency().to_lowercase());
                    format!(
                        "{record} has both {one} and {other} values. \
                     Add {{frequency}} to the event list, so that each has a list of its own."
                    )
                },
            );
            continue;
        }
        let events_of = |track: &&Track| events_of(track, properties, extract, recipe);
        let mut sources: Vec<_> = tracks.iter().map(events_of).collect();
        let mut twice =
            |id: &str, first, second| note_twice(notes, (record, &name, id), first, second);
        let mut events = if sources.len() == 1 {
            sources.remove(0)
        } else {
            join(&sources, &mut twice)
        };
        check_ids(&events, &mut twice);
        recipe.calculate(properties, &mut events);
        note_missing_results(record, properties, &events, recipe, notes);
        lists.push(List {
            name,
            span: tracks[0].span,
            events,
        });
    }
    Ok(lists)
}

fn events_of(track: &Track, properties: &Properties, extract: &Extract, recipe: &Recipe) -> Events {
    let value = Field {
        name: track
            .field
            .clone()
            .unwrap_or_else(|| recipe.value_field.clone()),
        values: track.values.clone(),
    };
    let mut events = Events {
        zone: extract.zone.clone(),
        dsid: recipe.dsid(properties),
        ids: EventIds::Listed(Vec::new()),
        timeline: track.timeline.clone(),
        loads: Vec::new(),
        restored: Vec::new(),
        fields: std::iter::once(value)
            .chain(track.more.iter().cloned())
            .collect(),
    };
    events.ids = recipe.event_ids(properties, &events, &track.repeated);
    events
}

/// Joins values of different fields that have one time and one id into one event.
fn join(sources: &[Events], twice: &mut impl FnMut(&str, Place, Place)) -> Events {
    let derived = sources
        .iter()
        .all(|own| matches!(own.ids, EventIds::Derived(_)));
    let key = |&(source, at): &(usize, usize)| {
        let events: &Events = &sources[source];
        (events.time(at), (!derived).then(|| events.id(at)))
    };
    let mut values: Vec<_> = (0..sources.len())
        .flat_map(|source| (0..sources[source].len()).map(move |at| (source, at)))
        .collect();
    values.sort_by_cached_key(key);
    let mut parts: Vec<_> = sources
        .iter()
        .map(|events| Part {
            events,
            moves: Vec::new(),
        })
        .collect();
    let mut count = 0;
    for event in values.chunk_by(|one, other| key(one) == key(other)) {
        for (position, &(source, at)) in event.iter().enumerate() {
            let same_field = |own: &&(usize, usize)| {
                sources[own.0].fields[0].name == sources[source].fields[0].name
            };
            if let Some(&(other, first)) = event[..position].iter().find(same_field) {
                twice(
                    &sources[source].id(at),
                    sources[other].place(first),
                    sources[source].place(at),
                );
            }
            parts[source].moves.push((at, count));
        }
        count += 1;
    }
    sources[0].assemble(count, &parts)
}

fn check_ids(events: &Events, twice: &mut impl FnMut(&str, Place, Place)) {
    if matches!(&events.ids, EventIds::Derived(own) if own.tells_apart(events.timeline.instants()))
    {
        return;
    }
    // An id that says nothing of the time is the same for all, and need be written only once.
    let constant = matches!(&events.ids, EventIds::Derived(own) if !own.0.contains('{'));
    let first_id = events.id(0);
    let mut seen = HashMap::default();
    for at in 0..events.len() {
        let id = if constant {
            first_id.as_ref().into()
        } else {
            events.id(at)
        };
        match seen.get(&id) {
            Some(first) => twice(&id, events.place(*first), events.place(at)),
            None => _ = seen.insert(id, at),
        }
    }
}

fn note_twice(
    notes: &mut Notes,
    (record, list, id): (&str, &str, &str),
    first: Place,
    second: Place,
) {
    notes.add(NoteCode::EventIdTwice, "", second, || {
        format!(
            "The event _id {record}:{list}:{id} is made twice, by {first} and {second}. \
             Add what tells them apart to the record _id or the event _id, \
             or remove one from the file."
        )
    });
}

fn note_missing_results(
    record: &str,
    properties: &Properties,
    events: &Events,
    recipe: &Recipe,
    notes: &mut Notes,
) {
    for (name, expression) in &recipe.calculated {
        let (Some(expression), Some(values)) = (expression, events.field(name)) else {
            continue;
        };
        for at in (0..events.len()).filter(|at| values.numbers[*at].is_nan()) {
            let input = missing_input(expression, properties, events, at);
            let subject = input.map_or(name.clone(), |input| format!("{name} {input}"));
            notes.add(
                NoteCode::NoCalculatedValue,
                &subject,
                events.place(at),
                || {
                    let cause = match input.map(|input| (input, properties.get(input))) {
                        Some((input, Some(_))) => format!("{input} is not a number"),
                        Some((input, None)) => format!("{input} has no value"),
                        None => "it would divide by zero or be too large".to_owned(),
                    };
                    format!("{name} has no value where {cause}, as on {record}.")
                },
            );
        }
    }
}

fn missing_input<'a>(
    expression: &'a Expression,
    properties: &Properties,
    events: &Events,
    at: usize,
) -> Option<&'a str> {
    expression.names().find(|name| match events.field(name) {
        Some(values) => values.numbers.get(at).is_none_or(|number| number.is_nan()),
        None => properties.get(*name).and_then(Value::number).is_none(),
    })
}
