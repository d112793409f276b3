//! How a graph's facts differ, before and after.

use super::{Class, FactRow, Facts, GraphChange, GraphPlan, Held, Slot, State, Statements, Words};
use crate::address::Place;
use crate::notes::{Note, NoteCode};
use crate::report::Report;
use crate::wording::count;

/// The facts of the nodes that something reaches.
pub struct Edit {
    pub words: Words,
    pub before: Facts,
    pub after: Facts,
}

#[derive(Clone, Copy)]
pub struct FactChange<'a> {
    pub slot: Slot,
    pub old: Option<&'a Held>,
    pub new: Option<&'a Held>,
}

impl FactChange<'_> {
    pub fn state(&self) -> State {
        match (self.old, self.new) {
            (None, _) => State::New,
            (_, None) => State::Deleted,
            (Some(old), Some(new)) if old.has_value_of(new) => State::Unchanged,
            _ => State::Changed,
        }
    }

    /// An unchanged fact is written again once it is there only because a later load held it.
    pub fn is_written(&self) -> bool {
        self.state() != State::Unchanged
            || self.old.map(|own| own.origin) != self.new.map(|own| own.origin)
    }
}

impl Edit {
    /// What statements make of stored facts, in the same words, as the load with this number.
    pub fn of(statements: &Statements, (words, before): (Words, Facts), load: i32) -> Self {
        let mut after = before.clone();
        statements.apply(&mut after, load);
        Self {
            words,
            before,
            after,
        }
    }

    /// Those that are written and, with statements, the unchanged ones that those name.
    pub fn changes<'a>(
        &'a self,
        stated: Option<&'a Statements>,
    ) -> impl Iterator<Item = FactChange<'a>> {
        let present = self.after.iter().map(|(slot, new)| FactChange {
            slot: *slot,
            old: self.before.get(slot),
            new: Some(new),
        });
        let gone = self
            .before
            .iter()
            .filter(|own| !self.after.contains_key(own.0));
        let gone = gone.map(|(slot, old)| FactChange {
            slot: *slot,
            old: Some(old),
            new: None,
        });
        present.chain(gone).filter(move |own| {
            own.is_written() || stated.is_some_and(|all| all.all.contains_key(&own.slot))
        })
    }

    /// A change as it is shown. Its cell is in the file of the statements, or else in its own.
    pub fn row(&self, change: FactChange<'_>, stated: Option<&Statements>) -> FactRow {
        let FactChange { slot, old, new } = change;
        let text = |word| self.words.text(word).to_owned();
        let causes = [slot, Slot::of_node(slot.node), Slot::of_node(slot.target)];
        let cause = |all: &Statements| {
            let mut found = causes.iter().filter_map(|own| all.all.get(own));
            found
                .clone()
                .find(|own| own.removes == new.is_none())
                .or(found.next())
                .map_or(Place::NONE, |own| own.place)
        };
        let held = new.or(old).copied().unwrap_or_default();
        FactRow {
            state: change.state(),
            class: slot.class,
            node: text(slot.node),
            key: text(slot.key),
            old: old.map(|own| text(own.value)),
            new: new.map(|own| text(own.value)),
            load: stated.is_none().then_some(held.origin),
            place: stated.map_or(held.place, cause),
        }
    }

    /// The counts and, with a plan, all its notes.
    pub fn report(&self, graph: &str, plan: Option<&GraphPlan>) -> Report {
        let mut all = GraphChange {
            name: graph.to_owned(),
            ..GraphChange::default()
        };
        let is_deleted = |node| {
            Some(Slot::of_node(node))
                .is_some_and(|own| self.before.contains_key(&own) && !self.after.contains_key(&own))
        };
        for change in self.changes(plan.map(|own| &own.statements)) {
            let slot = change.slot;
            all.count(slot.class, change.state());
            all.relations_lost += usize::from(
                change.new.is_none()
                    && slot.class == Class::Relation
                    && is_deleted(slot.target)
                    && !is_deleted(slot.node),
            );
        }
        let mut report = Report::default();
        if let Some(plan) = plan {
            report.note(plan.check(&self.before, &self.words).iter().cloned());
            let [nodes, lost] = [
                count(all.nodes.deleted, "node"),
                count(all.relations_lost, "relation"),
            ];
            let message = format!("The file deletes {nodes}. The nodes that stay lose {lost}.");
            report.note((all.nodes.deleted > 0).then(|| Note::new(NoteCode::NodesGo, message)));
        }
        Report {
            graph: Some(all),
            ..report
        }
    }
}
