//! Every version of the events of one list.

use std::sync::Arc;

use foldhash::HashSet;

use super::NEVER;
use super::rebuilt::Lasting;
use super::replaying::Arrived;
use crate::changes::{Change, Kind, Sink, What};
use crate::compare::agree;
use crate::events::{At, BLOCK, Events};

/// A block, with the load that replaced each event. A current one has none.
pub struct Past {
    pub events: Events,
    pub until: Vec<i32>,
}

#[derive(Default)]
pub struct ListHistory {
    pub name: String,
    /// The stored ones, and then one for each of `arrived`.
    pub(super) blocks: Vec<Past>,
    pub(super) arrived: Vec<Arrived>,
}

/// An event as it stood from one load up to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version {
    pub(super) block: usize,
    pub(super) at: usize,
    /// The load whose file it is from.
    pub origin: i32,
    pub since: i32,
    pub until: i32,
}

/// All of a list's current events after a change, and those that go to its history.
pub struct ListEdit {
    pub list: String,
    pub current: Vec<Past>,
    pub replaced: Vec<Past>,
}

impl Past {
    pub fn current(events: Events) -> Self {
        Self {
            events,
            until: Vec::new(),
        }
    }
}

impl Lasting for Version {
    fn until(&mut self) -> &mut i32 {
        &mut self.until
    }
}

/// The versions of one event.
#[derive(Clone, Copy)]
pub(super) struct Thread<'a> {
    /// The earliest first.
    pub stored: &'a [Version],
    /// What renamings bring under its id, once they are worked out again.
    pub arriving: &'a [Version],
}

impl Thread<'_> {
    pub fn as_of(self, load: i32) -> Option<Version> {
        let mut versions = self.stored.iter().rev().copied();
        versions.find(|own| own.since <= load && load < own.until)
    }
}

impl ListHistory {
    pub fn new(name: String, blocks: Vec<Past>) -> Self {
        Self {
            name,
            blocks,
            arrived: Vec::new(),
        }
    }

    pub fn event(&self, version: Version) -> At<'_> {
        (&self.blocks[version.block].events, version.at)
    }

    pub fn versions(&self) -> impl Iterator<Item = Version> {
        self.all_versions()
            .filter(|own| self.arrived(*own).is_none())
    }

    /// How a version came, unless it is a stored one.
    pub(super) fn arrived(&self, version: Version) -> Option<&Arrived> {
        let stored = self.blocks.len() - self.arrived.len();
        self.arrived.get(version.block.checked_sub(stored)?)
    }

    fn all_versions(&self) -> impl Iterator<Item = Version> {
        self.blocks
            .iter()
            .enumerate()
            .flat_map(|(block, Past { events, until })| {
                events
                    .loads
                    .iter()
                    .enumerate()
                    .map(move |(at, &origin)| Version {
                        block,
                        at,
                        origin,
                        since: origin.max(events.restored.get(at).copied().unwrap_or_default()),
                        until: until.get(at).copied().unwrap_or(NEVER),
                    })
            })
    }

    pub(super) fn each_thread(&self, mut visit: impl FnMut(Thread<'_>)) {
        let mut all: Vec<_> = self
            .all_versions()
            .map(|own| (self.event(own).0.id(own.at), own))
            .collect();
        let is_stored = |own: &Version| self.arrived(*own).is_none();
        let order = |own: &Version| (!is_stored(own), own.since);
        all.sort_by(|one, other| (&one.0, order(&one.1)).cmp(&(&other.0, order(&other.1))));
        let versions: Vec<_> = all.iter().map(|own| own.1).collect();
        let mut rest = versions.as_slice();
        for alike in all.chunk_by(|one, other| one.0 == other.0) {
            let (own, later) = rest.split_at(alike.len());
            let (stored, arriving) = own.split_at(own.partition_point(is_stored));
            visit(Thread { stored, arriving });
            rest = later;
        }
    }

    pub fn as_of(&self, load: i32) -> Vec<Events> {
        let versions = self
            .versions()
            .filter(|own| own.since <= load && load < own.until);
        self.pack(versions.collect())
            .into_iter()
            .map(|own| own.events)
            .collect()
    }

    /// These versions, in as few blocks as their shapes allow.
    pub fn pack(&self, mut versions: Vec<Version>) -> Vec<Past> {
        let events = |block: usize| &self.blocks[block].events;
        let first_alike = |block| {
            (0..block)
                .find(|own| events(*own).has_shape_of(events(block)))
                .unwrap_or(block)
        };
        let shapes: Vec<_> = (0..self.blocks.len()).map(first_alike).collect();
        versions.sort_by_key(|own| (shapes[own.block], events(own.block).time(own.at), own.since));
        let alike = versions.chunk_by(|one, other| shapes[one.block] == shapes[other.block]);
        alike
            .flat_map(|own| own.chunks(BLOCK))
            .map(|own| self.block(own))
            .collect()
    }

    fn block(&self, versions: &[Version]) -> Past {
        let picks: Vec<_> = versions.iter().map(|own| (own.block, own.at)).collect();
        let mut events = Events::gather(&picks, |block| &self.blocks[block].events);
        for (at, version) in versions.iter().enumerate() {
            // Its cells were those of a file that is purged.
            if std::mem::replace(&mut events.loads[at], version.origin) != version.origin {
                let fields = events
                    .fields
                    .iter_mut()
                    .map(|own| Arc::make_mut(&mut own.values));
                fields
                    .filter_map(|own| own.places.get_mut(at))
                    .for_each(|own| *own = Default::default());
            }
        }
        let restored = versions
            .iter()
            .map(|own| if own.since > own.origin { own.since } else { 0 });
        events.restored = Some(restored)
            .filter(|own| own.clone().any(|load| load > 0))
            .into_iter()
            .flatten()
            .collect();
        Past {
            events,
            until: versions.iter().map(|own| own.until).collect(),
        }
    }

    pub fn edit(&self, versions: Vec<Version>) -> ListEdit {
        let (current, replaced) = versions.into_iter().partition(|own| own.until == NEVER);
        ListEdit {
            list: self.name.clone(),
            current: self.pack(current),
            replaced: self.pack(replaced),
        }
    }

    fn tell(
        &self,
        record: &str,
        kind: Option<Kind>,
        [old, new]: [Option<Version>; 2],
        sink: &mut Sink<'_>,
    ) {
        let (old, new) = (
            old.map(|own| self.event(own)),
            new.map(|own| self.event(own)),
        );
        if let Some(kind) = kind.or_else(|| Kind::between(old, new)) {
            sink(Change {
                kind,
                record,
                what: What::Event {
                    list: &self.name,
                    old,
                    new,
                },
            });
        }
    }

    pub fn tell_changes(&self, record: &str, loads: [i32; 2], sink: &mut Sink<'_>) {
        self.each_thread(|thread| {
            self.tell(record, None, loads.map(|own| thread.as_of(own)), sink)
        });
    }

    /// Makes each event what `next` says of its versions, as the load `number`. With it may come
    /// the kind of change to tell, in place of what it seems.
    pub(super) fn change(
        &self,
        (record, number): (&str, i32),
        sink: &mut Sink<'_>,
        next: impl Fn(Thread<'_>, Option<Version>) -> (Option<Version>, Option<Kind>),
    ) -> Option<ListEdit> {
        let (mut versions, mut is_changed) = (Vec::new(), false);
        self.each_thread(|thread| {
            let old = thread
                .stored
                .last()
                .copied()
                .filter(|own| own.until == NEVER);
            let (new, kind) = next(thread, old);
            self.tell(record, kind, [old, new], sink);
            if self.is_same(old, new) {
                versions.extend(old);
            } else {
                is_changed = true;
                versions.extend(old.map(|own| Version {
                    until: number,
                    ..own
                }));
                versions.extend(new.map(|own| Version {
                    since: number,
                    until: NEVER,
                    ..own
                }));
            }
        });
        is_changed.then(|| self.edit(versions))
    }

    pub(super) fn is_same(&self, one: Option<Version>, other: Option<Version>) -> bool {
        one == other
            || one.zip(other).is_some_and(|(one, other)| {
                one.origin == other.origin && agree(self.event(one), self.event(other))
            })
    }

    /// Removes the events with these ids, or all.
    pub fn remove(
        &self,
        load: (&str, i32),
        ids: Option<&HashSet<&str>>,
        sink: &mut Sink<'_>,
    ) -> Option<ListEdit> {
        let stays =
            |own: &Version| ids.is_some_and(|ids| !ids.contains(&*self.event(*own).0.id(own.at)));
        self.change(load, sink, |_, old| (old.filter(stays), None))
    }

    /// Brings events that stood elsewhere into a list, as the load `number`.
    pub fn moved_in(
        list: &str,
        blocks: Vec<Events>,
        (record, number): (&str, i32),
        sink: &mut Sink<'_>,
    ) -> ListEdit {
        let blocks = blocks.into_iter().map(Past::current).collect();
        let moved = Self::new(list.to_owned(), blocks);
        moved
            .versions()
            .for_each(|own| moved.tell(record, None, [None, Some(own)], sink));
        moved.edit(
            moved
                .versions()
                .map(|own| Version {
                    since: number,
                    ..own
                })
                .collect(),
        )
    }
}
