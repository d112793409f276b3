//! Kept files: compressed chunks under the hash of their content.

use bytes::Bytes;
use engine::catalog::FileHash;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, OnConflict};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use crate::entities::{file, file_chunk, file_sender};
use crate::{Error, Result, Transaction, sha256};

const CHUNK: usize = 1 << 20;
/// Workbooks are compressed already, and text shrinks well enough at the fastest level.
const LEVEL: i32 = 1;

pub fn hash(content: &[u8]) -> FileHash {
    FileHash(sha256(content))
}

/// Keeps a file, or renews its lease if it is kept already.
pub async fn keep(
    transaction: &Transaction,
    hash: &FileHash,
    content: &Bytes,
    sender: &str,
) -> Result<()> {
    let row = file::ActiveModel {
        hash: Set(hash.0.clone()),
        size: Set(i64::try_from(content.len()).unwrap_or(i64::MAX)),
        ..Default::default()
    };
    let renew = OnConflict::column(file::Column::Hash)
        .update_column(file::Column::TouchedAt)
        .to_owned();
    file::Entity::insert(row)
        .on_conflict(renew)
        .exec_without_returning(transaction)
        .await?;
    let sent = file_sender::ActiveModel {
        file: Set(hash.0.clone()),
        sender: Set(sender.to_owned()),
    };
    file_sender::Entity::insert(sent)
        .on_conflict_do_nothing()
        .exec(transaction)
        .await?;
    let first = file_chunk::Entity::find_by_id((hash.0.clone(), 0))
        .select_only()
        .column(file_chunk::Column::Position);
    if first.into_tuple::<i32>().one(transaction).await?.is_some() {
        return Ok(());
    }
    for (position, chunk) in (0..).zip(content.chunks(CHUNK)) {
        let row = file_chunk::ActiveModel {
            file: Set(hash.0.clone()),
            position: Set(position),
            content: Set(zstd::bulk::compress(chunk, LEVEL).map_err(unreadable)?),
        };
        file_chunk::Entity::insert(row)
            .exec_without_returning(transaction)
            .await?;
    }
    Ok(())
}

/// A kept file's content. `None` if it has expired.
pub async fn content(connection: &impl ConnectionTrait, hash: &FileHash) -> Result<Option<Bytes>> {
    let Some(file) = file::Entity::find_by_id(&hash.0).one(connection).await? else {
        return Ok(None);
    };
    let chunks = file_chunk::Entity::find().filter(file_chunk::Column::File.eq(&hash.0));
    let mut content = Vec::with_capacity(usize::try_from(file.size).unwrap_or_default());
    for chunk in chunks
        .order_by_asc(file_chunk::Column::Position)
        .all(connection)
        .await?
    {
        content.extend(zstd::bulk::decompress(&chunk.content, CHUNK).map_err(unreadable)?);
    }
    Ok(Some(content.into()))
}

/// Renews a draft's lease. `false` if it has expired, or was sent by someone else.
pub async fn renew(
    connection: &impl ConnectionTrait,
    hash: &FileHash,
    sender: &str,
) -> Result<bool> {
    let is_sent = "EXISTS (SELECT FROM file_senders WHERE file = hash AND sender = $1)";
    let renewal =
        file::Entity::update_many().col_expr(file::Column::TouchedAt, Expr::current_timestamp());
    Ok(renewal
        .filter(file::Column::Hash.eq(&hash.0))
        .filter(Expr::cust_with_values(is_sent, [sender]))
        .exec(connection)
        .await?
        .rows_affected
        > 0)
}

/// Removes the files that were dropped over a day ago and never loaded.
pub async fn expire_drafts(connection: &impl ConnectionTrait) -> Result<()> {
    remove_unused(
        connection,
        Expr::cust("touched_at < now() - interval '1 day'"),
    )
    .await
}

/// Removes those of some files that no load has, saved or held.
pub(crate) async fn remove_unused(connection: &impl ConnectionTrait, which: Expr) -> Result<()> {
    let is_unused = "NOT EXISTS (SELECT FROM loads WHERE file = hash) \
                     AND NOT EXISTS (SELECT FROM held_loads WHERE file = hash)";
    file::Entity::delete_many()
        .filter(which)
        .filter(Expr::cust(is_unused))
        .exec(connection)
        .await?;
    Ok(())
}

fn unreadable(error: std::io::Error) -> Error {
    Error::Unreadable(error.to_string())
}
