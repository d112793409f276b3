//! The two ways in which stored history goes for good: a purge, and the retention setting.

use engine::history::{Ledger, ListHistory, NEVER, Retention};
use foldhash::HashSet;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ActiveModelTrait, ConnectionTrait, EntityTrait, IntoActiveModel, Value};

use super::families::Families;
use super::{editing, ledger};
use crate::entities::retention;
use crate::series::{records, replaced};
use crate::{Error, Result, Transaction, files};

/// These take the ids of the records that a purge reached.
const AFTER_RECORDS: [&str; 2] = [
    // A loader's sample is a record of its last file.
    "UPDATE loaders SET sample = NULL
    WHERE id IN (SELECT loader FROM feeds WHERE record = ANY ($1))",
    "DELETE FROM hand_properties AS own
    WHERE record = ANY ($1) AND NOT EXISTS (SELECT FROM records WHERE record = own.record)",
];
/// A removal, an undo or a renaming may name a record of which nothing else is left.
const DROP_CLAIMS: &str = "
    UPDATE holdings SET claims = jsonb_set(claims, '{records}', (
        SELECT coalesce(jsonb_agg(claim), '[]')
        FROM jsonb_array_elements(claims -> 'records') AS claim
        WHERE coalesce(claim ->> 'from', claim ->> 'record') NOT IN (SELECT unnest($1::text[]))
    ))
    WHERE cardinality($1) > 0 AND load IN (SELECT number FROM loads WHERE kind <> 'file')";
/// The warnings of later loads can quote the values and records that they found stored.
const DROP_QUOTES: &str = "
    UPDATE loads SET report = report || '{\"warnings\": []}'
    WHERE number > $2 AND loader IN (SELECT loader FROM feeds WHERE record = ANY ($1))";
const DROP_FEEDS: &str = "DELETE FROM feeds WHERE record = ANY ($1) AND loader = $2";
/// These take the numbers of the purged loads.
const AFTER_LOADS: [&str; 5] = [
    "DELETE FROM renamings WHERE load = ANY ($1)",
    "DELETE FROM holdings
    WHERE load IN (SELECT number FROM loads WHERE coalesce(target, number) = ANY ($1))",
    "DELETE FROM held_loads WHERE number IN (
        SELECT held.number FROM held_files AS held JOIN loads USING (file)
        WHERE loads.number = ANY ($1)
    )",
    "DELETE FROM deliveries WHERE file IN (SELECT file FROM loads WHERE number = ANY ($1))",
    "UPDATE loads SET is_purged = true, file = NULL, sheets = '{}', idempotency_key = NULL,
        report = report || '{\"left_out\": [], \"warnings\": []}'
    WHERE coalesce(target, number) = ANY ($1)",
];

/// Rewrites history as if this load had never been. An undone renaming goes with it where the ids
/// that it gave were made of what the load held.
pub async fn purge(transaction: &mut Transaction, load: i32) -> Result<()> {
    let ledger = ledger(transaction).await?;
    let (mut loads, counting) = (vec![load], ledger.counting(NEVER));
    transaction.execute_unprepared("SAVEPOINT purge").await?;
    loop {
        match purge_all(transaction, &loads, &ledger).await {
            Err(Error::Unrenamable(own)) if !counting.contains(&own.renaming) => {
                transaction.execute_unprepared("ROLLBACK TO purge").await?;
                loads.push(own.renaming);
            }
            done => return done,
        }
    }
}

/// The first of these loads is the earliest.
async fn purge_all(transaction: &mut Transaction, loads: &[i32], ledger: &Ledger) -> Result<()> {
    let mut families = Families::of_loads(transaction, loads.to_vec()).await?;
    let gone = loads.iter().copied().collect();
    let with_past = rewrite(transaction, &mut families, &gone, ledger).await?;
    let ids = || Value::from(families.ids.clone());
    (transaction.rows(DROP_QUOTES, vec![ids(), loads[0].into()])).await?;
    (transaction.rows(
        DROP_CLAIMS,
        vec![families.vanished(with_past, &gone).into()],
    ))
    .await?;
    let hashes = "SELECT file FROM loads WHERE number = ANY ($1) AND file IS NOT NULL";
    let hashes: Vec<String> = transaction
        .column(hashes, vec![loads.to_vec().into()])
        .await?;
    for statement in AFTER_RECORDS {
        transaction.rows(statement, vec![ids()]).await?;
    }
    let counting = &ledger.counting(NEVER) - &gone;
    let (counts, stays) = (|own| counting.contains(&own), |own| !gone.contains(&own));
    let (loader, idle) = families.unfed(transaction, loads[0], counts).await?;
    records::set_feeding(transaction, loader, idle, false).await?;
    let (_, never_fed) = families.unfed(transaction, loads[0], stays).await?;
    transaction
        .rows(DROP_FEEDS, vec![never_fed.into(), loader.0.into()])
        .await?;
    for statement in AFTER_LOADS {
        transaction
            .rows(statement, vec![loads.to_vec().into()])
            .await?;
    }
    files::remove_unused(
        transaction,
        Expr::cust_with_values("hash = ANY ($1)", [hashes]),
    )
    .await
}

/// Writes the records and their past without the `gone` loads. Gives those of which any is left.
async fn rewrite(
    transaction: &mut Transaction,
    families: &mut Families,
    gone: &HashSet<i32>,
    ledger: &Ledger,
) -> Result<HashSet<String>> {
    let first = (gone.iter().min()).map_or(NEVER, |own| ledger.horizon.max(*own));
    let overwrote = gone & &ledger.counting(ledger.horizon);
    let later = ledger.loads.iter().filter(|own| own.0 >= first);
    let countings: Vec<_> = later
        .map(|own| (own.0, &ledger.counting(own.0) - gone))
        .collect();
    let mut with_past = HashSet::default();
    while let Some(some) = families.next(transaction).await? {
        let mut edits = Vec::new();
        for family in some {
            edits.extend(family.purge((gone, &overwrote), &countings)?);
        }
        let ids: Vec<_> = edits.iter().map(|own| own.claim.record.clone()).collect();
        for table in ["records", "replaced_blocks"] {
            let delete = format!("DELETE FROM {table} WHERE record = ANY ($1)");
            transaction.rows(&delete, vec![ids.clone().into()]).await?;
        }
        editing::write(transaction, &edits).await?;
        edits.retain(|own| own.states.as_ref().is_some_and(|own| !own.is_empty()));
        with_past.extend(edits.into_iter().map(|own| own.claim.record));
    }
    Ok(with_past)
}

async fn row(connection: &impl ConnectionTrait) -> Result<retention::Model> {
    Ok(retention::Entity::find()
        .one(connection)
        .await?
        .unwrap_or_default())
}

/// The earliest load as of which data can still be read, or 0.
pub async fn horizon(connection: &impl ConnectionTrait) -> Result<i32> {
    Ok(row(connection).await?.horizon)
}

pub async fn retention(connection: &impl ConnectionTrait) -> Result<Retention> {
    let (row, days) = (row(connection).await?, |own: Option<i32>| {
        own?.try_into().ok()
    });
    Ok(Retention {
        file_days: days(row.file_days),
        history_days: days(row.history_days),
    })
}

pub async fn set_retention(transaction: &Transaction, new: Retention) -> Result<()> {
    let mut row = row(transaction).await?.into_active_model();
    (row.file_days, row.history_days) = (
        Set(new.file_days.map(Into::into)),
        Set(new.history_days.map(Into::into)),
    );
    row.update(transaction).await?;
    Ok(())
}

const DROP_FILES: &str = "
    UPDATE loads SET file = NULL FROM retention
    WHERE file IS NOT NULL AND loaded_at < now() - file_days * interval '1 day'";
/// It never passes between a load and its undo, since replaying them needs both.
const MOVE_HORIZON: &str = "
    UPDATE retention SET horizon = next.number
    FROM (
        SELECT max(number) AS number FROM loads AS own, retention
        WHERE loaded_at < now() - history_days * interval '1 day' AND NOT EXISTS (
            SELECT FROM loads WHERE target <= own.number AND number > own.number
        )
    ) AS next
    WHERE next.number > horizon
    RETURNING horizon";

/// Lets go of the files and the replaced values that are older than the setting keeps.
pub async fn apply_retention(transaction: &mut Transaction) -> Result<()> {
    transaction.rows(DROP_FILES, Vec::new()).await?;
    files::expire_drafts(transaction).await?;
    let Some(horizon) = transaction
        .column::<i32>(MOVE_HORIZON, Vec::new())
        .await?
        .pop()
    else {
        return Ok(());
    };
    crate::tables::forget_before(transaction, horizon).await?;
    crate::graphs::forget_before(transaction, horizon).await?;
    for statement in [
        "DELETE FROM records WHERE replaced_by <= $1",
        "DELETE FROM replaced_blocks WHERE last_replaced <= $1",
    ] {
        transaction.rows(statement, vec![horizon.into()]).await?;
    }
    let mixed = "DELETE FROM replaced_blocks WHERE first_replaced <= $1 RETURNING *";
    let mixed = replaced::query(transaction, mixed, vec![horizon.into()]).await?;
    let mut copy = replaced::start_copy(transaction).await?;
    for ((record, name), blocks) in mixed {
        let list = ListHistory::new(name, blocks);
        let kept = list.pack(list.versions().filter(|own| own.until > horizon).collect());
        replaced::copy(&mut copy, (&record, &list.name), &kept).await?;
    }
    copy.finish().await
}
