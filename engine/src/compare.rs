//! What planned events change in the stored ones. Events are the same if their ids are.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::changes::Kind;
use crate::definition::is_default;
use crate::event_ids::EventIds;
use crate::events::{At, Events, Values};
use crate::wording::grouped;

/// Counts of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Changes {
    pub new: usize,
    pub revised: usize,
    pub unchanged: usize,
    /// Those that the loader made earlier and the file does not have. They are kept.
    pub absent: usize,
    /// Only an undo, a removal or a renaming removes any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: usize,
    /// Those that an undo leaves, since a later load changed or also held them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: usize,
}

impl Changes {
    /// `Events: 9 new, 2 revised, 610 unchanged.`
    pub fn summary(self) -> String {
        let always = [
            (self.new, "new"),
            (self.revised, "revised"),
            (self.unchanged, "unchanged"),
        ];
        let rare = [
            (self.absent, "absent"),
            (self.removed, "removed"),
            (self.kept, "kept for later loads"),
        ];
        let counts = always
            .into_iter()
            .chain(rare.into_iter().filter(|own| own.0 > 0));
        let counts: Vec<_> = counts
            .map(|(count, word)| format!("{} {word}", grouped(count)))
            .collect();
        format!("Events: {}.", counts.join(", "))
    }

    pub fn count(&mut self, kind: Kind) {
        match kind {
            Kind::New => self.new += 1,
            Kind::Revised | Kind::Rounding => self.revised += 1,
            Kind::Unchanged => self.unchanged += 1,
            Kind::AbsentInside | Kind::AbsentOutside => self.absent += 1,
            Kind::Removed => self.removed += 1,
            Kind::Kept => self.kept += 1,
            Kind::NewRecord | Kind::AbsentRecord | Kind::RemovedRecord | Kind::Property => {}
        }
    }
}

/// What becomes of a stored event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Unchanged,
    Revised,
    NotInFile,
}

#[derive(Debug)]
pub struct Difference {
    /// For each stored block, the fate of each of its events.
    pub fates: Vec<Vec<Fate>>,
    /// The positions of the planned events that are new or revised.
    pub incoming: Vec<usize>,
    /// For each planned event, the stored block and position that have its id.
    pub twins: Vec<Option<(u32, u32)>>,
}

/// Whether two events of one id have the same time and values.
pub fn agree(one: At<'_>, other: At<'_>) -> bool {
    one.0.timeline.instant(one.1) == other.0.timeline.instant(other.1)
        && FieldPairs::new(one.0, other.0).agree(one.1, other.1)
}

/// Compares the events planned for a list with the blocks stored for it.
pub fn compare<'a>(planned: &Events, stored: impl Iterator<Item = &'a Events>) -> Difference {
    let by_id = OnceCell::new();
    let mut unchanged = vec![false; planned.len()];
    let mut twins = vec![None; planned.len()];
    let mut fates_of = |(index, block): (u32, &Events)| {
        let pairs = FieldPairs::new(block, planned);
        let mut finder = Finder::new(block, planned, &by_id);
        let mut fate = |at| {
            let Some(twin) = finder.find(at) else {
                return Fate::NotInFile;
            };
            unchanged[twin] = block.timeline.instant(at) == planned.timeline.instant(twin)
                && pairs.agree(at, twin);
            twins[twin] = Some((index, crate::address::narrow(at)));
            if unchanged[twin] {
                Fate::Unchanged
            } else {
                Fate::Revised
            }
        };
        (0..block.len()).map(&mut fate).collect()
    };
    let fates = (0..).zip(stored).map(&mut fates_of).collect();
    let incoming: Vec<_> = (0..planned.len()).filter(|at| !unchanged[*at]).collect();
    Difference {
        fates,
        incoming,
        twins,
    }
}

/// Finds the planned event that has a stored event's id.
struct Finder<'a, 'b> {
    block: &'b Events,
    planned: &'a Events,
    by_id: &'b OnceCell<HashMap<Cow<'a, str>, usize>>,
    same_pattern: bool,
    next: usize,
}

impl<'a, 'b> Finder<'a, 'b> {
    fn new(
        block: &'b Events,
        planned: &'a Events,
        by_id: &'b OnceCell<HashMap<Cow<'a, str>, usize>>,
    ) -> Self {
        let first = block.timeline.times.first();
        Self {
            block,
            planned,
            by_id,
            same_pattern: matches!(block.ids, EventIds::Derived(_)) && block.ids == planned.ids,
            next: (planned.timeline.times).partition_point(|time| Some(time) < first),
        }
    }

    fn find(&mut self, at: usize) -> Option<usize> {
        let (planned, instant) = (self.planned, self.block.timeline.instant(at));
        // One pattern and one instant make one id, so the usual case writes no id at all.
        if self.same_pattern {
            while self.next < planned.len() && planned.time(self.next) < instant.time {
                self.next += 1;
            }
            if self.next < planned.len() && planned.timeline.instant(self.next) == instant {
                return Some(self.next);
            }
        }
        let ids = || (0..planned.len()).map(|at| (planned.id(at), at)).collect();
        self.by_id
            .get_or_init(ids)
            .get(&*self.block.id(at))
            .copied()
    }
}

/// Each field that either side has, on both sides.
struct FieldPairs<'a> {
    same_dataset: bool,
    pairs: Vec<(Option<&'a Values>, Option<&'a Values>)>,
}

impl<'a> FieldPairs<'a> {
    fn new(stored: &'a Events, planned: &'a Events) -> Self {
        let only_planned = planned
            .fields
            .iter()
            .filter(|own| stored.field(&own.name).is_none());
        let fields = stored.fields.iter().chain(only_planned);
        Self {
            same_dataset: stored.dsid == planned.dsid,
            pairs: (fields.map(|own| (stored.field(&own.name), planned.field(&own.name))))
                .collect(),
        }
    }

    fn agree(&self, stored: usize, planned: usize) -> bool {
        self.same_dataset
            && self.pairs.iter().all(|(old, new)| {
                old.and_then(|old| old.get(stored)) == new.and_then(|new| new.get(planned))
            })
    }
}
