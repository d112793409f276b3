//! The queue of runs, and their log.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, Utc};
use engine::catalog::FileHash;
use engine::fetch::{Run, RunState};
use engine::paging::{ListQuery, Page};
use engine::report::Report;
use sea_orm::sea_query::extension::postgres::PgExpr;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DbBackend, EntityTrait, JoinType, PaginatorTrait, QueryFilter,
    QueryOrder, QuerySelect, QueryTrait, Select, Statement,
};
use serde::{Deserialize, Serialize};

use crate::access::Sight;
use crate::entities::{loader, run};
use crate::loaders::LoaderId;
use crate::paging::{containing, limited};
use crate::{Result, Transaction};

/// The first key of the advisory locks that are for one loader's runs each.
const QUEUES: i32 = 0x534C_4F4F;
const IS_DUE: &str = "state IN ('queued', 'running') AND due_at <= now()";

/// What a run got, by which the next can tell that nothing has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fetched {
    pub file: FileHash,
    /// The headers of a conditional request.
    pub conditions: Vec<(String, String)>,
}

/// The last run of a loader that ended with its data loaded, if that load is still its last.
pub struct Baseline {
    pub load: i32,
    pub address: String,
    pub date: NaiveDate,
    pub fetched: Fetched,
    pub is_undone: bool,
}

/// A run that is due, and that no other server can take.
pub struct Claimed {
    pub run: Run,
    pub loader: LoaderId,
    pub moment: DateTime<Utc>,
    pub is_scheduled: bool,
}

/// How a try ended.
pub struct Ending {
    pub state: RunState,
    pub address: String,
    pub error: String,
    /// For one that is queued again.
    pub wait: Duration,
    pub load: Option<i32>,
    pub report: Option<Report>,
    pub fetched: Option<Fetched>,
}

/// With no author, it is the schedule's, and is left out if it is there already.
pub async fn insert(
    transaction: &Transaction,
    loader: LoaderId,
    (moment, date): (DateTime<Utc>, NaiveDate),
    author: Option<&str>,
) -> Result<Option<i32>> {
    let insert = "
        INSERT INTO runs (loader, moment, date, is_scheduled, author) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT DO NOTHING RETURNING number";
    let values = vec![
        loader.0.into(),
        moment.into(),
        date.into(),
        author.is_none().into(),
        author.unwrap_or("schedule").into(),
    ];
    Ok(transaction.column(insert, values).await?.pop())
}

fn shown(row: run::Model, loader: Option<loader::Model>) -> Result<Run> {
    Ok(Run {
        number: row.number,
        loader_code: loader.unwrap_or_default().code,
        date: row.date,
        author: row.author,
        state: serde_json::from_value(row.state.into())?,
        attempts: row.attempts,
        due_at: row.due_at,
        started_at: row.started_at,
        ended_at: row.ended_at,
        address: row.address,
        error: row.error,
        load: row.load,
        report: row.report.map(serde_json::from_value).transpose()?,
    })
}

fn seen(sight: &Sight) -> Select<run::Entity> {
    let to_loader = run::Entity::belongs_to(loader::Entity)
        .from(run::Column::Loader)
        .to(loader::Column::Id);
    let found = run::Entity::find().join(JoinType::InnerJoin, to_loader.into());
    found
        .filter(sight.loaders(run::Column::Loader))
        .filter(loader::Column::DeletedAt.is_null())
}

pub async fn find(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    number: i32,
) -> Result<Option<Run>> {
    let found = seen(sight)
        .filter(run::Column::Number.eq(number))
        .select_also(loader::Entity);
    found
        .one(connection)
        .await?
        .map(|own| shown(own.0, own.1))
        .transpose()
}

/// The latest first, and how many of all that are found are still to end.
pub async fn list(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    query: &ListQuery,
) -> Result<(Page<Run>, u64)> {
    let has = |column: Expr| column.ilike(containing(&query.search));
    let is_found = has(Expr::col(loader::Column::Code))
        .or(has(Expr::col(run::Column::State)))
        .or(has(Expr::col(run::Column::Error)));
    let of_loader = query
        .loader
        .as_ref()
        .map(|own| loader::Column::Code.eq(own.as_str()));
    let found = seen(sight)
        .filter(is_found)
        .apply_if(of_loader, QueryFilter::filter);
    let total = found.clone().count(connection).await?;
    let open = found
        .clone()
        .filter(run::Column::State.is_in(["queued", "running"]))
        .count(connection)
        .await?;
    let before = query.number_cursor().map(|own| run::Column::Number.lt(own));
    let sorted = found
        .order_by_desc(run::Column::Number)
        .apply_if(before, QueryFilter::filter);
    let mut items = Vec::new();
    for (row, loader) in limited(sorted, query)
        .select_also(loader::Entity)
        .all(connection)
        .await?
    {
        let mut run = shown(row, loader)?;
        run.report
            .iter_mut()
            .for_each(|own| (own.left_out, own.warnings, own.problems) = Default::default());
        items.push(run);
    }
    Ok((Page { items, total }, open))
}

/// The earliest due run of a loader that no other server is running. It is this transaction's until
/// that ends, and it is marked as running through `pool`, for others to see.
pub async fn claim(
    transaction: &Transaction,
    pool: &impl ConnectionTrait,
    only: Option<LoaderId>,
) -> Result<Option<Claimed>> {
    let loaders = format!(
        "SELECT loader FROM runs JOIN loaders ON id = loader
         WHERE {IS_DUE} AND deleted_at IS NULL AND loader = coalesce($1, loader)
         GROUP BY loader ORDER BY min(due_at)"
    );
    let start = format!(
        "UPDATE runs SET state = 'running', attempts = attempts + 1, started_at = now(),
             ended_at = NULL
         WHERE {IS_DUE} AND number = (
            SELECT number FROM runs WHERE loader = $1 AND {IS_DUE} ORDER BY moment, number LIMIT 1
         )
         RETURNING number, moment, is_scheduled"
    );
    for loader in transaction
        .column::<i32>(&loaders, vec![only.map(|own| own.0).into()])
        .await?
    {
        transaction.mark().await?;
        if transaction.try_lock(QUEUES, loader).await?
            && let Some(row) = pool
                .query_one_raw(Statement::from_sql_and_values(
                    DbBackend::Postgres,
                    &start,
                    [loader.into()],
                ))
                .await?
        {
            let (number, moment, is_scheduled) = row.try_get_many_by_index()?;
            let run = find(pool, &Sight::default(), number).await?;
            return Ok(run.map(|run| Claimed {
                run,
                loader: LoaderId(loader),
                moment,
                is_scheduled,
            }));
        }
        transaction.go_back().await?;
    }
    Ok(None)
}

pub async fn baseline(
    transaction: &Transaction,
    loader: LoaderId,
    version: i32,
) -> Result<Option<Baseline>> {
    let query = "
        SELECT load, address, date, fetched, undone_by IS NOT NULL OR is_purged
        FROM runs JOIN loads ON loads.number = load
        WHERE runs.loader = $1 AND version = $2 AND fetched IS NOT NULL
            AND load = (SELECT max(number) FROM loads WHERE loader = $1 AND kind = 'file')
        ORDER BY ended_at DESC LIMIT 1";
    let read = |row: sea_orm::QueryResult| {
        let (load, address, date, fetched, is_undone) = row.try_get_many_by_index()?;
        Ok(Baseline {
            load,
            address,
            date,
            fetched: serde_json::from_value(fetched)?,
            is_undone,
        })
    };
    transaction
        .rows(query, vec![loader.0.into(), version.into()])
        .await?
        .pop()
        .map(read)
        .transpose()
}

/// The first of the loader's runs that have failed since one last got its file.
pub async fn failing_since(transaction: &Transaction, loader: LoaderId) -> Result<Option<i32>> {
    let query = "
        SELECT number FROM runs WHERE loader = $1 AND state = 'failed' AND ended_at > (
            SELECT coalesce(max(ended_at), '-infinity') FROM runs
            WHERE loader = $1 AND state IN ('loaded', 'unchanged', 'held')
        )
        ORDER BY ended_at LIMIT 1";
    Ok(transaction
        .column(query, vec![loader.0.into()])
        .await?
        .pop())
}

/// Those of these loaders whose last run has failed, each by its code and with the cause.
pub async fn failures(
    connection: &impl ConnectionTrait,
    codes: Vec<String>,
) -> Result<Vec<(String, String)>> {
    let query = "
        SELECT code, error FROM loaders, LATERAL (
            SELECT state, error FROM runs
            WHERE loader = id AND state IN ('loaded', 'unchanged', 'held', 'failed')
            ORDER BY ended_at DESC LIMIT 1
        ) AS last
        WHERE code = ANY ($1) AND deleted_at IS NULL AND state = 'failed'";
    let query = Statement::from_sql_and_values(DbBackend::Postgres, query, [codes.into()]);
    let rows = connection.query_all_raw(query).await?;
    rows.iter()
        .map(|own| Ok(own.try_get_many_by_index()?))
        .collect()
}

pub async fn end(transaction: &Transaction, number: i32, ending: &Ending) -> Result<()> {
    let update = "
        UPDATE runs SET state = $2, address = $3, error = $4, load = $5, report = $6, fetched = $7,
            ended_at = clock_timestamp(), due_at = clock_timestamp() + $8 * interval '1 second'
        WHERE number = $1";
    let values = vec![
        number.into(),
        ending.state.name().into(),
        ending.address.replace('\0', "").into(),
        ending.error.replace('\0', "").into(),
        ending.load.into(),
        ending
            .report
            .as_ref()
            .map(crate::without_nul)
            .transpose()?
            .into(),
        ending
            .fetched
            .as_ref()
            .map(serde_json::to_value)
            .transpose()?
            .into(),
        ending.wait.as_secs_f64().into(),
    ];
    transaction.rows(update, values).await.map(drop)
}

/// Gives the run whose load was held the load that someone has confirmed.
pub async fn confirm(transaction: &Transaction, held: i32, report: &Report) -> Result<()> {
    let update = "
        UPDATE runs SET state = 'loaded', error = '', load = $2, report = $3
        WHERE state = 'held' AND (report ->> 'held')::integer = $1";
    transaction
        .rows(
            update,
            vec![
                held.into(),
                report.load.into(),
                crate::without_nul(report)?.into(),
            ],
        )
        .await
        .map(drop)
}

/// Takes what quotes a load's file out of its runs.
pub async fn purge(transaction: &Transaction, load: i32) -> Result<()> {
    transaction
        .rows(
            "UPDATE runs SET report = NULL WHERE load = $1",
            vec![load.into()],
        )
        .await
        .map(drop)
}

/// Cancels a loader's queued runs, or just one of them, and says how many.
pub async fn cancel(transaction: &Transaction, loader: LoaderId, only: Option<i32>) -> Result<i64> {
    let update = "
        UPDATE runs SET state = 'cancelled'
        WHERE loader = $1 AND (state = 'queued' AND $2::integer IS NULL
            OR number = $2 AND state IN ('queued', 'running'))";
    transaction
        .affect(update, vec![loader.0.into(), only.into()])
        .await
}
