//! The events that loads replaced, in `replaced_blocks`.
//!
//! A load replaces few events of a list, and a short block costs many times what it holds. So
//! once a list has several short blocks, the next load that adds to them packs them together.

use engine::events::BLOCK;
use engine::history::{ListHistory, Past};
use foldhash::HashMap;
use sea_orm::Value;

use super::packing::{COLUMNS, copy_row, decode};
use super::rewrite::Rewrite;
use crate::copy::CopyIn;
use crate::{Result, Transaction};

/// How many short blocks a list has when they are packed.
const CROWD: usize = 4;

/// Blocks by their record and list.
pub(crate) type ByList = HashMap<(String, String), Vec<Past>>;

/// Runs a statement that gives whole rows of the table.
pub(crate) async fn query(
    transaction: &Transaction,
    statement: &str,
    values: Vec<Value>,
) -> Result<ByList> {
    let mut lists = ByList::default();
    for row in transaction.rows(statement, values).await? {
        let (list, block) = decode(&row)?;
        lists.entry(list).or_default().push(block);
    }
    Ok(lists)
}

pub(crate) async fn start_copy(transaction: &mut Transaction) -> Result<CopyIn<'_>> {
    transaction
        .copy_in(&format!("replaced_blocks ({COLUMNS})"))
        .await
}

pub(crate) async fn copy(copy: &mut CopyIn<'_>, list: (&str, &str), blocks: &[Past]) -> Result<()> {
    for block in blocks {
        copy_row(copy, list, block)?;
    }
    copy.flush().await
}

pub(super) async fn write(
    transaction: &mut Transaction,
    rewrites: &[Rewrite<'_>],
    load: i32,
) -> Result<()> {
    let revising: Vec<_> = rewrites.iter().filter(|own| own.revises()).collect();
    if revising.is_empty() {
        return Ok(());
    }
    let mut crowded = take_crowded(transaction, &revising).await?;
    let mut rows = start_copy(transaction).await?;
    for rewrite in revising {
        let list = (rewrite.record.to_owned(), rewrite.list.to_owned());
        let mut blocks = crowded.remove(&list).unwrap_or_default();
        blocks.extend(rewrite.replaced().into_iter().map(|events| Past {
            until: vec![load; events.len()],
            events,
        }));
        let history = ListHistory::new(list.1, blocks);
        copy(
            &mut rows,
            (rewrite.record, rewrite.list),
            &history.pack(history.versions().collect()),
        )
        .await?;
    }
    rows.finish().await
}

/// Removes and returns the short blocks of those lists that have a crowd of them.
async fn take_crowded(transaction: &Transaction, lists: &[&Rewrite<'_>]) -> Result<ByList> {
    let take = format!(
        "DELETE FROM replaced_blocks AS block
        USING (
            SELECT record, list FROM unnest($1::text[], $2::text[]) AS revised (record, list)
            WHERE {CROWD} <= (
                SELECT count(*) FROM replaced_blocks AS own
                WHERE own.record = revised.record AND own.list = revised.list
                    AND own.count < {BLOCK}
            )
        ) AS crowded
        WHERE block.record = crowded.record AND block.list = crowded.list AND block.count < {BLOCK}
        RETURNING block.*"
    );
    let names = |own: &&Rewrite<'_>| (own.record.to_owned(), own.list.to_owned());
    let (records, lists): (Vec<_>, Vec<_>) = lists.iter().map(names).unzip();
    query(transaction, &take, vec![records.into(), lists.into()]).await
}

/// The load that first wrote each event of a list that was replaced since, by its id.
pub(super) async fn first_loads(
    transaction: &Transaction,
    record: &str,
    list: &str,
) -> Result<HashMap<String, i32>> {
    let of_list = "SELECT * FROM replaced_blocks WHERE record = $1 AND list = $2";
    let lists = query(transaction, of_list, vec![record.into(), list.into()]).await?;
    let mut loads = HashMap::default();
    for Past { events, .. } in lists.into_values().flatten() {
        for (at, &load) in events.loads.iter().enumerate() {
            let first = loads.entry(events.id(at).into_owned()).or_insert(load);
            *first = load.min(*first);
        }
    }
    Ok(loads)
}
