//! What a load held of each record, whether it changed anything or not.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Aspect;
use crate::definition::is_default;
use crate::events::{At, Events};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    pub record: String,
    /// What it said of the record itself. `None` where it only removed or restored something.
    #[serde(skip)]
    pub aspects: Option<Arc<[Aspect]>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lists: Vec<HeldList>,
    /// Whether it removed the record, with all its events.
    #[serde(skip_serializing_if = "is_default")]
    pub is_removed: bool,
    /// The single events that it removed, in order. They are digests, since a purge of the file
    /// that brought an event leaves this claim, and must not leave the event's id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<u64>,
    /// The record that it renamed to this one, which is the same where only lists or events got
    /// other ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Its position in [`Claims::aspects`], from 1.
    #[serde(skip_serializing_if = "is_default")]
    shape: usize,
}

/// The load held each event of this list, as it left the list, whose time is in one of the runs,
/// except those named.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HeldList {
    list: String,
    /// First and last times, both included.
    runs: Vec<(i64, i64)>,
    /// The ids of events that it did not have, though it had others of their time, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    except: Vec<String>,
}

/// Claims as they are stored: most records of a file have the same aspects.
#[derive(Default, Serialize, Deserialize)]
pub struct Claims {
    aspects: Vec<Arc<[Aspect]>>,
    records: Vec<Claim>,
}

impl Claim {
    pub fn on(record: &str) -> Self {
        Self {
            record: record.to_owned(),
            ..Self::default()
        }
    }

    /// Whether it renamed lists or events of a record that kept its id.
    pub fn is_in_place(&self) -> bool {
        self.from.as_ref() == Some(&self.record)
    }

    pub(super) fn set_removed<'a>(&mut self, events: impl Iterator<Item = (&'a str, At<'a>)>) {
        self.removed = events.map(|(list, event)| digest(list, event)).collect();
        self.removed.sort_unstable();
    }

    pub(super) fn removes(&self, list: &str, event: At<'_>) -> bool {
        self.is_removed
            || !self.removed.is_empty() && self.removed.binary_search(&digest(list, event)).is_ok()
    }

    pub fn holds(&self, list: &str, (events, at): At<'_>) -> bool {
        let time = events.time(at);
        self.lists.iter().filter(|own| own.list == list).any(|own| {
            let run = own.runs.get(own.runs.partition_point(|run| run.1 < time));
            run.is_some_and(|run| run.0 <= time)
                && (own.except.is_empty()
                    || own
                        .except
                        .binary_search(&events.id(at).into_owned())
                        .is_err())
        })
    }
}

/// FNV-1a of an event's list and id. It is stored, so it cannot be a hash that changes by release.
fn digest(list: &str, (events, at): At<'_>) -> u64 {
    let name = format!("{list}:{}", events.id(at));
    name.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

impl HeldList {
    /// `others` are the list's stored events that are not among those held.
    pub fn new<'a>(list: &str, held: &Events, others: impl IntoIterator<Item = At<'a>>) -> Self {
        let times = &held.timeline.times;
        let (mut breaks, mut except) = (vec![0, times.len()], Vec::new());
        for (events, at) in others {
            match times.binary_search(&events.time(at)) {
                Ok(_) => except.push(events.id(at).into_owned()),
                Err(next) => breaks.push(next),
            }
        }
        except.sort();
        breaks.sort_unstable();
        breaks.dedup();
        let runs = breaks
            .array_windows()
            .map(|&[one, next]| (times[one], times[next - 1]))
            .collect();
        Self {
            list: list.to_owned(),
            runs,
            except,
        }
    }
}

impl FromIterator<Claim> for Claims {
    fn from_iter<All: IntoIterator<Item = Claim>>(all: All) -> Self {
        let mut shapes = indexmap::IndexSet::new();
        let number = |mut claim: Claim| {
            claim.shape = claim
                .aspects
                .take()
                .map_or(0, |own| shapes.insert_full(own).0 + 1);
            claim
        };
        let records = all.into_iter().map(number).collect();
        Self {
            aspects: shapes.into_iter().collect(),
            records,
        }
    }
}

impl Claims {
    pub fn each(self) -> impl Iterator<Item = Claim> {
        self.records.into_iter().map(move |claim| Claim {
            aspects: claim
                .shape
                .checked_sub(1)
                .and_then(|at| self.aspects.get(at).cloned()),
            ..claim
        })
    }
}
