//! Records with their past: reading it, and the loads that are made of it without a file.

mod editing;
mod families;
mod forgetting;
mod renaming;

use engine::changes::{Change, Kind, Sink, What};
use engine::history::{Ledger, ListHistory, Past, RecordHistory, Whole};
use foldhash::HashMap;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

pub use self::editing::{Editing, LoadedFile, feeder_of, files_beside};
pub use self::families::later_renamings;
pub use self::forgetting::{apply_retention, horizon, purge, retention, set_retention};
use crate::access::Sight;
use crate::entities::{load, record};
use crate::series::{BATCH_EVENTS, BATCH_RECORDS, blocks, holdings, records, replaced};
use crate::{Result, Transaction, loads};

/// Hands out records so that each lot has about as many events as is worth a round trip.
pub(crate) struct Chunks {
    ids: std::vec::IntoIter<String>,
    size: usize,
}

impl Chunks {
    pub fn new(ids: Vec<String>) -> Self {
        Self {
            ids: ids.into_iter(),
            size: 4,
        }
    }

    pub fn next(&mut self) -> Option<Vec<String>> {
        Some(self.ids.by_ref().take(self.size).collect()).filter(|own: &Vec<_>| !own.is_empty())
    }

    /// Takes note of how many events the last lot had.
    pub fn adapt(&mut self, events: usize) {
        self.size =
            (self.size * BATCH_EVENTS / events.max(1)).clamp(1, BATCH_RECORDS.min(self.size * 8));
    }

    /// The next records, with what was current at the load `since` or later.
    pub async fn next_wholes(
        &mut self,
        transaction: &Transaction,
        since: i32,
    ) -> Result<Option<Vec<Whole>>> {
        let Some(ids) = self.next() else {
            return Ok(None);
        };
        let wholes = wholes(transaction, ids, since).await?;
        self.adapt(wholes.iter().map(Whole::event_count).sum());
        Ok(Some(wholes))
    }
}

/// Records with the events that were current at the load `since` or later. Lists are by name.
pub async fn wholes(transaction: &Transaction, ids: Vec<String>, since: i32) -> Result<Vec<Whole>> {
    let of_records = "SELECT * FROM replaced_blocks WHERE record = ANY ($1) AND last_replaced > $2";
    let mut lists = replaced::query(
        transaction,
        of_records,
        vec![ids.clone().into(), since.into()],
    )
    .await?;
    for (record, stored) in blocks::of_records(transaction, ids.clone()).await? {
        for list in stored {
            let current = list.blocks.into_iter().map(|own| Past::current(own.events));
            lists
                .entry((record.clone(), list.name))
                .or_default()
                .extend(current);
        }
    }
    let mut found: HashMap<String, (RecordHistory, Vec<ListHistory>)> = HashMap::default();
    for ((record, name), blocks) in lists {
        found
            .entry(record)
            .or_default()
            .1
            .push(ListHistory::new(name, blocks));
    }
    let states = record::Entity::find().filter(record::Column::Record.eq_any(ids.clone()));
    for row in states
        .order_by_asc(record::Column::Load)
        .all(transaction)
        .await?
    {
        found
            .entry(row.record.clone())
            .or_default()
            .0
            .0
            .push(records::decode(row)?);
    }
    let whole = |id: String| {
        let (record, mut lists) = found.remove(&id).unwrap_or_default();
        lists.sort_by(|one, other| one.name.cmp(&other.name));
        Whole { id, record, lists }
    };
    Ok(ids.into_iter().map(whole).collect())
}

/// Those of these records that are seen, whether they are there now or were only once.
pub async fn seen(
    transaction: &Transaction,
    sight: &Sight,
    ids: Vec<String>,
) -> Result<Vec<String>> {
    let own = record::Entity::find()
        .filter(record::Column::Record.eq_any(ids))
        .filter(sight.records("records"));
    let own = own
        .select_only()
        .column(record::Column::Record)
        .distinct()
        .order_by_asc(record::Column::Record);
    Ok(own.into_tuple().all(transaction).await?)
}

/// The records that these loads had a say in, in order.
async fn records_of(transaction: &Transaction, loads: Vec<i32>) -> Result<Vec<String>> {
    let mut ids: Vec<_> = holdings::of_loads(transaction, loads, |_| true)
        .await?
        .into_keys()
        .collect();
    ids.sort();
    Ok(ids)
}

pub(crate) async fn ledger(transaction: &Transaction) -> Result<Ledger> {
    use load::Column::{self, Number, Target};
    let rows = load::Entity::find()
        .select_only()
        .columns([Number, Column::Kind, Target])
        .order_by_asc(Number);
    let rows = rows
        .into_tuple::<(i32, String, Option<i32>)>()
        .all(transaction)
        .await?;
    let entry = |(number, kind, target): (_, String, _)| Ok((number, loads::kind(&kind)?, target));
    Ok(Ledger {
        loads: rows.into_iter().map(entry).collect::<Result<_>>()?,
        horizon: horizon(transaction).await?,
    })
}

/// Tells how the records of the loads `of` differ between two loads: all, or `only` one.
pub async fn tell_changes(
    transaction: &Transaction,
    sight: &Sight,
    (of, between): (Vec<i32>, [i32; 2]),
    only: Option<&str>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let claims =
        holdings::of_loads(transaction, of, |own| only.is_none_or(|only| only == own)).await?;
    let mut chunks = Chunks::new(seen(transaction, sight, claims.keys().cloned().collect()).await?);
    // An event that neither load held is no part of them, though a chart draws it.
    let mut tell = |change: Change<'_>| match (change.kind, change.what) {
        (
            Kind::Unchanged,
            What::Event {
                list,
                new: Some(event),
                ..
            },
        ) if only.is_none()
            && !claims[change.record]
                .iter()
                .any(|own| own.1.holds(list, event)) => {}
        _ => sink(change),
    };
    while let Some(wholes) = chunks
        .next_wholes(transaction, between[0].min(between[1]))
        .await?
    {
        wholes
            .iter()
            .for_each(|own| own.tell_changes(between, &mut tell));
    }
    Ok(())
}
