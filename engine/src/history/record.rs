//! Every state of one record.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::rebuilt::{Lasting, Rebuilt};
use super::{Claim, NEVER, Replay};
use crate::address::Place;
use crate::changes::{Change, Kind, Sink, What};
use crate::definition::or_default;
use crate::plan::Record;
use crate::series::{Lists, Series};
use crate::value::{Properties, Value};

/// The type of a record that was given none.
const UNTYPED: &str = "#Object";

/// What loads have said of a record.
#[derive(Clone, Debug, PartialEq)]
pub struct Stated {
    pub name: Option<String>,
    pub kind: String,
    pub properties: Properties,
    pub lists: Lists,
    pub series: Vec<Series>,
}

/// A part of a record that a load can set on its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Name,
    Type,
    Property(String),
    List(String),
    Series(String),
}

#[derive(Clone, Debug)]
pub struct RecordVersion {
    pub stated: Stated,
    pub place: Place,
    pub since: i32,
    pub until: i32,
}

impl Lasting for RecordVersion {
    fn until(&mut self) -> &mut i32 {
        &mut self.until
    }
}

/// The earliest first.
#[derive(Default)]
pub struct RecordHistory(pub Vec<RecordVersion>);

impl Default for Stated {
    fn default() -> Self {
        Self {
            name: None,
            kind: UNTYPED.to_owned(),
            properties: Properties::new(),
            lists: Lists::new(),
            series: Vec::new(),
        }
    }
}

impl Stated {
    /// What a file says of a record whose types are these.
    pub fn planned(record: &Record, (record_type, event_type): &(String, String)) -> Self {
        Self {
            name: record.name.clone(),
            kind: or_default(record_type, UNTYPED).to_owned(),
            properties: record.properties.clone(),
            lists: record.list_infos(event_type),
            series: record.series.clone(),
        }
    }

    pub fn aspects(&self) -> Vec<Aspect> {
        let name = self.name.as_ref().map(|_| Aspect::Name);
        let own = name
            .into_iter()
            .chain((self.kind != UNTYPED).then_some(Aspect::Type));
        own.chain(self.properties.keys().cloned().map(Aspect::Property))
            .chain(self.lists.keys().cloned().map(Aspect::List))
            .chain(self.series.iter().map(|own| Aspect::Series(own.id.clone())))
            .collect()
    }

    /// Takes these parts of another state. Nothing is taken away.
    pub fn take(&mut self, from: &Self, aspects: &[Aspect]) {
        for aspect in aspects {
            match aspect {
                Aspect::Name => self.name.clone_from(&from.name),
                Aspect::Type => self.kind.clone_from(&from.kind),
                Aspect::Property(name) => {
                    self.properties.extend(
                        from.properties
                            .get(name)
                            .map(|own| (name.clone(), own.clone())),
                    );
                }
                Aspect::List(name) => self.take_list(from, name),
                Aspect::Series(id) => {
                    let Some(series) = from.series.iter().find(|own| own.id == *id) else {
                        continue;
                    };
                    match self.series.iter_mut().find(|own| own.id == *id) {
                        Some(known) => known.clone_from(series),
                        None => self.series.push(series.clone()),
                    }
                }
            }
        }
    }

    fn take_list(&mut self, from: &Self, name: &str) {
        let Some(mut list) = from.lists.get(name).cloned() else {
            return;
        };
        if let Some(known) = self.lists.get(name).filter(|_| list.kind.is_empty()) {
            list.kind.clone_from(&known.kind);
        }
        self.lists.insert(name.to_owned(), list);
    }

    /// Its parts as people see them listed.
    fn shown(&self) -> Properties {
        let series = self.series.iter().map(|own| {
            let made = format!("{} {} {}", own.source.describe(), own.currency, own.units);
            (format!("series {}", own.id), made.trim().to_owned())
        });
        let name = self
            .name
            .iter()
            .map(|own| ("record name".to_owned(), own.clone()));
        let texts = name
            .chain([("record type".to_owned(), self.kind.clone())])
            .chain(series);
        self.properties
            .clone()
            .into_iter()
            .chain(texts.map(|own| (own.0, Value::Text(own.1))))
            .collect()
    }

    pub fn tell_changes(
        record: &str,
        place: Place,
        states: [Option<&Self>; 2],
        sink: &mut Sink<'_>,
    ) {
        let kind = match states {
            [None, Some(_)] => Kind::NewRecord,
            [Some(_), None] => Kind::RemovedRecord,
            [Some(old), Some(new)] if old != new => {
                let (old, new) = (old.shown(), new.shown());
                for name in new
                    .keys()
                    .chain(old.keys().filter(|own| !new.contains_key(*own)))
                {
                    let (old, new) = (old.get(name), new.get(name));
                    if old != new {
                        sink(Change {
                            kind: Kind::Property,
                            record,
                            what: What::Property { name, old, new },
                        });
                    }
                }
                return;
            }
            _ => return,
        };
        sink(Change {
            kind,
            record,
            what: What::Record(place),
        });
    }
}

impl RecordHistory {
    pub fn as_of(&self, load: i32) -> Option<&RecordVersion> {
        self.0
            .iter()
            .rev()
            .find(|own| own.since <= load && load < own.until)
    }

    pub fn current(&self) -> Option<&RecordVersion> {
        self.0.last().filter(|own| own.until == NEVER)
    }

    /// The record as the loads that count would leave it, from the load `number` on.
    pub(super) fn replayed(&self, replay: Replay<'_>, number: i32) -> Option<RecordVersion> {
        let mut said: Vec<(&[Aspect], &RecordVersion)> = Vec::new();
        for counted @ (load, claim) in replay.counted().take_while(|own| !own.1.is_removed) {
            let own = if replay.renames(counted) {
                let state = replay.arrival(*load).and_then(|own| own.state.as_ref());
                state.map(|(aspects, version)| (aspects.as_slice(), version))
            } else {
                claim.aspects.as_deref().zip(self.as_of(replay.kept(*load)))
            };
            // Of loads that said the same things, the last one hides the others.
            said.extend(own.filter(|own| !said.iter().any(|later| later.0 == own.0)));
            if claim.is_in_place() {
                break;
            }
        }
        let (mut stated, last) = (Stated::default(), said.first()?.1);
        said.iter()
            .rev()
            .for_each(|own| stated.take(&own.1.stated, own.0));
        stated.series.sort_by_key(|series| {
            last.stated
                .series
                .iter()
                .position(|own| own.id == series.id)
        });
        Some(RecordVersion {
            stated,
            place: last.place,
            since: number,
            until: NEVER,
        })
    }

    /// The same, less what only these loads said. At the horizon that would pass for the word of
    /// the earlier loads that they overwrote.
    pub(super) fn without(
        &self,
        loads: &HashSet<i32>,
        claims: &[(i32, Claim)],
        horizon: i32,
    ) -> Self {
        let mut versions = self.0.clone();
        for version in versions
            .iter_mut()
            .filter(|own| (own.since..own.until).contains(&horizon))
        {
            let stays = |aspect: &Aspect| {
                let says = |own: &&(i32, Claim)| {
                    own.0 < version.until
                        && own
                            .1
                            .aspects
                            .as_ref()
                            .is_some_and(|own| own.contains(aspect))
                };
                claims
                    .iter()
                    .find(says)
                    .is_none_or(|own| !loads.contains(&own.0))
            };
            let (kept, mut stated): (Vec<_>, _) = (
                version.stated.aspects().into_iter().filter(stays).collect(),
                Stated::default(),
            );
            stated.take(&version.stated, &kept);
            version.stated = stated;
        }
        Self(versions)
    }

    /// Its states as if only the loads of these steps had counted, from the first step on.
    pub(super) fn purge(&self, steps: &[(i32, Replay<'_>)]) -> Vec<RecordVersion> {
        let first = steps.first().map_or(NEVER, |own| own.0);
        let stays = |own: &&RecordVersion| own.since < first && first > steps[0].1.horizon;
        let mut rebuilt = Rebuilt::before(first, self.0.iter().filter(stays).cloned());
        for &(number, replay) in steps {
            let new = self.replayed(replay, number);
            if rebuilt.current().map(|own| &own.stated) != new.as_ref().map(|own| &own.stated) {
                rebuilt.replace(number, new);
            }
        }
        rebuilt.finish()
    }
}
