//! What a file says of a graph's facts, and what that makes of them.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::headers::Action;
use super::{Class, Datatype, Facts, Held, Slot, Word, Words};
use crate::address::Place;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Statement {
    pub value: Word,
    pub datatype: Datatype,
    pub place: Place,
    pub removes: bool,
    /// Whether it takes the place of another value, or of the key's other targets.
    pub replaces: bool,
    /// For a node: whether it is only referred to, and so must be there already.
    #[serde(skip)]
    pub is_required: bool,
}

impl Statement {
    pub fn new(
        action: Action,
        Held {
            value,
            datatype,
            place,
            ..
        }: Held,
    ) -> Self {
        Self {
            value,
            datatype,
            place,
            removes: action == Action::Delete,
            replaces: action == Action::Update,
            is_required: false,
        }
    }

    pub fn held(&self, origin: i32) -> Held {
        Held {
            value: self.value,
            datatype: self.datatype,
            place: self.place,
            origin,
            row: 0,
        }
    }
}

/// These are kept with each load, so that an undo or a purge can apply them again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Statements {
    pub words: Words,
    pub(super) all: IndexMap<Slot, Statement, RandomState>,
}

impl Statements {
    /// The same, in other words, which they are added to.
    pub fn in_words(self, words: &mut Words) -> Self {
        let mut own = |word| words.word(self.words.text(word));
        let translated = |(slot, statement): (&Slot, &Statement)| {
            let slot = Slot::new(slot.class, own(slot.node), own(slot.key), own(slot.target));
            (
                slot,
                Statement {
                    value: own(statement.value),
                    ..*statement
                },
            )
        };
        Self {
            all: self.all.iter().map(translated).collect(),
            words: Words::default(),
        }
    }

    /// Only those of this load's statements that are still true of these facts, whose words these
    /// are, and have been since. They then replace and remove nothing.
    pub fn still_true(self, load: i32, (words, facts): (&Words, &Facts)) -> Self {
        let mut words = words.clone();
        let mut all = self.in_words(&mut words).all;
        all.retain(|slot, own| {
            own.replaces = false;
            let is_its = |held: &Held| held.origin <= load && held.has_value_of(&own.held(load));
            !own.removes && facts.get(slot).is_some_and(is_its)
        });
        let mut used = Words::default();
        let all = Self { words, all }.in_words(&mut used).all;
        Self { words: used, all }
    }

    /// The nodes whose facts they may change, each with whether it is deleted. Relations to those
    /// that are go too.
    pub fn nodes(&self) -> impl Iterator<Item = (Word, bool)> {
        let reached = self
            .all
            .iter()
            .filter(|own| own.0.class == Class::Node || own.1.removes);
        reached.map(|(slot, own)| (slot.node, slot.class == Class::Node && own.removes))
    }

    /// A fact that is there already keeps its load and its cell.
    pub fn apply(&self, facts: &mut Facts, load: i32) {
        let deleted: HashSet<_> = self.nodes().filter(|own| own.1).map(|own| own.0).collect();
        let replacing = self
            .all
            .iter()
            .filter(|own| own.0.class == Class::Relation && own.1.replaces);
        let cleared: HashSet<_> = replacing.map(|own| (own.0.node, own.0.key)).collect();
        facts.retain(|slot, _| match self.all.get(slot) {
            Some(statement) => !statement.removes,
            None if deleted.contains(&slot.node) || deleted.contains(&slot.target) => false,
            None => slot.class != Class::Relation || !cleared.contains(&(slot.node, slot.key)),
        });
        facts.reserve(self.all.len().saturating_sub(facts.len()));
        for (slot, statement) in self.all.iter().filter(|own| !own.1.removes) {
            let new = statement.held(load);
            let held = facts.entry(*slot).or_insert(new);
            if !held.has_value_of(&new) {
                *held = new;
            }
        }
    }
}
