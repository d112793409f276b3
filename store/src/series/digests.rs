//! Reads stored blocks without the times and numbers that the file has too.
//!
//! A release mostly repeats the one before it, and sending a block's arrays costs Postgres far more
//! than it costs to tell from their digest that the plan already holds them.

use engine::events::Events;
use engine::plan::Record;
use foldhash::HashMap;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, Iterable, QueryFilter, QuerySelect};
use sha2::{Digest, Sha256};

use super::blocks::{self, ByRecord};
use crate::entities::block::{Column, Entity, Model};
use crate::{Result, Transaction};

/// Up to so many events, a block is quicker to read than to ask for a second time.
const SHORT: usize = 64;

pub(super) fn of(times: &[i64], numbers: &[f64]) -> Option<Vec<u8>> {
    (times.len() > SHORT).then(|| {
        let mut bytes = Vec::with_capacity(8 * (times.len() + numbers.len()));
        times.iter().for_each(|own| bytes.extend(own.to_le_bytes()));
        numbers
            .iter()
            .for_each(|own| bytes.extend(own.to_le_bytes()));
        Sha256::digest(bytes)[..16].to_vec()
    })
}

/// What [`blocks::of_records`] gives for these records.
pub(super) async fn blocks_of(transaction: &Transaction, records: &[&Record]) -> Result<ByRecord> {
    if records.is_empty() {
        return Ok(ByRecord::default());
    }
    let lists = records.iter().flat_map(|record| {
        record
            .lists
            .iter()
            .map(|list| ((record.id.as_str(), list.name.as_str()), &list.events))
    });
    let planned: HashMap<_, _> = lists.collect();
    let if_short = |name| {
        Expr::cust(format!(
            "CASE WHEN digest IS NULL THEN {name} ELSE '{{}}' END"
        ))
    };
    let mut rows = blocks::query(records.iter().map(|own| own.id.clone()).collect())
        .select_only()
        .columns(Column::iter().filter(|own| !matches!(own, Column::Times | Column::Numbers)))
        .expr_as(if_short("times"), "times")
        .expr_as(if_short("numbers"), "numbers")
        .all(transaction)
        .await?;
    let mut changed = HashMap::default();
    for row in rows.iter_mut().filter(|own| own.digest.is_some()) {
        let events = planned
            .get(&(row.record.as_str(), row.list.as_str()))
            .copied();
        match events.and_then(|own| repeated(row, own)) {
            Some((times, numbers)) => (row.times, row.numbers) = (times, Some(numbers)),
            None => _ = changed.insert((row.record.clone(), row.id), row),
        }
    }
    if !changed.is_empty() {
        let (records, ids): (Vec<_>, Vec<_>) = changed.keys().cloned().unzip();
        let arrays = Entity::find()
            .filter(Column::Record.eq_any(records))
            .filter(Column::Id.eq_any(ids))
            .select_only()
            .columns([Column::Record, Column::Id, Column::Times, Column::Numbers]);
        for (record, id, times, numbers) in arrays.into_tuple().all(transaction).await? {
            if let Some(row) = changed.remove(&(record, id)) {
                (row.times, row.numbers) = (times, numbers);
            }
        }
    }
    blocks::by_record(rows)
}

/// A block's times and numbers, if these events have just the same.
fn repeated(row: &Model, planned: &Events) -> Option<(Vec<i64>, Vec<f64>)> {
    let start = planned
        .timeline
        .times
        .partition_point(|own| *own < row.first_time);
    let span = start..start + usize::try_from(row.count).ok()?;
    let (times, mut numbers) = (planned.timeline.times.get(span.clone())?, Vec::new());
    for (name, _) in row
        .fields
        .iter()
        .zip(&row.number_starts)
        .filter(|own| *own.1 >= 0)
    {
        numbers.extend(planned.field(name)?.numbers.get(span.clone())?);
    }
    (of(times, &numbers) == row.digest).then(|| (times.to_vec(), numbers))
}
