//! Records, and which loaders feed them. A load updates properties and series, and removes none.

use std::sync::Arc;

use engine::address::Place;
use engine::catalog::RecordState;
use engine::history::{Aspect, NEVER, RecordVersion, Stated};
use engine::plan::Record;
use foldhash::{HashMap, HashSet};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, JoinType, QueryFilter, QuerySelect};

use crate::access::Sight;
use crate::entities::{feed, loader, record};
use crate::loaders::LoaderId;
use crate::{Error, Result, Transaction};

pub(super) struct RecordChange<'a> {
    pub record: &'a Record,
    pub state: RecordState,
    /// Whether the loader feeds it, and whether it ever has.
    is_fed: bool,
    was_fed: bool,
    /// What the file says of it.
    pub aspects: Arc<[Aspect]>,
    pub before: Option<Stated>,
    pub after: Stated,
}

pub(super) async fn fed_by(transaction: &Transaction, loader: LoaderId) -> Result<HashSet<String>> {
    let fed = feed::Entity::find()
        .filter(feed::Column::Loader.eq(loader.0))
        .filter(feed::Column::Counts.eq(true));
    Ok(fed
        .all(transaction)
        .await?
        .into_iter()
        .map(|row| row.record)
        .collect())
}

pub(super) async fn compare<'a>(
    transaction: &Transaction,
    sight: &Sight,
    planned: &'a [Record],
    loader: Option<LoaderId>,
    types: &(String, String),
) -> Result<Vec<RecordChange<'a>>> {
    let ids: Vec<_> = planned.iter().map(|record| record.id.clone()).collect();
    // A record that was undone or removed still has its feeders, since it has a past.
    let mut feeders = feeders(transaction, ids.clone()).await?;
    let current = record::Entity::find().filter(record::Column::ReplacedBy.is_null());
    let rows = current
        .filter(record::Column::Record.eq_any(ids))
        .all(transaction)
        .await?;
    let mut stored: HashMap<_, _> = rows
        .into_iter()
        .map(|row| (row.record.clone(), row))
        .collect();
    let change = |record: &'a Record| {
        let before = stored
            .remove(&record.id)
            .map(decode)
            .transpose()?
            .map(|own| own.stated);
        let feeders = feeders.remove(&record.id).unwrap_or_default();
        let is_foreign = |only| !feeders.is_empty() && feeders.iter().all(|own| own.0 != only);
        if feeders.iter().any(|own| sight.hides(own.0)) || sight.only().is_some_and(is_foreign) {
            return Err(Error::HiddenRecord(record.id.clone()));
        }
        let (own, others): (Vec<_>, Vec<_>) =
            feeders.into_iter().partition(|(id, _)| Some(*id) == loader);
        let planned = Stated::planned(record, types);
        let (aspects, mut after) = (planned.aspects(), before.clone().unwrap_or_default());
        after.take(&planned, &aspects);
        let others = others.into_iter().filter(|_| before.is_some());
        Ok(RecordChange {
            record,
            state: RecordState {
                is_new: before.is_none(),
                other_loaders: others.filter_map(|(_, code)| code).collect(),
            },
            is_fed: own.iter().any(|own| own.1.is_some()),
            was_fed: !own.is_empty(),
            aspects: aspects.into(),
            before,
            after,
        })
    };
    planned.iter().map(change).collect()
}

/// The loaders that feed each record. One that is deleted, or whose loads of it are undone, has
/// no code.
pub(crate) async fn feeders(
    transaction: &Transaction,
    records: Vec<String>,
) -> Result<HashMap<String, Vec<(LoaderId, Option<String>)>>> {
    let to_loader = feed::Entity::belongs_to(loader::Entity)
        .from(feed::Column::Loader)
        .to(loader::Column::Id);
    let rows = feed::Entity::find()
        .join(JoinType::InnerJoin, to_loader.into())
        .filter(feed::Column::Record.eq_any(records))
        .expr_as(
            Expr::cust("CASE WHEN deleted_at IS NULL AND counts THEN code END"),
            "code",
        )
        .into_tuple::<(String, i32, bool, Option<String>)>();
    let mut feeders: HashMap<_, Vec<_>> = HashMap::default();
    for (record, loader, _, code) in rows.all(transaction).await? {
        feeders
            .entry(record)
            .or_default()
            .push((LoaderId(loader), code));
    }
    Ok(feeders)
}

pub(crate) fn decode(row: record::Model) -> Result<RecordVersion> {
    Ok(RecordVersion {
        stated: Stated {
            name: row.name,
            kind: row.kind,
            properties: serde_json::from_value(row.properties)?,
            lists: serde_json::from_value(row.lists)?,
            series: serde_json::from_value(row.series)?,
        },
        place: Place(row.cell),
        since: row.load,
        until: row.replaced_by.unwrap_or(NEVER),
    })
}

/// Ends the current states of these records.
pub(crate) async fn replace(transaction: &Transaction, ids: Vec<String>, load: i32) -> Result<()> {
    if !ids.is_empty() {
        record::Entity::update_many()
            .col_expr(record::Column::ReplacedBy, Expr::value(load))
            .filter(record::Column::Record.eq_any(ids))
            .filter(record::Column::ReplacedBy.is_null())
            .exec(transaction)
            .await?;
    }
    Ok(())
}

pub(crate) async fn set_feeding(
    transaction: &Transaction,
    loader: LoaderId,
    ids: Vec<String>,
    counts: bool,
) -> Result<()> {
    if !ids.is_empty() {
        feed::Entity::update_many()
            .col_expr(feed::Column::Counts, Expr::value(counts))
            .filter(feed::Column::Loader.eq(loader.0))
            .filter(feed::Column::Record.eq_any(ids))
            .exec(transaction)
            .await?;
    }
    Ok(())
}

/// A state of a record: with its cell, the load that wrote it and the one that replaced it.
pub(crate) type Row<'a> = (&'a String, &'a Stated, Place, [i32; 2]);

pub(crate) async fn insert(transaction: &mut Transaction, rows: Vec<Row<'_>>) -> Result<()> {
    let target = "records (record, load, replaced_by, name, type, properties, cell, lists, series)";
    let mut copy = transaction.copy_in(target).await?;
    for (id, stated, place, [since, until]) in rows {
        copy.row(&[
            id,
            &since,
            &Some(until).filter(|own| *own != NEVER),
            &stated.name,
            &stated.kind,
            &serde_json::to_value(&stated.properties)?,
            &place.0,
            &serde_json::to_value(&stated.lists)?,
            &serde_json::to_value(&stated.series)?,
        ]);
        copy.flush().await?;
    }
    copy.finish().await
}

pub(super) async fn write(
    transaction: &mut Transaction,
    changes: &[RecordChange<'_>],
    loader: LoaderId,
    load: i32,
) -> Result<()> {
    let changed: Vec<_> = changes
        .iter()
        .filter(|own| own.before.as_ref() != Some(&own.after))
        .collect();
    let replaced = changed
        .iter()
        .filter(|own| !own.state.is_new)
        .map(|own| own.record.id.clone())
        .collect();
    replace(transaction, replaced, load).await?;
    let rows = changed
        .iter()
        .map(|own| (&own.record.id, &own.after, own.record.place, [load, NEVER]))
        .collect();
    insert(transaction, rows).await?;
    let again = changes
        .iter()
        .filter(|own| own.was_fed && !own.is_fed)
        .map(|own| own.record.id.clone())
        .collect();
    set_feeding(transaction, loader, again, true).await?;
    let mut copy = transaction.copy_in("feeds (record, loader)").await?;
    for change in changes.iter().filter(|change| !change.was_fed) {
        copy.row(&[&change.record.id, &loader.0]);
    }
    copy.finish().await
}
