//! Records and their events: comparing a plan with what is stored, and writing the difference.
//!
//! A preview and a load go through the same [`Comparer`], a batch of records at a time. The load
//! then writes each batch.

pub(crate) mod blocks;
mod by_hand;
mod comparer;
mod digests;
mod export;
pub(crate) mod holdings;
mod packing;
pub mod reading;
pub(crate) mod records;
pub(crate) mod replaced;
mod revising;
mod rewrite;

use engine::compare::{Difference, Fate};
use engine::events::At;
use engine::history::{Claim, HeldList};
use engine::plan::{List, Plan, Record};

use self::blocks::StoredList;
pub use self::by_hand::set_property;
pub use self::comparer::Comparer;
pub use self::export::Export;
use self::records::RecordChange;
use crate::loaders::LoaderId;
use crate::{Result, Transaction};

/// A batch is as many records as have about this many events.
pub(crate) const BATCH_EVENTS: usize = 100_000;
pub(crate) const BATCH_RECORDS: usize = 5000;

/// A plan's records, in batches that are worth a round trip and still show progress.
pub fn batches(plan: &Plan) -> Vec<&[Record]> {
    let mut batches = Vec::new();
    let (mut start, mut events) = (0, 0);
    for (at, record) in plan.records.iter().enumerate() {
        events += record.event_count();
        if events >= BATCH_EVENTS || at + 1 - start >= BATCH_RECORDS || at + 1 == plan.records.len()
        {
            batches.push(&plan.records[start..=at]);
            (start, events) = (at + 1, 0);
        }
    }
    batches
}

/// Some records, held against what is stored.
pub struct Batch<'a> {
    records: Vec<RecordChange<'a>>,
    lists: Vec<ListChange<'a>>,
}

struct ListChange<'a> {
    record: &'a Record,
    planned: &'a List,
    stored: StoredList,
    difference: Difference,
}

impl ListChange<'_> {
    fn not_in_file(&self) -> Vec<At<'_>> {
        let blocks = self.stored.blocks.iter().zip(&self.difference.fates);
        let events = blocks.flat_map(|(block, fates)| {
            fates
                .iter()
                .enumerate()
                .map(move |own| (&block.events, own))
        });
        let missing = events.filter(|(_, (_, fate))| **fate == Fate::NotInFile);
        missing.map(|(events, (at, _))| (events, at)).collect()
    }
}

impl Batch<'_> {
    /// Saves the batch as a part of a load.
    pub async fn write(
        &self,
        transaction: &mut Transaction,
        loader: LoaderId,
        load: i32,
        part: usize,
    ) -> Result<()> {
        records::write(transaction, &self.records, loader, load).await?;
        let rewrites: Vec<_> = self.lists.iter().map(rewrite::Rewrite::of).collect();
        blocks::write(transaction, &rewrites, load).await?;
        replaced::write(transaction, &rewrites, load).await?;
        let mut lists = self.lists.iter();
        let claim = |own: &RecordChange<'_>| {
            let held = |own: &ListChange<'_>| {
                HeldList::new(&own.planned.name, &own.planned.events, own.not_in_file())
            };
            let mut claim = Claim::on(&own.record.id);
            claim.aspects = Some(own.aspects.clone());
            claim.lists = lists
                .by_ref()
                .take(own.record.lists.len())
                .map(held)
                .collect();
            claim
        };
        let claims = self.records.iter().map(claim).collect();
        holdings::insert(transaction, (load, part), claims).await
    }
}
