//! Files that came by SFTP: a user's folder, the queue of those to load, and a loader's log.

use chrono::{DateTime, Utc};
use engine::catalog::FileHash;
use engine::tables::{Delivery, DeliveryState};

use super::users::UserId;
use crate::loaders::LoaderId;
use crate::{Result, Transaction};

/// The first key of the advisory locks that are for one loader's queue each.
const QUEUES: i32 = 0x534C_4F4E;

/// The load that a delivery became, which may have been long after it was held.
const LOAD: &str = "(
    SELECT min(number) FROM loads
    WHERE loads.loader = own.loader AND loads.file = own.file AND loaded_at >= own.arrived_at
)";

pub struct Arrival<'a> {
    pub user: UserId,
    pub connection: &'a str,
    pub name: &'a str,
    pub file: &'a FileHash,
    pub may_be_cut: bool,
    pub state: DeliveryState,
}

/// A file that is due to be loaded.
pub struct Due {
    pub id: i64,
    pub loader: LoaderId,
    pub code: String,
    pub sender: String,
    pub name: String,
    pub file: FileHash,
    pub may_be_cut: bool,
    /// The files of its connection that are loaded already.
    pub delivered: Vec<String>,
}

fn written(state: DeliveryState) -> Result<sea_orm::Value> {
    Ok(serde_json::from_value::<String>(serde_json::to_value(state)?)?.into())
}

/// It waits a second, since a client that renames a file does so at once. `false` if the user has
/// been deleted.
pub async fn insert(transaction: &Transaction, new: Arrival<'_>) -> Result<bool> {
    unlist(transaction, new.user, new.name).await?;
    let insert = "
        INSERT INTO deliveries (loader, folder, sender, connection, name, file, size, may_be_cut,
            due_at, state)
        SELECT loader, id, name, $2, $3, hash, size, $5, clock_timestamp() + interval '1 second',
            $6
        FROM sftp_users, files WHERE id = $1 AND hash = $4";
    let values = vec![
        new.user.0.into(),
        new.connection.into(),
        new.name.into(),
        new.file.0.clone().into(),
        new.may_be_cut.into(),
        written(new.state)?,
    ];
    Ok(transaction.affect(insert, values).await? > 0)
}

/// Takes a file out of a folder. One that is queued is loaded all the same.
pub async fn unlist(transaction: &Transaction, user: UserId, name: &str) -> Result<bool> {
    let own = "folder = $1 AND name = $2";
    let values = || vec![user.0.into(), name.into()];
    let unnamed = transaction
        .affect(
            &format!("DELETE FROM deliveries WHERE {own} AND state = 'unnamed'"),
            values(),
        )
        .await?;
    Ok(unnamed
        + transaction
            .affect(
                &format!("UPDATE deliveries SET folder = NULL WHERE {own}"),
                values(),
            )
            .await?
        > 0)
}

/// A file that is not loaded or held yet gets the state that its new name calls for.
pub async fn rename(
    transaction: &Transaction,
    (user, connection): (UserId, &str),
    [old, new]: [&str; 2],
    state: DeliveryState,
) -> Result<bool> {
    if old != new {
        unlist(transaction, user, new).await?;
    }
    let update = "
        UPDATE deliveries SET name = $3, connection = $5, due_at = now(),
            state = CASE WHEN state IN ('loaded', 'held') THEN state ELSE $4 END
        WHERE folder = $1 AND name = $2";
    let values = vec![
        user.0.into(),
        old.into(),
        new.into(),
        written(state)?,
        connection.into(),
    ];
    Ok(transaction.affect(update, values).await? > 0)
}

/// The name, size and time of each file that a user has sent in the last day.
pub async fn folder(
    transaction: &Transaction,
    user: UserId,
) -> Result<Vec<(String, i64, DateTime<Utc>)>> {
    let query = "SELECT name, size, arrived_at FROM deliveries
                 WHERE folder = $1 AND arrived_at > now() - interval '1 day' ORDER BY name";
    let rows = transaction.rows(query, vec![user.0.into()]).await?;
    rows.iter()
        .map(|own| Ok(own.try_get_many_by_index()?))
        .collect()
}

/// The first file that is due, of a loader whose queue no other server works on. That queue is
/// this transaction's until it ends.
pub async fn claim(transaction: &Transaction) -> Result<Option<Due>> {
    let loaders = "SELECT loader FROM deliveries WHERE state = 'queued' AND due_at <= now()
                   GROUP BY loader ORDER BY min(id)";
    let first = format!(
        "SELECT due.id, code, sender, due.name, file, may_be_cut, due_at <= clock_timestamp(),
             ARRAY(
            SELECT name FROM deliveries AS own
            WHERE own.loader = due.loader AND own.connection = due.connection
                AND {LOAD} IS NOT NULL
         )
         FROM deliveries AS due JOIN loaders ON loaders.id = loader
         WHERE loader = $1 AND state = 'queued' ORDER BY due.id LIMIT 1"
    );
    for loader in transaction.column::<i32>(loaders, Vec::new()).await? {
        if !transaction.try_lock(QUEUES, loader).await? {
            continue;
        }
        if let Some(row) = transaction.rows(&first, vec![loader.into()]).await?.pop()
            && let (id, code, sender, name, file, may_be_cut, true, delivered) =
                row.try_get_many_by_index()?
        {
            return Ok(Some(Due {
                id,
                loader: LoaderId(loader),
                code,
                sender,
                name,
                file: FileHash(file),
                may_be_cut,
                delivered,
            }));
        }
    }
    Ok(None)
}

/// A file that was refused, but has been renamed meanwhile, stays queued.
pub async fn settle(
    transaction: &Transaction,
    due: &Due,
    state: DeliveryState,
    message: &str,
) -> Result<()> {
    let update = "UPDATE deliveries SET state = $3, message = $4
                  WHERE id = $1 AND (name = $2 OR $3 <> 'refused')";
    let values = vec![
        due.id.into(),
        due.name.clone().into(),
        written(state)?,
        message.replace('\0', "").into(),
    ];
    transaction.rows(update, values).await.map(drop)
}

/// A loader's latest, the last first.
pub async fn log(transaction: &Transaction, loader: LoaderId) -> Result<Vec<Delivery>> {
    let query = format!(
        "SELECT sender, name, size, arrived_at, state, message,
            CASE WHEN state IN ('loaded', 'held') THEN {LOAD} END,
            EXISTS (SELECT FROM held_files
            WHERE held_files.loader = own.loader AND held_files.file = own.file)
         FROM deliveries AS own WHERE loader = $1 ORDER BY id DESC LIMIT 50"
    );
    let delivery = |row: &sea_orm::QueryResult| {
        let (user, file_name, size, arrived_at, state, message, load, is_held): (
            _,
            _,
            i64,
            _,
            String,
            _,
            Option<_>,
            bool,
        ) = row.try_get_many_by_index()?;
        let (state, message) = match serde_json::from_value(state.into())? {
            _ if load.is_some() => (DeliveryState::Loaded, String::new()),
            DeliveryState::Held if !is_held => (
                DeliveryState::Refused,
                "It was held, and then discarded or sent again.".to_owned(),
            ),
            state => (state, message),
        };
        Ok(Delivery {
            user,
            file_name,
            size: size.unsigned_abs(),
            arrived_at,
            state,
            load,
            message,
        })
    };
    transaction
        .rows(&query, vec![loader.0.into()])
        .await?
        .iter()
        .map(delivery)
        .collect()
}
