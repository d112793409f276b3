//! Browsing and downloading loaded tables.

use std::io::{self, Write};

use engine::access::Role;
use engine::definition::Code;
use engine::export;
use engine::paging::{ListQuery, Page};
use engine::tables::{Datum, Kind, RowQuery, RowsPage, StoredColumn, TableSummary, read_plain};
use store::Transaction;
use store::tables::{self, Loaded, Rows};

use crate::export::Format;
use crate::{Actor, Error, Result, Service};

/// The most rows of one page.
const MOST_ROWS: u64 = 1000;

fn missing(name: &str) -> Error {
    Error::Missing(format!("table {name}"))
}

/// Parquet's decimals have one scale and 38 digits. Those that fit no such are written as text.
async fn exported(
    transaction: &Transaction,
    table: &Loaded,
    column: &StoredColumn,
    format: Format,
) -> Result<export::Kind> {
    Ok(match column.kind.kind {
        Kind::Decimal if format == Format::Parquet => table
            .scale(transaction, column)
            .await?
            .map_or(export::Kind::Text, export::Kind::Decimal),
        Kind::Text | Kind::Decimal => export::Kind::Text,
        Kind::Integer => export::Kind::Integer,
        Kind::Boolean => export::Kind::Boolean,
        Kind::Date => export::Kind::Day,
        Kind::Timestamp => export::Kind::Clock,
        Kind::Instant => export::Kind::Universal,
    })
}

impl Service {
    pub async fn tables(&self, actor: &Actor, query: &ListQuery) -> Result<Page<TableSummary>> {
        actor.needs(Role::Viewer)?;
        let transaction = self.store.begin_reading().await?;
        let page = tables::list(&transaction, &actor.sight, query).await?;
        transaction.commit().await?;
        Ok(page)
    }

    /// The table that is written `schema.table`.
    pub async fn table(&self, actor: &Actor, name: &str) -> Result<TableSummary> {
        let cursor = Some(engine::paging::Cursor {
            after: None,
            limit: u64::MAX,
        });
        let found = self
            .tables(
                actor,
                &ListQuery {
                    search: name.to_owned(),
                    cursor,
                    ..ListQuery::default()
                },
            )
            .await?;
        found
            .items
            .into_iter()
            .find(|own| own.name == name.to_lowercase())
            .ok_or_else(|| missing(name))
    }

    /// The load ids that a table loader has used, the latest first.
    pub async fn load_ids(&self, actor: &Actor, code: &Code) -> Result<Vec<String>> {
        let (loader, transaction) = (
            self.loader_id(actor, code).await?,
            self.store.begin_reading().await?,
        );
        let ids = tables::load_ids(&transaction, Some(loader)).await?;
        transaction.commit().await?;
        Ok(ids)
    }

    async fn open_table(&self, actor: &Actor, name: &str) -> Result<(Transaction, Loaded)> {
        let transaction = self.store.begin_reading().await?;
        let table = tables::find(&transaction, &actor.sight, name).await?;
        Ok((transaction, table.ok_or_else(|| missing(name))?))
    }

    pub async fn rows(&self, actor: &Actor, query: &RowQuery) -> Result<RowsPage> {
        actor.needs(Role::Viewer)?;
        let query = RowQuery {
            limit: Some(query.limit.unwrap_or(MOST_ROWS).min(MOST_ROWS)),
            ..query.clone()
        };
        let _turn = self.turns.previews.acquire().await;
        let (transaction, table) = self.open_table(actor, &query.table).await?;
        let page = tables::page(&transaction, &table, &query).await?;
        transaction.commit().await?;
        Ok(page)
    }

    pub async fn export_rows(
        &self,
        actor: &Actor,
        query: &RowQuery,
        format: Format,
        out: impl Write + Send,
    ) -> Result<()> {
        actor.needs(Role::Viewer)?;
        let _turn = self.turns.exports.acquire().await;
        let (transaction, table) = self
            .open_table(&self.as_now(actor).await?, &query.table)
            .await?;
        let (mut rows, mut columns) = (Rows::start(&transaction, &table, query).await?, Vec::new());
        for column in &table.columns {
            columns.push((
                column.name.as_str(),
                exported(&transaction, &table, column, format).await?,
            ));
        }
        let mut written = format.table(out, &columns)?;
        while let batch @ [_, ..] = &rows.next().await?[..] {
            for row in batch {
                let read = |(text, column): (_, &StoredColumn)| match Option::as_deref(text) {
                    None => Ok(Datum::Empty),
                    Some(text) => read_plain(column.kind.kind, text).ok_or_else(|| {
                        io::Error::other(format!("{} has the value {text}", column.name))
                    }),
                };
                Datum::write_row(
                    &row.iter()
                        .zip(&table.columns)
                        .map(read)
                        .collect::<io::Result<Vec<_>>>()?,
                    &mut *written,
                )?;
            }
        }
        written.finish()?;
        Ok(transaction.commit().await?)
    }
}
