//! Making a table, and changing its columns.

use engine::tables::{ColumnType, Kind, LINE_COLUMN, StoredColumn, TableName, WRITE_COLUMN};

use super::{Loaded, kept_rows, lock_name, qualified, quoted};
use crate::loaders::LoaderId;
use crate::{Error, Result, Transaction};

pub(super) fn sql_type(kind: ColumnType) -> String {
    match (kind.kind, kind.size) {
        (Kind::Text, Some(size)) => return format!("varchar({size})"),
        (Kind::Decimal, Some(size)) => return format!("numeric({size}, {})", kind.scale),
        (Kind::Text, None) => "text",
        (Kind::Decimal, None) => "numeric",
        (Kind::Integer, _) => "bigint",
        (Kind::Boolean, _) => "boolean",
        (Kind::Date, _) => "date",
        (Kind::Timestamp, _) => "timestamp",
        (Kind::Instant, _) => "timestamptz",
    }
    .to_owned()
}

/// The columns as CREATE TABLE lists them, with the two that every table has.
pub(super) fn declared(columns: &[StoredColumn]) -> String {
    let own: String = columns
        .iter()
        .map(|own| format!("{} {}, ", quoted(&own.name), sql_type(own.kind)))
        .collect();
    format!("({own}{WRITE_COLUMN} integer, {LINE_COLUMN} integer)")
}

/// Fails if anything has this name. It may be another loader's table, or nobody's here.
pub(super) async fn check_free(transaction: &Transaction, name: &TableName) -> Result<()> {
    let query = "
        SELECT FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
        WHERE nspname = $1 AND relname = $2";
    match transaction
        .rows(
            query,
            vec![name.schema.clone().into(), name.table.clone().into()],
        )
        .await?
        .is_empty()
    {
        true => Ok(()),
        false => Err(Error::TableTaken(name.to_string())),
    }
}

pub(super) async fn create(
    transaction: &Transaction,
    loader: LoaderId,
    name: &TableName,
    columns: &[StoredColumn],
) -> Result<Loaded> {
    let names = || vec![name.schema.clone().into(), name.table.clone().into()];
    let schema = "SELECT FROM pg_namespace WHERE nspname = $1";
    if transaction
        .rows(schema, vec![name.schema.clone().into()])
        .await?
        .is_empty()
    {
        lock_name(transaction, &name.schema).await?;
        transaction
            .run(&format!(
                "CREATE SCHEMA IF NOT EXISTS {}",
                quoted(&name.schema)
            ))
            .await?;
    }
    lock_name(transaction, &name.to_string()).await?;
    check_free(transaction, name).await?;
    // Someone has dropped or renamed an earlier table of this name.
    for id in transaction
        .column(
            "SELECT id FROM loaded_tables WHERE schema = $1 AND name = $2",
            names(),
        )
        .await?
    {
        forget(transaction, id).await?;
    }
    transaction
        .run(&format!(
            "CREATE TABLE {} {}",
            qualified(name),
            declared(columns)
        ))
        .await?;
    let insert = "
        INSERT INTO loaded_tables (schema, name, relation, loader, columns, rows)
        VALUES ($1, $2, $3::text::regclass, $4, $5, 0) RETURNING id";
    let values = [
        names(),
        vec![
            qualified(name).into(),
            loader.0.into(),
            serde_json::to_value(columns)?.into(),
        ],
    ];
    let id = transaction
        .column(insert, values.concat())
        .await?
        .pop()
        .unwrap_or_default();
    Ok(Loaded {
        id,
        loader,
        name: name.clone(),
        columns: columns.to_vec(),
        rows: 0,
    })
}

/// Takes a table off the list, with the rows that are kept to undo its loads.
pub(super) async fn forget(transaction: &Transaction, table: i32) -> Result<()> {
    let writes = "SELECT write FROM table_writes WHERE loaded_table = $1 AND replaced > 0";
    for write in transaction.column(writes, vec![table.into()]).await? {
        transaction
            .run(&format!("DROP TABLE {}", kept_rows(write, table)))
            .await?;
    }
    transaction
        .rows(
            "DELETE FROM loaded_tables WHERE id = $1",
            vec![table.into()],
        )
        .await
        .map(drop)
}

impl Loaded {
    /// Without CASCADE, so that nobody's view goes with it.
    pub(super) async fn remake(
        &mut self,
        transaction: &Transaction,
        columns: &[StoredColumn],
    ) -> Result<()> {
        let name = qualified(&self.name);
        transaction
            .run(&format!(
                "DROP TABLE {name}; CREATE TABLE {name} {}",
                declared(columns)
            ))
            .await?;
        self.columns = columns.to_vec();
        Ok(())
    }

    /// Gives it these columns, and keeps its rows.
    pub(super) async fn reshape(
        &mut self,
        transaction: &Transaction,
        columns: &[StoredColumn],
    ) -> Result<()> {
        let is_gone = |old: &&StoredColumn| columns.iter().all(|own| own.name != old.name);
        let mut changes: Vec<_> = self
            .columns
            .iter()
            .filter(is_gone)
            .map(|own| format!("DROP {}", quoted(&own.name)))
            .collect();
        for column in columns {
            let (name, kind) = (quoted(&column.name), sql_type(column.kind));
            match self.columns.iter().find(|own| own.name == column.name) {
                None => changes.push(format!("ADD {name} {kind}")),
                Some(old) if old.kind != column.kind => {
                    changes.push(format!("ALTER {name} TYPE {kind} USING {name}::{kind}"))
                }
                Some(_) => {}
            }
        }
        if !changes.is_empty() {
            transaction
                .run(&format!(
                    "ALTER TABLE {} {}",
                    qualified(&self.name),
                    changes.join(", ")
                ))
                .await?;
        }
        self.columns = columns.to_vec();
        Ok(())
    }

    pub(super) async fn save(&self, transaction: &Transaction) -> Result<()> {
        let update = "
            UPDATE loaded_tables SET relation = $2::text::regclass, columns = $3, rows = $4
            WHERE id = $1";
        let values = vec![
            self.id.into(),
            qualified(&self.name).into(),
            serde_json::to_value(&self.columns)?.into(),
            self.rows.max(0).into(),
        ];
        transaction.rows(update, values).await.map(drop)
    }

    /// How many of its rows, which a condition calls `own`, meet that.
    pub(super) async fn count(
        &self,
        transaction: &Transaction,
        condition: &str,
        values: Vec<sea_orm::Value>,
    ) -> Result<i64> {
        let query = format!(
            "SELECT count(*) FROM {} AS own WHERE {condition}",
            qualified(&self.name)
        );
        Ok(transaction
            .column(&query, values)
            .await?
            .pop()
            .unwrap_or_default())
    }
}
