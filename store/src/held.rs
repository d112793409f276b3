//! Files that wait for someone to confirm their load.

use engine::catalog::{Basis, FileHash};
use engine::definition::{Code, Definition, FORMAT_VERSION};
use engine::history::HeldLoad;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};
use serde::{Deserialize, Serialize};

use crate::access::Sight;
use crate::entities::held_load::{ActiveModel, Column, Entity, Model};
use crate::loaders::{LoaderId, with_code};
use crate::{Result, Transaction, readable, storable};

/// A file of a batch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldFile {
    pub file: FileHash,
    pub name: String,
    pub author: String,
}

/// What a held load into tables has beside its file.
#[derive(Default)]
pub struct HeldBatch {
    pub others: Vec<HeldFile>,
    pub awaits: Vec<String>,
    pub load_id: Option<String>,
}

pub struct Held {
    pub shown: HeldLoad,
    /// `None` where the load would make its loader.
    pub loader: Option<LoaderId>,
    pub file: FileHash,
    pub idempotency_key: Option<String>,
    /// Where the request changes the loader: into what, and from which version.
    pub change: Option<(Definition, Basis)>,
    pub batch: HeldBatch,
}

pub struct NewHold<'a> {
    pub code: &'a Code,
    pub definition: Option<&'a Definition>,
    pub file: &'a FileHash,
    pub file_name: &'a str,
    pub author: &'a str,
    pub needs_approval: bool,
    pub idempotency_key: Option<String>,
    pub batch: HeldBatch,
}

/// It takes the place of any request that waits with no other files.
pub async fn insert(transaction: &Transaction, new: NewHold<'_>) -> Result<i32> {
    let loader = with_code(new.code).one(transaction).await?;
    let mut row = ActiveModel {
        code: Set(new.code.to_string()),
        loader: Set(loader.as_ref().map(|own| own.id)),
        version: Set(loader.map(|own| own.version)),
        format: Set(FORMAT_VERSION),
        definition: Set(new
            .definition
            .map(|own| storable(own, "the loader"))
            .transpose()?),
        file: Set(new.file.0.clone()),
        file_name: Set(new.file_name.replace('\0', "")),
        author: Set(new.author.to_owned()),
        needs_approval: Set(new.needs_approval),
        idempotency_key: Set(new.idempotency_key),
        others: Set(storable(&new.batch.others, "the batch")?),
        awaits: Set(new.batch.awaits),
        load_id: Set(new.batch.load_id),
        ..Default::default()
    };
    let mut files = vec![new.file.clone()];
    files.extend(new.batch.others.into_iter().map(|own| own.file));
    let waiting = within(new.code, &files).and(Column::File.eq(&new.file.0));
    let waiting = Entity::find().filter(waiting).one(transaction).await?;
    // A retry keeps its number, so that a link to it still works.
    if let Some(own) = waiting.filter(|own| {
        own.author == new.author && row.definition.try_as_ref() == Some(&own.definition)
    }) {
        row.number = Set(own.number);
    }
    delete_within(transaction, new.code, &files).await?;
    Ok(Entity::insert(row)
        .exec_with_returning(transaction)
        .await?
        .number)
}

/// Those of loaders that are seen and not deleted, and those that have no loader yet, the
/// latest first.
pub async fn all(connection: &impl ConnectionTrait, sight: &Sight) -> Result<Vec<Held>> {
    let is_deleted =
        Expr::cust("EXISTS (SELECT FROM loaders WHERE id = loader AND deleted_at IS NOT NULL)");
    let rows = Entity::find()
        .filter(is_deleted.not())
        .order_by_desc(Column::Number);
    let held = |row: Model| {
        let definition = row
            .definition
            .map(|own| readable(row.format, own))
            .transpose()?;
        let changes_loader = definition.is_some();
        let others: Vec<HeldFile> = serde_json::from_value(row.others)?;
        Ok(Held {
            loader: row.loader.map(LoaderId),
            file: FileHash(row.file),
            idempotency_key: row.idempotency_key,
            change: definition.map(|own| (own, row.version.map_or(Basis::New, Basis::Version))),
            shown: HeldLoad {
                number: row.number,
                loader_code: row.code,
                file_name: row.file_name,
                author: row.author,
                held_at: row.held_at,
                needs_approval: row.needs_approval,
                changes_loader,
                other_files: others.iter().map(|own| own.name.clone()).collect(),
                awaits: row.awaits.clone(),
            },
            batch: HeldBatch {
                others,
                awaits: row.awaits,
                load_id: row.load_id,
            },
        })
    };
    let is_seen = |row: &Model| row.loader.is_none_or(|own| sight.sees(LoaderId(own)));
    rows.all(connection)
        .await?
        .into_iter()
        .filter(is_seen)
        .map(held)
        .collect()
}

/// `false` if it waited no longer.
pub async fn delete(transaction: &Transaction, number: i32) -> Result<bool> {
    Ok(Entity::delete_by_id(number)
        .exec(transaction)
        .await?
        .rows_affected
        > 0)
}

/// Those of a loader that have no file but these.
fn within(code: &Code, files: &[FileHash]) -> Expr {
    let files: Vec<_> = files.iter().map(|own| own.0.clone()).collect();
    let others = "NOT EXISTS (SELECT FROM held_files AS own WHERE own.number = held_loads.number \
                  AND own.file <> ALL ($1))";
    Column::Code
        .eq(code.as_str())
        .and(Expr::cust_with_values(others, [files]))
}

pub async fn delete_within(
    transaction: &Transaction,
    code: &Code,
    files: &[FileHash],
) -> Result<()> {
    Ok(Entity::delete_many()
        .filter(within(code, files))
        .exec(transaction)
        .await
        .map(drop)?)
}
