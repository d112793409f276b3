//! Kept files: compressed chunks under the hash of their content.

use std::io::{self, Read};

use bytes::Bytes;
use engine::catalog::FileHash;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, OnConflict};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QuerySelect};
use sha2::{Digest, Sha256};

use crate::entities::{file, file_chunk, file_sender};
use crate::{Error, Result, Transaction};

const CHUNK: usize = 1 << 20;
/// Workbooks are compressed already, and text shrinks well enough at the fastest level.
const LEVEL: i32 = 1;

/// A file's hash and its size.
pub fn hash(mut content: impl Read) -> io::Result<(FileHash, u64)> {
    let (mut hasher, mut buffer, mut size) = (Sha256::new(), vec![0; 1 << 17], 0);
    loop {
        match content.read(&mut buffer)? {
            0 => return Ok((FileHash(hex::encode(hasher.finalize())), size)),
            count => {
                hasher.update(&buffer[..count]);
                size += count as u64;
            }
        }
    }
}

/// A file as it is kept, a chunk at a time.
pub fn chunks(mut content: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut chunk = Vec::with_capacity(CHUNK);
    std::iter::from_fn(move || {
        chunk.clear();
        let count = content.by_ref().take(CHUNK as u64).read_to_end(&mut chunk);
        count
            .and_then(|own| {
                (own > 0)
                    .then(|| zstd::bulk::compress(&chunk, LEVEL))
                    .transpose()
            })
            .transpose()
    })
}

/// Lists a file as kept, or renews its lease. `true` if its chunks are still to be put in.
pub async fn keep(
    transaction: &Transaction,
    hash: &FileHash,
    size: u64,
    sender: &str,
) -> Result<bool> {
    let row = file::ActiveModel {
        hash: Set(hash.0.clone()),
        size: Set(size.cast_signed()),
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
    Ok(first.into_tuple::<i32>().one(transaction).await?.is_none())
}

pub async fn put(
    transaction: &Transaction,
    hash: &FileHash,
    position: i32,
    chunk: Vec<u8>,
) -> Result<()> {
    let row = file_chunk::ActiveModel {
        file: Set(hash.0.clone()),
        position: Set(position),
        content: Set(chunk),
    };
    file_chunk::Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}

/// A kept file's size. `None` if it has expired.
pub async fn size(connection: &impl ConnectionTrait, hash: &FileHash) -> Result<Option<u64>> {
    let file = file::Entity::find_by_id(&hash.0).one(connection).await?;
    Ok(file.map(|own| own.size.unsigned_abs()))
}

/// The part of a kept file that starts at this offset, which is the end of the part before it.
pub async fn part(
    connection: &impl ConnectionTrait,
    hash: &FileHash,
    offset: u64,
) -> Result<Bytes> {
    let position = i32::try_from(offset / CHUNK as u64).unwrap_or(i32::MAX);
    let chunk = file_chunk::Entity::find_by_id((hash.0.clone(), position))
        .one(connection)
        .await?;
    let chunk = chunk.ok_or_else(|| Error::Unreadable("a kept file has gone".to_owned()))?;
    Ok(zstd::bulk::decompress(&chunk.content, CHUNK)
        .map_err(unreadable)?
        .into())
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

/// Removes those of some files that no load has: saved, held or queued.
pub(crate) async fn remove_unused(connection: &impl ConnectionTrait, which: Expr) -> Result<()> {
    let is_unused = "NOT EXISTS (SELECT FROM loads WHERE file = hash) \
                     AND NOT EXISTS (SELECT FROM held_files WHERE file = hash) \
        AND NOT EXISTS (SELECT FROM deliveries WHERE file = hash AND state = 'queued')";
    file::Entity::delete_many()
        .filter(which)
        .filter(Expr::cust(is_unused))
        .exec(connection)
        .await?;
    Ok(())
}

fn unreadable(error: io::Error) -> Error {
    Error::Unreadable(error.to_string())
}
