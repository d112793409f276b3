//! Every version of the events of one list.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Claim, NEVER, Replay};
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
    pub blocks: Vec<Past>,
}

/// An event as it stood from one load up to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version {
    block: usize,
    at: usize,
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

fn as_of(thread: &[Version], load: i32) -> Option<Version> {
    thread
        .iter()
        .rev()
        .find(|own| own.since <= load && load < own.until)
        .copied()
}

impl ListHistory {
    pub fn event(&self, version: Version) -> At<'_> {
        (&self.blocks[version.block].events, version.at)
    }

    pub fn versions(&self) -> impl Iterator<Item = Version> {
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

    /// Calls `visit` with the versions of each event, the earliest first.
    pub fn each_thread(&self, mut visit: impl FnMut(&[Version])) {
        let mut all: Vec<_> = self
            .versions()
            .map(|own| (self.event(own).0.id(own.at), own))
            .collect();
        all.sort_by(|one, other| (&one.0, one.1.since).cmp(&(&other.0, other.1.since)));
        let versions: Vec<_> = all.iter().map(|own| own.1).collect();
        let mut start = 0;
        for thread in all.chunk_by(|one, other| one.0 == other.0) {
            visit(&versions[start..start + thread.len()]);
            start += thread.len();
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
            self.tell(record, None, loads.map(|own| as_of(thread, own)), sink)
        });
    }

    /// Makes each event what `next` says of its versions, as the load `number`. With it may come
    /// the kind of change to tell, in place of what it seems.
    fn change(
        &self,
        (record, number): (&str, i32),
        sink: &mut Sink<'_>,
        next: impl Fn(&[Version], Option<Version>) -> (Option<Version>, Option<Kind>),
    ) -> Option<ListEdit> {
        let (mut versions, mut is_changed) = (Vec::new(), false);
        self.each_thread(|thread| {
            let old = thread.last().copied().filter(|own| own.until == NEVER);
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

    fn is_same(&self, one: Option<Version>, other: Option<Version>) -> bool {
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
        let moved = Self {
            name: list.to_owned(),
            blocks: blocks.into_iter().map(Past::current).collect(),
        };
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

    /// How a load left an event: `Some(None)` if it removed it, and `None` if it had no say.
    fn said(
        &self,
        thread: &[Version],
        (load, claim): &(i32, Claim),
        replay: Replay<'_>,
    ) -> Option<Option<Version>> {
        match as_of(thread, replay.kept(*load)) {
            _ if claim.is_removed => Some(None),
            Some(own) => (own.origin <= *load && claim.holds(&self.name, self.event(own)))
                .then_some(Some(own)),
            None => thread.iter().any(|own| own.until == *load).then_some(None),
        }
    }

    /// The last load that counts and had a say, with how it left the event.
    fn replayed(&self, thread: &[Version], replay: Replay<'_>) -> Option<(i32, Option<Version>)> {
        let mut claims = replay
            .counted()
            .take_while(|own| replay.kept(own.0) >= thread[0].since);
        claims.find_map(|own| Some((own.0, self.said(thread, own, replay)?)))
    }

    /// Replays the events that the load `target` had a say in, once it is undone or redone.
    pub fn replay(
        &self,
        load: (&str, i32),
        target: i32,
        replay: Replay<'_>,
        sink: &mut Sink<'_>,
    ) -> Option<ListEdit> {
        let claim = replay.claims.iter().find(|own| own.0 == target)?;
        self.change(load, sink, |thread, old| {
            if self.said(thread, claim, replay).is_none() {
                return (old, None);
            }
            let (by, new) = self.replayed(thread, replay).unwrap_or_default();
            let is_kept =
                by > target && new.is_some() && thread.iter().any(|own| own.since == target);
            (new, is_kept.then_some(Kind::Kept))
        })
    }

    /// The list as if the `gone` loads had never been. `steps` are the loads from the first of
    /// them on, each with what counts after it. What other files held too is theirs from now on.
    pub fn purge(&self, gone: &HashSet<i32>, steps: &[(i32, Replay<'_>)]) -> ListEdit {
        let mut versions = Vec::new();
        self.each_thread(|thread| {
            let Some((first, last)) = steps.first().map(|own| own.0).zip(steps.last()) else {
                return;
            };
            let mut rebuilt: Vec<_> = thread
                .iter()
                .copied()
                .filter(|own| own.since < first && !gone.contains(&own.origin))
                .collect();
            rebuilt
                .last_mut()
                .filter(|own| own.until >= first)
                .into_iter()
                .for_each(|own| own.until = NEVER);
            for &(number, replay) in steps {
                // A load that only adds itself to those that count changes what it has a say in.
                let added = replay
                    .claims
                    .first()
                    .filter(|own| own.0 > first && replay.counting.contains(&own.0));
                if added.is_some_and(|own| self.said(thread, own, replay).is_none()) {
                    continue;
                }
                let new = self
                    .replayed(thread, replay)
                    .and_then(|own| own.1)
                    .map(|own| {
                        let held = |claim: &&(i32, Claim)| {
                            !gone.contains(&claim.0)
                                && self
                                    .is_same(self.said(thread, claim, replay).flatten(), Some(own))
                        };
                        let heir = gone
                            .contains(&own.origin)
                            .then(|| last.1.claims.iter().rev().find(held))
                            .flatten();
                        Version {
                            origin: heir.map_or(own.origin, |own| own.0),
                            ..own
                        }
                    });
                let old = rebuilt.last_mut().filter(|own| own.until == NEVER);
                if !self.is_same(old.as_deref().copied(), new) {
                    old.into_iter().for_each(|own| own.until = number);
                    rebuilt.extend(new.map(|own| Version {
                        since: number,
                        until: NEVER,
                        ..own
                    }));
                }
            }
            versions.extend(rebuilt);
        });
        self.edit(versions)
    }
}
