//! The two ways in which stored history goes for good: a purge, and the retention setting.

use engine::history::{ListHistory, NEVER, Replay, Retention};
use foldhash::HashSet;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ActiveModelTrait, ConnectionTrait, EntityTrait, IntoActiveModel};

use super::{Chunks, claims_on, editing, ledger, records_of, unfed};
use crate::entities::retention;
use crate::series::{records, replaced};
use crate::{Result, Transaction, files};

/// These take the ids of the records that a purge reached.
const AFTER_RECORDS: [&str; 3] = [
    // A loader's sample is a record of its last file.
    "UPDATE loaders SET sample = NULL
    WHERE id IN (SELECT loader FROM feeds WHERE record = ANY ($1))",
    "DELETE FROM hand_properties AS own
    WHERE record = ANY ($1) AND NOT EXISTS (SELECT FROM records WHERE record = own.record)",
    // A removal or an undo may name a record of which nothing else is left.
    "UPDATE holdings SET claims = jsonb_set(claims, '{records}', (
        SELECT coalesce(jsonb_agg(claim), '[]')
        FROM jsonb_array_elements(claims -> 'records') AS claim
        WHERE EXISTS (SELECT FROM records WHERE record = claim ->> 'record')
    ))
    WHERE load IN (
        SELECT number FROM loads
        WHERE kind <> 'file' AND loader IN (SELECT loader FROM feeds WHERE record = ANY ($1))
    )",
];
/// The warnings of later loads can quote the values and records that they found stored.
const DROP_QUOTES: &str = "
    UPDATE loads SET report = report || '{\"warnings\": []}'
    WHERE number > $2 AND loader IN (SELECT loader FROM feeds WHERE record = ANY ($1))";
const DROP_FEEDS: &str = "DELETE FROM feeds WHERE record = ANY ($1) AND loader = $2";
/// These take the numbers of the purged loads.
const AFTER_LOADS: [&str; 3] = [
    "DELETE FROM holdings
    WHERE load IN (SELECT number FROM loads WHERE coalesce(target, number) = ANY ($1))",
    "DELETE FROM held_loads WHERE file IN (SELECT file FROM loads WHERE number = ANY ($1))",
    "UPDATE loads SET is_purged = true, file = NULL, sheets = '{}', idempotency_key = NULL,
        report = report || '{\"left_out\": [], \"warnings\": []}'
    WHERE coalesce(target, number) = ANY ($1)",
];

/// Rewrites history as if these loads had never been. The first is the earliest.
pub async fn purge(transaction: &mut Transaction, loads: &[i32]) -> Result<()> {
    let (ids, ledger) = (
        records_of(transaction, loads.to_vec()).await?,
        ledger(transaction).await?,
    );
    let (gone, first): (HashSet<_>, _) = (
        loads.iter().copied().collect(),
        loads[0].max(ledger.horizon),
    );
    let overwrote = &gone & &ledger.counting(ledger.horizon);
    let later = ledger
        .loads
        .iter()
        .map(|own| own.0)
        .filter(|own| *own >= first);
    let countings: Vec<_> = later
        .map(|own| (own, &ledger.counting(own) - &gone))
        .collect();
    let (claims, mut chunks) = (
        claims_on(transaction, &ids).await?,
        Chunks::new(ids.clone()),
    );
    while let Some(wholes) = chunks.next_wholes(transaction, 0).await? {
        let mut edits = Vec::new();
        for whole in &wholes {
            let claims = claims.get(&whole.id).map_or(&[][..], Vec::as_slice);
            let matters = |load: i32| {
                load == first || claims.binary_search_by(|own| load.cmp(&own.0)).is_ok()
            };
            let steps = countings.iter().filter(|own| matters(own.0));
            let steps = steps.map(|own| {
                (
                    own.0,
                    Replay {
                        counting: &own.1,
                        claims: &claims[claims.partition_point(|claim| claim.0 > own.0)..],
                        horizon: ledger.horizon,
                    },
                )
            });
            edits.push(whole.purge(&gone, &overwrote, &steps.collect::<Vec<_>>()));
        }
        let ids: Vec<_> = wholes.into_iter().map(|own| own.id).collect();
        for table in ["records", "replaced_blocks"] {
            transaction
                .rows(
                    &format!("DELETE FROM {table} WHERE record = ANY ($1)"),
                    vec![ids.clone().into()],
                )
                .await?;
        }
        editing::write(transaction, &edits).await?;
    }
    transaction
        .rows(DROP_QUOTES, vec![ids.clone().into(), loads[0].into()])
        .await?;
    let hashes = "SELECT file FROM loads WHERE number = ANY ($1) AND file IS NOT NULL";
    let hashes: Vec<String> = transaction
        .column(hashes, vec![loads.to_vec().into()])
        .await?;
    for statement in AFTER_RECORDS {
        transaction
            .rows(statement, vec![ids.clone().into()])
            .await?;
    }
    let counting = &ledger.counting(NEVER) - &gone;
    let (loader, idle) = unfed(transaction, loads[0], (&ids, &claims), |own| {
        counting.contains(&own)
    })
    .await?;
    records::set_feeding(transaction, loader, idle, false).await?;
    let (_, never_fed) = unfed(transaction, loads[0], (&ids, &claims), |own| {
        !gone.contains(&own)
    })
    .await?;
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
        let list = ListHistory { name, blocks };
        let kept = list.pack(list.versions().filter(|own| own.until > horizon).collect());
        replaced::copy(&mut copy, (&record, &list.name), &kept).await?;
    }
    copy.finish().await
}
