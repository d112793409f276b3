//! The SQL tables that loaders make. Every name in a statement here is quoted.

mod encoding;
mod reading;
mod shaping;
mod undoing;
mod writing;

use engine::catalog::FileHash;
use engine::definition::Code;
use engine::paging::{ListQuery, Page, Sort};
use engine::tables::{StoredColumn, StoredTable, TableName, TableSummary};
use sea_orm::QueryResult;

pub use self::encoding::{Chunk, Encoder};
pub use self::reading::{Rows, page};
pub(crate) use self::undoing::forget_before;
pub use self::undoing::{purge, reverse};
pub use self::writing::{Writer, number};
use crate::access::Sight;
use crate::loaders::LoaderId;
use crate::{Result, Transaction};

/// The first key of the advisory locks that are for one name each.
const NAMES: i32 = 0x534C_4F4D;

/// A table that a loader has made, and that is still there.
#[derive(Clone)]
pub struct Loaded {
    id: i32,
    loader: LoaderId,
    pub name: TableName,
    pub columns: Vec<StoredColumn>,
    rows: i64,
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn qualified(name: &TableName) -> String {
    format!("{}.{}", quoted(&name.schema), quoted(&name.table))
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// Where the rows that a write replaced are kept.
fn kept_rows(write: i32, table: i32) -> String {
    format!("sheetloom.replaced_{write}_{table}")
}

fn size(count: i64) -> usize {
    usize::try_from(count).unwrap_or_default()
}

fn loaded(row: &QueryResult) -> Result<Loaded> {
    Ok(Loaded {
        id: row.try_get("", "id")?,
        loader: LoaderId(row.try_get("", "loader")?),
        name: TableName {
            schema: row.try_get("", "schema")?,
            table: row.try_get("", "name")?,
        },
        columns: serde_json::from_value(row.try_get("", "columns")?)?,
        rows: row.try_get("", "rows")?,
    })
}

async fn present(
    transaction: &Transaction,
    condition: &str,
    values: Vec<sea_orm::Value>,
) -> Result<Vec<Loaded>> {
    let query = format!(
        "SELECT id, loader, schema, name, columns, rows FROM present_tables WHERE {condition}
         ORDER BY id"
    );
    transaction
        .rows(&query, values)
        .await?
        .iter()
        .map(loaded)
        .collect()
}

async fn lock_name(transaction: &Transaction, name: &str) -> Result<()> {
    let lock = "SELECT FROM pg_advisory_xact_lock($1, hashtext($2))";
    transaction
        .rows(lock, vec![NAMES.into(), name.into()])
        .await
        .map(drop)
}

/// Waits for whatever else changes this loader's tables. Take it before the lock on all loads.
pub async fn lock(transaction: &Transaction, loader: &Code) -> Result<()> {
    lock_name(transaction, &format!("loader {loader}")).await
}

/// For a transaction that keeps all loads waiting, so that it does not wait long for a reader.
pub async fn limit_waits(transaction: &Transaction) -> Result<()> {
    transaction.run("SET LOCAL lock_timeout = '5s'").await
}

/// The table that is written `schema.table`.
pub async fn find(transaction: &Transaction, sight: &Sight, name: &str) -> Result<Option<Loaded>> {
    let found = present(
        transaction,
        "schema || '.' || name = lower($1)",
        vec![name.into()],
    )
    .await?;
    Ok(found.into_iter().find(|own| sight.sees(own.loader)))
}

pub async fn of_loader(
    transaction: &Transaction,
    loader: Option<LoaderId>,
) -> Result<Vec<StoredTable>> {
    let found = present(
        transaction,
        "loader = $1",
        vec![loader.map(|own| own.0).into()],
    )
    .await?;
    Ok(found
        .into_iter()
        .map(|own| StoredTable {
            name: own.name,
            columns: own.columns,
        })
        .collect())
}

/// The last write to a loader's tables that is not undone, or 0.
pub async fn last_write(transaction: &Transaction, loader: Option<LoaderId>) -> Result<i32> {
    let query = "SELECT coalesce(max(write), 0)
                 FROM table_writes JOIN present_tables ON id = loaded_table WHERE loader = $1";
    Ok(transaction
        .column(query, vec![loader.map(|own| own.0).into()])
        .await?
        .pop()
        .unwrap_or_default())
}

/// The load ids that a loader has used, the latest first.
pub async fn load_ids(transaction: &Transaction, loader: Option<LoaderId>) -> Result<Vec<String>> {
    let query = "
        SELECT load_id FROM table_writes JOIN present_tables ON id = loaded_table
        WHERE loader = $1 AND load_id IS NOT NULL GROUP BY load_id ORDER BY max(write) DESC";
    transaction
        .column(query, vec![loader.map(|own| own.0).into()])
        .await
}

/// The number and load id of the last load whose rows are still in the table, of those that have a
/// value in a column of `loads`.
async fn last_in_table(
    transaction: &Transaction,
    table: &str,
    (column, value): (&'static str, &str),
) -> Result<Option<(i32, Option<String>)>> {
    let Some(table) = find(transaction, &Sight::default(), table).await? else {
        return Ok(None);
    };
    let query = format!(
        "SELECT load, load_id FROM table_writes JOIN loads ON number = load
         WHERE loaded_table = $1 AND {column} = $2 AND EXISTS (SELECT FROM {} AS own
         WHERE own._write = table_writes.write)
         ORDER BY load",
        qualified(&table.name)
    );
    let last = transaction
        .rows(&query, vec![table.id.into(), value.into()])
        .await?
        .pop();
    last.map(|row| Ok((row.try_get("", "load")?, row.try_get("", "load_id")?)))
        .transpose()
}

/// The load id of a file with this name whose rows are still in the table.
pub async fn load_id_of(
    transaction: &Transaction,
    table: &str,
    file_name: &str,
) -> Result<Option<String>> {
    let last = last_in_table(transaction, table, ("file_name", file_name)).await?;
    Ok(last.and_then(|own| own.1))
}

/// A load of this very file whose rows are still in the table.
pub async fn load_of_file(
    transaction: &Transaction,
    table: &str,
    file: &FileHash,
) -> Result<Option<i32>> {
    let last = last_in_table(transaction, table, ("file", &file.0)).await?;
    Ok(last.map(|own| own.0))
}

const SUMMARIES: &str = "
    SELECT own.id, loader, schema, own.name, columns, rows, code,
        deleted_at IS NOT NULL AS is_deleted, (
        SELECT max(loaded_at) FROM table_writes JOIN loads ON number = load
        WHERE loaded_table = own.id
    ) AS last_load
    FROM present_tables AS own JOIN loaders ON loaders.id = loader
    ORDER BY (schema || '.' || own.name) COLLATE \"C\"";

/// The tables are few, so they are searched and paged here.
pub async fn list(
    transaction: &Transaction,
    sight: &Sight,
    query: &ListQuery,
) -> Result<Page<TableSummary>> {
    let mut items = Vec::new();
    for row in transaction.rows(SUMMARIES, Vec::new()).await? {
        let table = loaded(&row)?;
        let summary = TableSummary {
            name: table.name.to_string(),
            loader_code: row.try_get("", "code")?,
            loader_deleted: row.try_get("", "is_deleted")?,
            rows: table.rows,
            last_load: row.try_get("", "last_load")?,
            columns: table.columns,
        };
        let is_of = |code: &Code| code.as_str() == summary.loader_code && !summary.loader_deleted;
        let text = format!("{} {}", summary.name, summary.loader_code);
        if sight.sees(table.loader) && query.finds(&text) && query.loader.as_ref().is_none_or(is_of)
        {
            items.push(summary);
        }
    }
    match query.sort {
        Sort::Newest => items.sort_by_key(|own| std::cmp::Reverse(own.last_load)),
        Sort::Oldest => items.sort_by_key(|own| own.last_load),
        Sort::Name | Sort::Code => {}
    }
    Ok(Page::cut(items, query, |own| &own.name))
}
