//! Which loaders' schedules have times that are not runs yet.

use chrono::{DateTime, Utc};
use engine::definition::Definition;

use crate::loaders::LoaderId;
use crate::{Result, Transaction, readable};

/// The key of the lock that lets one server at a time look at the schedules.
const LOCK: i64 = 0x534C_4F4D_0005;

/// A loader whose next time has come, or that has changed.
pub struct Stirred {
    pub loader: LoaderId,
    version: i32,
    pub definition: Definition,
    pub saved_at: DateTime<Utc>,
    /// Its timing as it was last seen, and the next time by that.
    pub timing: Option<String>,
    pub next_at: Option<DateTime<Utc>>,
    /// By the database's clock, which all servers share.
    pub now: DateTime<Utc>,
}

const STIRRED: &str = "
    SELECT id, loaders.version, format, definition, saved_at, timing, next_at, now()
    FROM loaders
    LEFT JOIN schedules ON schedules.loader = id
    JOIN loader_versions AS latest ON latest.loader = id AND number = loaders.version
    WHERE loaders.deleted_at IS NULL
        AND (schedules.version IS DISTINCT FROM loaders.version OR next_at <= now())";

/// None while another server is at it.
pub async fn stirred(transaction: &Transaction) -> Result<Vec<Stirred>> {
    if transaction
        .column::<bool>("SELECT pg_try_advisory_xact_lock($1)", vec![LOCK.into()])
        .await?
        != [true]
    {
        return Ok(Vec::new());
    }
    let read = |row: &sea_orm::QueryResult| {
        let (loader, version, format, definition, saved_at, timing, next_at, now) =
            row.try_get_many_by_index()?;
        Ok(Stirred {
            loader: LoaderId(loader),
            version,
            definition: readable(format, definition)?,
            saved_at,
            timing,
            next_at,
            now,
        })
    };
    transaction
        .rows(STIRRED, Vec::new())
        .await?
        .iter()
        .map(read)
        .collect()
}

pub async fn advance(
    transaction: &Transaction,
    own: &Stirred,
    timing: &str,
    next_at: Option<DateTime<Utc>>,
) -> Result<()> {
    let upsert = "
        INSERT INTO schedules VALUES ($1, $2, $3, $4)
        ON CONFLICT (loader) DO UPDATE SET version = $2, timing = $3, next_at = $4";
    transaction
        .rows(
            upsert,
            vec![
                own.loader.0.into(),
                own.version.into(),
                timing.into(),
                next_at.into(),
            ],
        )
        .await
        .map(drop)
}
