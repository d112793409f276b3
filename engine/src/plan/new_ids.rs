//! What edited templates would call the records, lists and events that are stored.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::definition::Definition;
use crate::events::Events;
use crate::extract::Vocabulary;
use crate::history::Stated;

/// What a change of ids would leave behind under the old ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftBehind {
    pub records: usize,
    pub events: usize,
    /// The first few, each with its old id and its new one.
    pub examples: Vec<[String; 2]>,
    /// Why they cannot be renamed, if they cannot.
    pub hindrance: Option<String>,
}

pub struct Renamer {
    recipes: [Recipe; 2],
    templates: Templates,
}

/// All that a renaming goes by. It is kept, since an undo of an earlier load renames again.
#[derive(Serialize, Deserialize)]
pub struct Templates {
    /// The loader before and after, each with its set and types.
    pub loaders: [Definition; 2],
    /// That of the loader's last file.
    pub vocabulary: Option<Vocabulary>,
}

/// A record under its new ids.
pub struct Renamed {
    pub id: String,
    pub stated: Stated,
    /// Each list's name and its events, in the order in which they were given.
    pub lists: Vec<(String, Vec<Events>)>,
}

impl Definition {
    /// Whether it would give anything another id than this one does.
    pub fn has_other_ids_than(&self, other: &Self) -> bool {
        self.clone().with_ids_of(other) != *self
    }

    pub fn with_ids_of(mut self, other: &Self) -> Self {
        let (records, events) = (other.records.clone(), other.events.clone());
        (self.records.id, self.records.aliases) = (records.id, records.aliases);
        (self.records.capitals, self.records.compact) = (records.capitals, records.compact);
        (self.events.list, self.events.id) = (events.list, events.id);
        self
    }
}

impl Renamer {
    /// `None` where either loader has a mistake.
    pub fn new(templates: Templates) -> Option<Self> {
        let compile = |own| {
            let (recipe, mistakes) = Recipe::compile(own, templates.vocabulary.as_ref());
            mistakes.is_empty().then_some(recipe)
        };
        let recipes = [
            compile(&templates.loaders[0])?,
            compile(&templates.loaders[1])?,
        ];
        Some(Self { recipes, templates })
    }

    pub fn templates(&self) -> &Templates {
        &self.templates
    }

    /// What the old templates did not make keeps its id.
    ///
    /// # Errors
    /// With the reason why the record cannot be renamed.
    pub fn rename(
        &self,
        id: &str,
        stated: &Stated,
        lists: Vec<(String, Vec<Events>)>,
    ) -> Result<Renamed, String> {
        let ([old, new], mut properties) = (&self.recipes, stated.properties.clone());
        new.add_properties(&mut properties)?;
        let is_own = old
            .record_id(&stated.properties)
            .is_ok_and(|own| old.kept(own) == id);
        let mut renamed = Renamed {
            id: if is_own {
                new.kept(new.record_id(&properties)?)
            } else {
                id.to_owned()
            },
            stated: Stated {
                lists: Default::default(),
                ..stated.clone()
            },
            lists: Vec::new(),
        };
        for (name, mut blocks) in lists {
            let info = stated.lists.get(&name);
            let span = info
                .map(|own| own.span)
                .filter(|own| old.list_name(&stated.properties, *own) == Ok(name.clone()));
            let next = span.map_or(Ok(name.clone()), |own| new.list_name(&properties, own))?;
            for block in blocks.iter_mut().filter(|_| span.is_some()) {
                if old.event_ids(&stated.properties, block, &[])
                    != new.event_ids(&properties, block, &[])
                {
                    block.ids = new.event_ids(&properties, block, &[]);
                }
            }
            let mut ids = HashSet::default();
            let twice = blocks
                .iter()
                .flat_map(|own| (0..own.len()).map(|at| own.id(at)))
                .find(|own| !ids.insert(own.clone()));
            if let Some(twice) = twice {
                return Err(format!("two of its events would get the _id {twice}"));
            }
            if renamed.lists.iter().any(|own| own.0 == next) {
                return Err(format!("two of its lists would become {next}"));
            }
            renamed
                .stated
                .lists
                .extend(info.map(|own| (next.clone(), own.clone())));
            renamed.lists.push((next, blocks));
        }
        Ok(renamed)
    }
}
