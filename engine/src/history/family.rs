//! Records that renamings link. They are replayed together, since each renaming is made again of
//! what the loads that count had left under the old ids.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::replaying::Arrived;
use super::{Aspect, Claim, ListHistory, NEVER, RecordEdit, RecordVersion, Replay, Stated, Whole};
use crate::changes::Sink;
use crate::event_ids::EventIds;
use crate::events::Events;
use crate::plan::{Renamed, Renamer};

/// What is known of the loads of some records, and of all that renamings link to those.
pub struct Lineage {
    /// For each record, with their loads, the latest first.
    pub claims: HashMap<String, Vec<(i32, Claim)>>,
    /// The templates of each renaming, by its load.
    pub renamers: HashMap<i32, Renamer>,
    pub horizon: i32,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Load {renaming} renamed {record}, and after this it could not have: {reason}. Undo load \
     {renaming} first."
)]
pub struct Unrenamable {
    pub renaming: i32,
    record: String,
    reason: String,
}

/// What a renaming brings to a record, while certain earlier loads count.
pub(super) struct Arrival {
    /// Marks its blocks in the record's lists.
    pub number: usize,
    pub renaming: i32,
    pub state: Option<(Vec<Aspect>, RecordVersion)>,
}

pub struct Family<'a> {
    wholes: Vec<Whole>,
    lineage: &'a Lineage,
    /// The load that is undone or redone, or those that are purged.
    target: i32,
    gone: HashSet<i32>,
    /// By record, renaming and the earlier loads that count.
    arrivals: HashMap<(usize, i32, Vec<i32>), Arc<Arrival>>,
}

impl Lineage {
    /// The claims on a record up to a load.
    fn claims_on(&self, record: &str, last: i32) -> &[(i32, Claim)] {
        let claims = self.claims.get(record).map_or(&[][..], Vec::as_slice);
        &claims[claims.partition_point(|own| own.0 > last)..]
    }

    /// Whether a load that `counts` and `is_own` held a record up to the load `last`, under this id
    /// or one that it was renamed from.
    pub fn is_fed(
        &self,
        (record, last): (&str, i32),
        counts: &impl Fn(i32) -> bool,
        is_own: &impl Fn(i32) -> bool,
    ) -> bool {
        let mut claims = self.claims_on(record, last).iter();
        claims.any(|(load, claim)| {
            counts(*load)
                && match &claim.from {
                    Some(from) if from == record => false,
                    Some(from) => self.is_fed((from, load - 1), counts, is_own),
                    None => claim.aspects.is_some() && is_own(*load),
                }
        })
    }

    fn replay<'a>(
        &'a self,
        (record, last): (&str, i32),
        counting: &'a HashSet<i32>,
        arrivals: &'a [Arc<Arrival>],
    ) -> Replay<'a> {
        Replay {
            counting,
            claims: self.claims_on(record, last),
            arrivals,
            horizon: self.horizon,
        }
    }
}

impl<'a> Family<'a> {
    /// Most records were never renamed, and are a family of one.
    pub fn new(wholes: Vec<Whole>, lineage: &'a Lineage) -> Self {
        Self {
            wholes,
            lineage,
            target: 0,
            gone: HashSet::default(),
            arrivals: HashMap::default(),
        }
    }

    /// Undoes or redoes the load `target` as the load `number`, for all records or `only` one.
    ///
    /// # Errors
    /// When a renaming that counts would no longer give the ids that it gave.
    pub fn replay(
        mut self,
        (target, number): (i32, i32),
        counting: &HashSet<i32>,
        only: Option<&str>,
        sink: &mut Sink<'_>,
    ) -> Result<Vec<RecordEdit>, Unrenamable> {
        self.target = target;
        let mut edits = Vec::new();
        for at in 0..self.wholes.len() {
            if only.is_none_or(|only| only == self.wholes[at].id) {
                let arrivals = self.arrivals((at, number), counting)?;
                let whole = &self.wholes[at];
                let replay = (self.lineage).replay((&whole.id, number), counting, &arrivals);
                edits.push(whole.replay(target, replay, number, sink));
            }
        }
        Ok(edits)
    }

    /// All that stays of the records and of their past. `overwrote` are those of the loads that go
    /// whose predecessors' values are no longer kept. `countings` are the loads from the first
    /// that goes on, each with what counts after it.
    ///
    /// # Errors
    /// When a renaming would no longer give the ids that it gave.
    pub fn purge(
        mut self,
        (gone, overwrote): (&HashSet<i32>, &HashSet<i32>),
        countings: &[(i32, HashSet<i32>)],
    ) -> Result<Vec<RecordEdit>, Unrenamable> {
        let lineage = self.lineage;
        self.gone.clone_from(gone);
        for whole in &mut self.wholes {
            let claims = lineage.claims_on(&whole.id, NEVER);
            whole.record = whole.record.without(overwrote, claims, lineage.horizon);
        }
        let mut edits = Vec::new();
        for at in 0..self.wholes.len() {
            let mut steps = Vec::new();
            for (load, counting) in countings {
                let last = lineage.claims_on(&self.wholes[at].id, *load).first();
                if steps.is_empty() || last.is_some_and(|own| own.0 == *load) {
                    steps.push((*load, counting, self.arrivals((at, *load), counting)?));
                }
            }
            let whole = &self.wholes[at];
            let steps = steps.iter().map(|(load, counting, arrivals)| {
                (
                    *load,
                    lineage.replay((&whole.id, *load), counting, arrivals),
                )
            });
            edits.push(whole.purge(gone, &steps.collect::<Vec<_>>()));
        }
        Ok(edits)
    }

    /// What the renamings that count bring to a record, up to the load `last`.
    fn arrivals(
        &mut self,
        (at, last): (usize, i32),
        counting: &HashSet<i32>,
    ) -> Result<Vec<Arc<Arrival>>, Unrenamable> {
        let replay = (self.lineage).replay((&self.wholes[at].id, last), counting, &[]);
        let mut arrivals = Vec::new();
        for (renaming, claim) in replay.counted().filter(|own| replay.renames(own)) {
            let mut earlier: Vec<_> = counting
                .iter()
                .copied()
                .filter(|own| own < renaming)
                .collect();
            earlier.sort_unstable();
            let key = (at, *renaming, earlier);
            if !self.arrivals.contains_key(&key) {
                let from =
                    (self.wholes.iter()).position(|own| Some(&own.id) == claim.from.as_ref());
                let arrival = self.bring([from.unwrap_or(at), at], *renaming, counting)?;
                self.arrivals.insert(key.clone(), Arc::new(arrival));
            }
            arrivals.push(self.arrivals[&key].clone());
        }
        Ok(arrivals)
    }

    /// Makes a renaming of one record to another again, and adds its events to the latter's lists.
    fn bring(
        &mut self,
        [from, to]: [usize; 2],
        renaming: i32,
        counting: &HashSet<i32>,
    ) -> Result<Arrival, Unrenamable> {
        let arrivals = self.arrivals((from, renaming - 1), counting)?;
        let source = &self.wholes[from];
        let replay = (self.lineage).replay((&source.id, renaming - 1), counting, &arrivals);
        let mut arrival = Arrival {
            number: self.arrivals.len(),
            renaming,
            state: None,
        };
        let Some(state) = source.record.replayed(replay, renaming) else {
            return Ok(arrival);
        };
        let (mut lists, mut marks) = (Vec::new(), Vec::new());
        for list in &source.lists {
            let found = list.found((self.target, &self.gone), replay);
            if !found.is_empty() {
                let (blocks, own): (_, Vec<_>) = found.into_iter().unzip();
                lists.push((list.name.clone(), blocks));
                marks.push(own);
            }
        }
        let renamed = self.rename([from, to], renaming, &state.stated, lists);
        let Renamed { stated, lists, .. } = renamed.map_err(|reason| Unrenamable {
            renaming,
            record: source.id.clone(),
            reason,
        })?;
        for ((name, blocks), marks) in lists.into_iter().zip(marks) {
            let list = list_named(&mut self.wholes[to].lists, name);
            for (events, is_targets) in blocks.into_iter().zip(marks) {
                let arrival = arrival.number;
                list.receive(
                    events,
                    Arrived {
                        arrival,
                        is_targets,
                    },
                );
            }
        }
        arrival.state = Some((stated.aspects(), RecordVersion { stated, ..state }));
        Ok(arrival)
    }

    /// Later loads have used the ids that a renaming gave, so it must give those again.
    fn rename(
        &self,
        [from, to]: [usize; 2],
        renaming: i32,
        stated: &Stated,
        lists: Vec<(String, Vec<Events>)>,
    ) -> Result<Renamed, String> {
        let (source, renamer) = (&self.wholes[from], self.lineage.renamers.get(&renaming));
        let renamer = renamer.ok_or("its templates cannot be read")?;
        let then = source.record.as_of(renaming - 1).map(|own| &own.stated);
        let as_then = then
            .filter(|own| own.properties != stated.properties)
            .map(|own| {
                let stated = Stated {
                    properties: own.properties.clone(),
                    ..stated.clone()
                };
                renamer.rename(&source.id, &stated, lists.clone())
            });
        let renamed = renamer.rename(&source.id, stated, lists)?;
        let agrees = as_then
            .transpose()?
            .is_none_or(|own| ids(&own).eq(ids(&renamed)));
        if agrees && renamed.id == self.wholes[to].id {
            Ok(renamed)
        } else {
            Err("the new ids are made of properties that would change".to_owned())
        }
    }
}

fn ids(renamed: &Renamed) -> impl Iterator<Item = (&String, &EventIds)> {
    let lists = renamed.lists.iter();
    lists.flat_map(|(name, blocks)| blocks.iter().map(move |own| (name, &own.ids)))
}

fn list_named(lists: &mut Vec<ListHistory>, name: String) -> &mut ListHistory {
    let at = lists.partition_point(|own| own.name < name);
    if lists.get(at).is_none_or(|own| own.name != name) {
        lists.insert(at, ListHistory::new(name, Vec::new()));
    }
    &mut lists[at]
}
