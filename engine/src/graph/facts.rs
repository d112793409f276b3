//! What a graph holds, with each text stored once.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::Datatype;
use crate::address::{Place, narrow};

/// A text among some [`Words`]. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Word(u32);

#[derive(Clone, Serialize, Deserialize)]
pub struct Words(IndexSet<Box<str>, RandomState>);

impl Default for Words {
    fn default() -> Self {
        Self(IndexSet::from_iter(["".into()]))
    }
}

impl Words {
    pub fn word(&mut self, text: &str) -> Word {
        let known = self.0.get_index_of(text);
        Word(narrow(
            known.unwrap_or_else(|| self.0.insert_full(text.into()).0),
        ))
    }

    pub fn text(&self, word: Word) -> &str {
        self.0.get_index(word.0 as usize).map_or("", |own| own)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum Class {
    Node,
    Attribute,
    Relation,
}

impl Class {
    /// In the order of their stored numbers, each with its name.
    pub const ALL: [(Self, &str); 3] = [
        (Self::Node, "node"),
        (Self::Attribute, "attribute"),
        (Self::Relation, "relation"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// What tells one fact from another. A node has one value for a key, but any number of targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    pub class: Class,
    pub node: Word,
    pub key: Word,
    pub target: Word,
}

impl Slot {
    pub fn of_node(node: Word) -> Self {
        Self::new(Class::Node, node, Word::default(), Word::default())
    }

    /// `value` counts only as a relation's target.
    pub fn new(class: Class, node: Word, key: Word, value: Word) -> Self {
        let target = if class == Class::Relation {
            value
        } else {
            Word::default()
        };
        Self {
            class,
            node,
            key,
            target,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held {
    /// An attribute's value, or a relation's target.
    pub value: Word,
    pub datatype: Datatype,
    /// The load whose file has it, and the cell there.
    pub origin: i32,
    pub place: Place,
    /// What the store finds its row by, or 0.
    pub row: i64,
}

impl Held {
    pub fn has_value_of(&self, other: &Self) -> bool {
        (self.value, self.datatype) == (other.value, other.datatype)
    }
}

pub type Facts = IndexMap<Slot, Held, RandomState>;
