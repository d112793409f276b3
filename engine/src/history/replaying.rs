//! What the loads that count make of the events of one list.

use foldhash::HashSet;

use super::list::Thread;
use super::rebuilt::Rebuilt;
use super::{Claim, ListEdit, ListHistory, NEVER, Past, Replay, Version};
use crate::changes::{Kind, Sink};
use crate::events::Events;

/// A block that a renaming brings. Each of its events is there since the last load that held it.
pub(super) struct Arrived {
    /// The number of its arrival.
    pub arrival: usize,
    /// For each event, whether the load that is undone or redone had written it.
    pub is_targets: Vec<bool>,
}

/// The last load that counts and had a say in an event, with how it left the event.
type Replayed = (i32, Option<Version>);

impl ListHistory {
    pub(super) fn receive(&mut self, events: Events, arrived: Arrived) {
        self.blocks.push(Past::current(events));
        self.arrived.push(arrived);
    }

    /// How a load left an event: `Some(None)` if it removed it, and `None` if it had no say.
    fn said(
        &self,
        thread: Thread<'_>,
        said: &(i32, Claim),
        replay: Replay<'_>,
    ) -> Option<Option<Version>> {
        let (load, claim) = said;
        if replay.renames(said) {
            let arrival = replay.arrival(*load)?.number;
            let mut arriving = thread.arriving.iter().copied();
            let brought =
                arriving.find(|own| self.arrived(*own).is_some_and(|own| own.arrival == arrival));
            return (brought.is_some() || claim.is_in_place()).then_some(brought);
        }
        let any = thread.stored.first().or(thread.arriving.first())?;
        if claim.removes(&self.name, self.event(*any)) {
            return Some(None);
        }
        let own = thread.as_of(replay.kept(*load))?;
        (own.origin <= *load && claim.holds(&self.name, self.event(own))).then_some(Some(own))
    }

    fn replayed(&self, thread: Thread<'_>, replay: Replay<'_>) -> Replayed {
        let first = thread.stored.first().filter(|_| thread.arriving.is_empty());
        let first = first.map_or(0, |own| own.since);
        let mut claims = replay
            .counted()
            .take_while(|own| replay.kept(own.0) >= first);
        match claims.find_map(|own| Some((own.0, self.said(thread, own, replay)?))) {
            Some((_, Some(own))) if self.arrived(own).is_some() => (own.since, Some(own)),
            other => other.unwrap_or_default(),
        }
    }

    fn was_written_by(&self, thread: Thread<'_>, target: i32) -> bool {
        let is_targets = |own: &Version| self.arrived(*own).is_some_and(|it| it.is_targets[own.at]);
        (thread.stored.iter()).any(|own| own.since == target || own.origin == target)
            || thread.arriving.iter().any(is_targets)
    }

    /// Gives a version from a file that is `gone` to the first other load that held it.
    fn inherited(
        &self,
        (thread, version): (Thread<'_>, Version),
        gone: &HashSet<i32>,
        replay: Replay<'_>,
    ) -> Version {
        if !gone.contains(&version.origin) {
            return version;
        }
        let held = |claim: &&(i32, Claim)| {
            !gone.contains(&claim.0)
                && self.is_same(self.said(thread, claim, replay).flatten(), Some(version))
        };
        let heir = replay.claims.iter().rev().find(held);
        Version {
            origin: heir.map_or(version.origin, |own| own.0),
            ..version
        }
    }

    /// The events that a renaming would find, in blocks, and which of them `target` had written.
    pub(super) fn found(
        &self,
        (target, gone): (i32, &HashSet<i32>),
        replay: Replay<'_>,
    ) -> Vec<(Events, Vec<bool>)> {
        let (mut versions, mut written) = (Vec::new(), HashSet::default());
        self.each_thread(|thread| {
            let (since, Some(version)) = self.replayed(thread, replay) else {
                return;
            };
            if self.was_written_by(thread, target) {
                written.insert(self.event(version).0.id(version.at));
            }
            versions.push(Version {
                since,
                ..self.inherited((thread, version), gone, replay)
            });
        });
        let marked = |Past { events, .. }| {
            let marks = (0..events.len()).map(|at| written.contains(&*events.id(at)));
            let marks = marks.collect();
            (events, marks)
        };
        self.pack(versions).into_iter().map(marked).collect()
    }

    /// Replays the events that the load `target` had a say in, once it is undone or redone.
    /// Through a renaming it can have a say in any.
    pub(super) fn replay(
        &self,
        load: (&str, i32),
        target: i32,
        replay: Replay<'_>,
        sink: &mut Sink<'_>,
    ) -> Option<ListEdit> {
        let is_renamed = (replay.claims.iter()).any(|own| own.0 >= target && replay.renames(own));
        let claim = replay.claims.iter().find(|own| own.0 == target);
        if !is_renamed && claim.is_none() {
            return None;
        }
        self.change(load, sink, |thread, old| {
            if !is_renamed && claim.is_some_and(|own| self.said(thread, own, replay).is_none()) {
                return (old, None);
            }
            let (by, new) = self.replayed(thread, replay);
            let is_kept = by > target && new.is_some() && self.was_written_by(thread, target);
            (new, is_kept.then_some(Kind::Kept))
        })
    }

    /// The list as if the `gone` loads had never been. `steps` are the loads from the first of
    /// them on, each with what counts after it. What other files held too is theirs from now on.
    pub(super) fn purge(&self, gone: &HashSet<i32>, steps: &[(i32, Replay<'_>)]) -> ListEdit {
        let (first, mut versions) = (steps.first().map_or(NEVER, |own| own.0), Vec::new());
        self.each_thread(|thread| {
            let stays = |own: &Version| own.since < first && !gone.contains(&own.origin);
            let mut rebuilt = Rebuilt::before(first, thread.stored.iter().copied().filter(stays));
            for &(number, replay) in steps {
                // A load that only adds itself to those that count changes what it has a say in.
                let added = replay
                    .claims
                    .first()
                    .filter(|own| own.0 > first && replay.counting.contains(&own.0));
                if added.is_some_and(|own| self.said(thread, own, replay).is_none()) {
                    continue;
                }
                let new = self.replayed(thread, replay).1;
                let new = new.map(|own| Version {
                    since: number,
                    ..self.inherited((thread, own), gone, replay)
                });
                if !self.is_same(rebuilt.current().copied(), new) {
                    rebuilt.replace(number, new);
                }
            }
            versions.extend(rebuilt.finish());
        });
        self.edit(versions)
    }
}
