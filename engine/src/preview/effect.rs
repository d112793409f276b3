//! What the difference between two loaders does to one file.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::compare::{Fate, compare};
use crate::events::{Events, FieldValue};
use crate::notes::Level;
use crate::numbers::shown;
use crate::plan::{Plan, Record};

/// How many changes of a kind are listed. They are all counted.
const LISTED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// What keeps each of the two from loading the file.
    pub problems: [Vec<String>; 2],
    /// What becomes of the records' ids, their properties, their series, event ids and values.
    pub records: Changed,
    pub properties: Changed,
    pub series: Changed,
    pub events: Changed,
    pub values: Changed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changed {
    pub count: usize,
    /// What changes, with its text before and after. An empty text is something not made.
    pub first: Vec<[String; 3]>,
}

impl Changed {
    fn add(&mut self, describe: impl FnOnce() -> [String; 3]) {
        self.count += 1;
        if self.first.len() < LISTED {
            self.first.push(describe());
        }
    }
}

/// Pairs things by their names, and those that are left by the cells that they come from.
fn paired<'a, T, Name: Eq + std::hash::Hash>(
    before: &'a [T],
    after: &'a [T],
    name: impl Fn(&'a T) -> Name,
    cell: impl Fn(&T) -> i64,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    let mut by_name: HashMap<_, _> = after
        .iter()
        .zip(0..)
        .map(|(own, at)| (name(own), at))
        .collect();
    let named: Vec<Option<usize>> = before
        .iter()
        .map(|own| by_name.remove(&name(own)))
        .collect();
    let mut rest: Vec<_> = by_name.into_values().collect();
    rest.sort_unstable();
    let mut by_cell: HashMap<_, _> = rest.iter().map(|at| (cell(&after[*at]), *at)).collect();
    let mut is_taken = vec![false; after.len()];
    let pair = |(own, twin): (&'a T, Option<usize>)| {
        let twin = twin.or_else(|| by_cell.remove(&cell(own)));
        twin.iter().for_each(|at| is_taken[*at] = true);
        (Some(own), twin.map(|at| &after[at]))
    };
    let mut pairs: Vec<_> = before.iter().zip(named).map(pair).collect();
    pairs.extend(
        rest.into_iter()
            .filter(|at| !is_taken[*at])
            .map(|at| (None, Some(&after[at]))),
    );
    pairs
}

impl Effect {
    pub(super) fn of(before: &Plan, after: &Plan) -> Self {
        let problems = |plan: &Plan| {
            plan.notes
                .of_level(Level::Problem)
                .into_iter()
                .map(|own| own.message)
                .collect()
        };
        let mut effect = Self {
            problems: [problems(before), problems(after)],
            ..Self::default()
        };
        if effect.problems.iter().any(|own| !own.is_empty()) {
            return effect;
        }
        for (old, new) in paired(
            &before.records,
            &after.records,
            |own| &own.id,
            |own| own.place.0,
        ) {
            let [old_id, new_id] =
                [old, new].map(|own| own.map(|own| own.id.clone()).unwrap_or_default());
            if old_id != new_id {
                let place = old.or(new).map(|own| own.place).unwrap_or_default();
                effect.records.add(|| [place.to_string(), old_id, new_id]);
            }
            if let Some((old, new)) = old.zip(new) {
                effect.compare_records(old, new);
            }
        }
        effect
    }

    fn compare_records(&mut self, old: &Record, new: &Record) {
        let properties = |record: &Record| {
            let name = record.name.clone().map(|own| ("name".to_owned(), own));
            let texts = record
                .properties
                .iter()
                .map(|own| (own.0.clone(), own.1.text().into_owned()));
            name.into_iter().chain(texts).collect()
        };
        add_pairs(&mut self.properties, &new.id, [old, new].map(properties));
        let series = |record: &Record| {
            let text = |own: &crate::series::Series| {
                let calendar = own.calendar.map(|calendar| {
                    format!("{} {}", calendar.title(), own.method.title().to_lowercase())
                });
                let zeros = if own.missing_as_zero {
                    "missing as zero"
                } else {
                    ""
                };
                let parts = [
                    &own.source.describe(),
                    &own.currency,
                    &own.units,
                    &calendar.unwrap_or_default(),
                    zeros,
                    &own.name,
                ];
                parts
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            record
                .series
                .iter()
                .map(|own| (own.id.clone(), text(own)))
                .collect()
        };
        add_pairs(&mut self.series, &new.id, [old, new].map(series));
        for (old_list, new_list) in paired(
            &old.lists,
            &new.lists,
            |own| &own.name,
            |own| own.events.place(0).0,
        ) {
            let lists =
                [old_list, new_list].map(|own| own.map(|own| (own.name.as_str(), &own.events)));
            let is_same = old_list.zip(new_list).is_some_and(|(old, new)| {
                let difference = compare(&new.events, [&old.events].into_iter());
                let is_kept = difference
                    .fates
                    .iter()
                    .flatten()
                    .all(|own| *own == Fate::Unchanged);
                old.name == new.name && is_kept && difference.incoming.is_empty()
            });
            if !is_same {
                self.compare_lists(&new.id, lists);
            }
        }
    }

    fn compare_lists(&mut self, record: &str, lists: [Option<(&str, &Events)>; 2]) {
        let [old, new] = lists.map(|list| {
            let events = list.into_iter().flat_map(|(name, events)| {
                (0..events.len()).map(move |at| (format!("{name}:{}", events.id(at)), events, at))
            });
            events.collect::<Vec<_>>()
        });
        for (old, new) in paired(&old, &new, |own| &own.0, |own| own.1.place(own.2).0) {
            let [old_id, new_id] = [old, new].map(|own| own.map_or("", |own| &own.0));
            if old_id != new_id {
                self.events
                    .add(|| [record, old_id, new_id].map(str::to_owned));
            }
            if let Some((old, new)) = old.zip(new) {
                let subject = format!("{record}:{new_id}");
                add_pairs(
                    &mut self.values,
                    &subject,
                    [old, new].map(|own| fields(own.1, own.2)),
                );
            }
        }
    }
}

fn fields(events: &Events, at: usize) -> Vec<(String, String)> {
    let text = |value: FieldValue<'_>| match value {
        FieldValue::Number(number) => shown(number),
        FieldValue::Text(text) => text.to_owned(),
    };
    let fields = events
        .fields
        .iter()
        .filter_map(|own| Some((own.name.clone(), text(own.values.get(at)?))));
    let time = ("time".to_owned(), events.timeline.instant(at).rfc3339());
    fields
        .chain([time])
        .chain(events.dsid.clone().map(|own| ("_dsid".to_owned(), own)))
        .collect()
}

/// Adds each name whose text differs between two lists of names and texts.
fn add_pairs(changed: &mut Changed, subject: &str, [old, new]: [Vec<(String, String)>; 2]) {
    let text = |pairs: &[(String, String)], name: &str| {
        pairs
            .iter()
            .find(|own| own.0 == name)
            .map(|own| own.1.clone())
            .unwrap_or_default()
    };
    let added = new
        .iter()
        .filter(|own| !old.iter().any(|other| other.0 == own.0));
    for (name, _) in old.iter().chain(added) {
        let (before, after) = (text(&old, name), text(&new, name));
        if before != after {
            changed.add(|| [format!("{subject} {name}"), before, after]);
        }
    }
}
