//! A record with all its past, and the changes that are made to it without a file.

use foldhash::HashSet;

use super::{
    Chosen, Claim, HeldList, ListEdit, ListHistory, NEVER, RecordHistory, RecordVersion, Replay,
    Stated,
};
use crate::changes::Sink;
use crate::plan::{Renamed, Renamer};

#[derive(Default)]
pub struct Whole {
    pub id: String,
    pub record: RecordHistory,
    pub lists: Vec<ListHistory>,
}

/// What is to be written of one record.
pub struct RecordEdit {
    pub claim: Claim,
    /// The states that follow its current one, where that ends.
    pub states: Option<Vec<RecordVersion>>,
    pub lists: Vec<ListEdit>,
}

impl RecordEdit {
    pub fn changes_anything(&self) -> bool {
        self.states.is_some() || !self.lists.is_empty()
    }
}

impl Whole {
    pub fn event_count(&self) -> usize {
        self.lists
            .iter()
            .flat_map(|own| &own.blocks)
            .map(|own| own.events.len())
            .sum()
    }

    pub fn tell_changes(&self, loads: [i32; 2], sink: &mut Sink<'_>) {
        self.tell(loads.map(|own| self.record.as_of(own)), sink);
        self.lists
            .iter()
            .for_each(|own| own.tell_changes(&self.id, loads, sink));
    }

    fn tell(&self, versions: [Option<&RecordVersion>; 2], sink: &mut Sink<'_>) {
        Stated::tell_changes(
            &self.id,
            Default::default(),
            versions.map(|own| Some(&own?.stated)),
            sink,
        );
    }

    fn edit(
        &self,
        next: Option<RecordVersion>,
        lists: Vec<ListEdit>,
        sink: &mut Sink<'_>,
    ) -> RecordEdit {
        let current = self.record.current();
        self.tell([current, next.as_ref()], sink);
        let is_same = current.map(|own| &own.stated) == next.as_ref().map(|own| &own.stated);
        RecordEdit {
            claim: Claim::on(&self.id),
            states: (!is_same).then(|| next.into_iter().collect()),
            lists,
        }
    }

    pub fn remove(&self, chosen: &[&Chosen], number: i32, sink: &mut Sink<'_>) -> RecordEdit {
        let is_whole = chosen.iter().any(|own| own.event.is_empty());
        let remove = |list: &ListHistory| {
            let ids = chosen
                .iter()
                .filter(|own| own.list == list.name)
                .map(|own| own.event.as_str());
            let ids: Option<HashSet<_>> = (!is_whole).then(|| ids.collect());
            list.remove((&self.id, number), ids.as_ref(), sink)
        };
        let lists = self.lists.iter().filter_map(remove).collect();
        let mut edit = self.edit(
            self.record.current().filter(|_| !is_whole).cloned(),
            lists,
            sink,
        );
        edit.claim.is_removed = is_whole;
        let lists = edit.lists.iter().filter(|_| !is_whole);
        edit.claim.set_removed(lists.flat_map(|own| {
            let blocks = own.replaced.iter().map(|own| &own.events);
            let events = blocks.flat_map(|events| (0..events.len()).map(move |at| (events, at)));
            events.map(|event| (own.list.as_str(), event))
        }));
        edit
    }

    /// Undoes or redoes the load `target`, as the load `number`.
    pub(super) fn replay(
        &self,
        target: i32,
        replay: Replay<'_>,
        number: i32,
        sink: &mut Sink<'_>,
    ) -> RecordEdit {
        let lists = self
            .lists
            .iter()
            .filter_map(|own| own.replay((&self.id, number), target, replay, sink));
        self.edit(self.record.replayed(replay, number), lists.collect(), sink)
    }

    /// All that stays of the record and of its past.
    pub(super) fn purge(&self, gone: &HashSet<i32>, steps: &[(i32, Replay<'_>)]) -> RecordEdit {
        RecordEdit {
            claim: Claim::on(&self.id),
            states: Some(self.record.purge(steps)),
            lists: self
                .lists
                .iter()
                .map(|own| own.purge(gone, steps))
                .collect(),
        }
    }

    /// What the record leaves, and what it comes to. They are one edit where its own id stays.
    ///
    /// # Errors
    /// With the reason why it cannot be renamed.
    pub fn rename(
        &self,
        renamer: &Renamer,
        number: i32,
        sink: &mut Sink<'_>,
    ) -> Result<Vec<RecordEdit>, String> {
        let Some(current) = self.record.current() else {
            return Ok(Vec::new());
        };
        let now = |list: &ListHistory| (list.name.clone(), list.as_of(NEVER - 1));
        let Renamed { id, stated, lists } = renamer.rename(
            &self.id,
            &current.stated,
            self.lists.iter().map(now).collect(),
        )?;
        let (mut left, mut come, mut claim) = (Vec::new(), Vec::new(), Claim::on(&id));
        for (old, (name, blocks)) in self.lists.iter().zip(lists) {
            if id != self.id || (&name, &blocks) != (&old.name, &now(old).1) {
                left.extend(old.remove((&self.id, number), None, sink));
                claim
                    .lists
                    .extend(blocks.iter().map(|own| HeldList::new(&name, own, [])));
                come.push(ListHistory::moved_in(&name, blocks, (&id, number), sink));
            }
        }
        (claim.aspects, claim.from) = (Some(stated.aspects().into()), Some(self.id.clone()));
        let next = Some(RecordVersion {
            stated,
            since: number,
            ..current.clone()
        });
        if id == self.id {
            left.extend(come);
            let edit = (!left.is_empty()).then(|| RecordEdit {
                claim,
                ..self.edit(next, left, sink)
            });
            return Ok(edit.into_iter().collect());
        }
        let (mut gone, new) = (
            self.edit(None, left, sink),
            Self {
                id,
                ..Self::default()
            },
        );
        gone.claim.is_removed = true;
        Ok(vec![
            gone,
            RecordEdit {
                claim,
                ..new.edit(next, come, sink)
            },
        ])
    }
}
