//! Holds a plan against what is stored, tells each change, and has the checks look at it.

use std::ops::RangeInclusive;

use engine::catalog::{Comparison, RecordState};
use engine::changes::{Change, Kind, Sink, Tally, What};
use engine::checks::Inspector;
use engine::compare::compare;
use engine::definition::Definition;
use engine::events::At;
use engine::history::Stated;
use engine::notes::{Level, NoteCode};
use engine::plan::{Plan, Record};
use engine::report::Report;
use foldhash::HashSet;

use super::blocks::{self, StoredList};
use super::holdings::Ownership;
use super::{Batch, ListChange, digests, reading, records};
use crate::access::Sight;
use crate::history::Chunks;
use crate::loaders::LoaderId;
use crate::{Result, Transaction, loads};

pub struct Comparer<'a> {
    plan: &'a Plan,
    /// The times of its first and last events.
    dates: RangeInclusive<i64>,
    /// `None` for a loader that is not saved yet.
    loader: Option<LoaderId>,
    sight: Sight,
    ownership: Ownership,
    /// The records that the loader feeds, less those compared so far.
    fed: HashSet<String>,
    last_loaded: Option<String>,
    inspector: Inspector,
    states: Vec<RecordState>,
    tally: Tally,
    sink: &'a mut Sink<'a>,
}

impl<'a> Comparer<'a> {
    pub async fn new(
        transaction: &Transaction,
        sight: &Sight,
        (loader, definition): (Option<LoaderId>, &Definition),
        plan: &'a Plan,
        sink: &'a mut Sink<'a>,
    ) -> Result<Self> {
        let ((loads, last_loaded), fed) = match loader {
            Some(loader) => (
                loads::of_loader(transaction, loader).await?,
                records::fed_by(transaction, loader).await?,
            ),
            None => Default::default(),
        };
        let times = || plan.lists().map(|own| &own.events.timeline.times);
        let (first, last) = (
            times().filter_map(|own| own.first()).min(),
            times().filter_map(|own| own.last()).max(),
        );
        Ok(Self {
            plan,
            dates: *first.unwrap_or(&0)..=*last.unwrap_or(&0),
            loader,
            sight: sight.clone(),
            ownership: Ownership::new(loads),
            fed,
            last_loaded,
            inspector: Inspector::new(definition, plan),
            states: Vec::new(),
            tally: Tally::default(),
            sink,
        })
    }

    fn tell(&mut self, change: Change<'_>) {
        self.tally.take(change);
        (self.sink)(change);
    }

    pub async fn compare(
        &mut self,
        transaction: &Transaction,
        planned: &'a [Record],
    ) -> Result<Batch<'a>> {
        let records = records::compare(
            transaction,
            &self.sight,
            planned,
            self.loader,
            &self.plan.types,
        )
        .await?;
        let known = records
            .iter()
            .filter(|own| !own.state.is_new)
            .map(|own| own.record);
        let mut stored = digests::blocks_of(transaction, &known.collect::<Vec<_>>()).await?;
        let mut changes = Vec::new();
        for own in &records {
            let (record, states) = (own.record, [own.before.as_ref(), Some(&own.after)]);
            Stated::tell_changes(&record.id, record.place, states, &mut |own| self.tell(own));
            own.before
                .iter()
                .for_each(|before| self.inspector.record(record, before));
            self.states.push(own.state.clone());
            let is_fed = self.fed.remove(&record.id);
            let mut lists = stored.remove(&record.id).unwrap_or_default();
            for planned in &record.lists {
                let at = lists.iter().position(|own| own.name == planned.name);
                let stored = at.map(|at| lists.swap_remove(at)).unwrap_or_default();
                let difference = compare(
                    &planned.events,
                    stored.blocks.iter().map(|block| &block.events),
                );
                let change = ListChange {
                    record,
                    planned,
                    stored,
                    difference,
                };
                self.tell_list(&change);
                if is_fed {
                    self.tell_absent(
                        transaction,
                        (&record.id, &planned.name),
                        change.not_in_file(),
                    )
                    .await?;
                }
                changes.push(change);
            }
            if is_fed {
                self.tell_absent_lists(transaction, &record.id, &lists)
                    .await?;
            }
        }
        Ok(Batch {
            records,
            lists: changes,
        })
    }

    fn tell_list(&mut self, change: &ListChange<'_>) {
        let ListChange {
            record,
            planned,
            stored,
            difference,
        } = change;
        let blocks: Vec<_> = stored.blocks.iter().map(|own| &own.events).collect();
        self.inspector.list(record, planned, &blocks, difference);
        let mut incoming = difference.incoming.iter().peekable();
        for (at, twin) in difference.twins.iter().enumerate() {
            let (old, new) = (
                twin.map(|own| (blocks[own.0 as usize], own.1 as usize)),
                (&planned.events, at),
            );
            let kind = match (old, incoming.next_if_eq(&&at)) {
                (None, _) => Kind::New,
                (Some(_), None) => Kind::Unchanged,
                (Some(old), Some(_)) => Kind::of_revision(old, new),
            };
            let what = What::Event {
                list: &planned.name,
                old,
                new: Some(new),
            };
            self.tell(Change {
                kind,
                record: &record.id,
                what,
            });
        }
    }

    /// Tells those of these events that are the loader's own. `false` if none is.
    async fn tell_absent(
        &mut self,
        transaction: &Transaction,
        (record, list): (&str, &str),
        events: Vec<At<'_>>,
    ) -> Result<bool> {
        let own = self
            .ownership
            .own(transaction, (record, list), events)
            .await?;
        for &old in &own {
            let is_inside = self.dates.contains(&old.0.time(old.1));
            let kind = if is_inside {
                Kind::AbsentInside
            } else {
                Kind::AbsentOutside
            };
            self.tell(Change {
                kind,
                record,
                what: What::Event {
                    list,
                    old: Some(old),
                    new: None,
                },
            });
        }
        Ok(!own.is_empty())
    }

    async fn tell_absent_lists(
        &mut self,
        transaction: &Transaction,
        record: &str,
        lists: &[StoredList],
    ) -> Result<()> {
        for list in lists {
            if self
                .tell_absent(transaction, (record, &list.name), list.events())
                .await?
            {
                let blocks: Vec<_> = list.blocks.iter().map(|own| &own.events).collect();
                self.inspector.absent_list(record, &list.name, &blocks);
            }
        }
        Ok(())
    }

    /// Tells of the loader's records that no batch had, and gives the report.
    pub async fn finish(mut self, transaction: &Transaction) -> Result<Comparison> {
        let absent = std::mem::take(&mut self.fed).into_iter().collect();
        let mut chunks = Chunks::new(reading::existing(transaction, &self.sight, absent).await?);
        while let Some(ids) = chunks.next() {
            let stored = blocks::of_records(transaction, ids.clone()).await?;
            chunks.adapt(
                stored
                    .values()
                    .flatten()
                    .flat_map(|own| &own.blocks)
                    .map(|own| own.events.len())
                    .sum(),
            );
            for record in &ids {
                self.tell(Change {
                    kind: Kind::AbsentRecord,
                    record,
                    what: What::Record(Default::default()),
                });
                self.tell_absent_lists(
                    transaction,
                    record,
                    stored.get(record).map_or(&[], Vec::as_slice),
                )
                .await?;
            }
        }
        Ok(self.comparison())
    }

    fn comparison(self) -> Comparison {
        let changes = self.tally.changes;
        let mut notes = self
            .inspector
            .finish(self.last_loaded.as_deref(), changes.revised);
        for (record, state) in self.plan.records.iter().zip(&self.states) {
            for loader in &state.other_loaders {
                notes.add(NoteCode::OtherLoader, loader, record.place, || {
                    format!(
                        "The loader {loader} also feeds {}. Events with the same _id replace each \
                         other.",
                        record.id
                    )
                });
            }
        }
        let report = Report {
            new_records: self.tally.new_records,
            changes,
            only_rounding: self.tally.only_rounding,
            absent_inside: self.tally.absent_inside,
            warnings: notes.of_level(Level::Warning),
            ..Report::of(self.plan)
        };
        Comparison {
            digest: self.tally.digest(&report),
            report,
            records: self.states,
        }
    }
}
