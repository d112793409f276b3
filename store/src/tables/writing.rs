//! Writes one file's rows, and moves aside those that they replace. A preview only counts.

use engine::names::quoted as in_quotes;
use engine::notes::{Note, NoteCode};
use engine::tables::{LINE_COLUMN, Replaces, StoredColumn, TableChange, Target, WRITE_COLUMN};
use tokio::sync::mpsc;

use super::shaping::{check_free, create, declared, sql_type};
use super::{Chunk, Encoder, Loaded, kept_rows, listed, present, qualified, quoted, size};
use crate::access::sql_logins;
use crate::loaders::LoaderId;
use crate::{Result, Transaction};

struct Open {
    target: Target,
    /// None in the preview of its first load.
    table: Option<Loaded>,
    before: Option<Vec<StoredColumn>>,
    removed: i64,
}

pub struct Writer {
    /// None in a preview.
    write: Option<i32>,
    tables: Vec<Open>,
}

/// Rows with keys go to a table of their own first, to be held against the stored ones.
fn is_staged(target: &Target) -> bool {
    !target.key.is_empty() || matches!(target.replaces, Replaces::Keyed { .. })
}

fn stage(at: usize) -> String {
    format!("pg_temp.staged_{at}")
}

fn written_columns(target: &Target) -> String {
    listed(
        target
            .columns
            .iter()
            .map(|own| own.name.as_str())
            .chain([WRITE_COLUMN, LINE_COLUMN]),
    )
}

/// Gives a write the number of its load, and SQL logins the tables that it made.
pub async fn number(transaction: &Transaction, write: i32, load: i32) -> Result<()> {
    let update = "UPDATE table_writes SET load = $2 WHERE write = $1";
    transaction
        .rows(update, vec![write.into(), load.into()])
        .await?;
    sql_logins::grant_tables(transaction).await
}

impl Open {
    /// Takes out the rows that meet a condition, and keeps them for an undo.
    async fn remove(
        &mut self,
        transaction: &Transaction,
        write: Option<i32>,
        condition: &str,
        values: Vec<sea_orm::Value>,
    ) -> Result<()> {
        let Some(table) = self.table.as_ref().filter(|_| self.before.is_some()) else {
            return Ok(());
        };
        let Some(write) = write else {
            self.removed = table.count(transaction, condition, values).await?;
            return Ok(());
        };
        // This lock and a delete, unlike TRUNCATE, let others read the old rows until the commit.
        // One statement with RETURNING takes twice as long as these two.
        let kept = kept_rows(write, table.id);
        let rows = format!("FROM {} AS own WHERE {condition}", qualified(&table.name));
        transaction
            .run(&format!(
                "LOCK {} IN EXCLUSIVE MODE",
                qualified(&table.name)
            ))
            .await?;
        self.removed = transaction
            .affect(
                &format!("CREATE TABLE {kept} AS SELECT * {rows}"),
                values.clone(),
            )
            .await?;
        if self.removed > 0 {
            transaction.rows(&format!("DELETE {rows}"), values).await?;
        } else {
            transaction.run(&format!("DROP TABLE {kept}")).await?;
        }
        Ok(())
    }

    fn has(&self, column: &str) -> bool {
        self.table
            .iter()
            .flat_map(|own| &own.columns)
            .any(|own| own.name == column)
    }

    async fn prepare(&mut self, transaction: &Transaction, write: Option<i32>) -> Result<()> {
        let (shape, is_remade) = (self.target.shape.clone(), self.target.is_remade);
        if let Some(table) = self
            .table
            .as_mut()
            .filter(|_| write.is_some() && !is_remade)
        {
            table.reshape(transaction, &shape).await?;
        }
        match self.target.replaces.clone() {
            Replaces::All => self.remove(transaction, write, "true", Vec::new()).await?,
            Replaces::Those(column, text) if self.has(&column) => {
                let condition = format!("own.{}::text = $1", quoted(&column));
                self.remove(transaction, write, &condition, vec![text.into()])
                    .await?;
            }
            _ => {}
        }
        match self.table.as_mut().filter(|_| write.is_some() && is_remade) {
            Some(table) => table.remake(transaction, &shape).await,
            None => Ok(()),
        }
    }
}

impl Writer {
    pub async fn next_write(transaction: &Transaction) -> Result<i32> {
        Ok(transaction
            .column("SELECT nextval('writes')::integer", Vec::new())
            .await?
            .pop()
            .unwrap_or_default())
    }

    /// With no `write`, it changes no table.
    ///
    /// # Errors
    /// [`crate::Error::TableTaken`] for a table that this loader did not make.
    pub async fn start(
        transaction: &Transaction,
        loader: Option<LoaderId>,
        write: Option<i32>,
        targets: &[Target],
    ) -> Result<Self> {
        let known = present(
            transaction,
            "loader = $1",
            vec![loader.map(|own| own.0).into()],
        )
        .await?;
        let mut tables = Vec::new();
        for (at, target) in targets.iter().enumerate() {
            let table = known.iter().find(|own| own.name == target.name).cloned();
            let before = table.as_ref().map(|own| own.columns.clone());
            let mut open = Open {
                target: target.clone(),
                table,
                before,
                removed: 0,
            };
            let opened = async {
                match (&open.table, loader.filter(|_| write.is_some())) {
                    (Some(_), _) => open.prepare(transaction, write).await?,
                    (None, Some(loader)) => {
                        open.table =
                            Some(create(transaction, loader, &target.name, &target.shape).await?)
                    }
                    (None, None) => check_free(transaction, &target.name).await?,
                }
                Ok::<_, crate::Error>(())
            };
            opened.await.map_err(|own| own.of_table(&target.name))?;
            if is_staged(target) {
                transaction
                    .run(&format!(
                        "CREATE TABLE {} {}",
                        stage(at),
                        declared(&target.columns)
                    ))
                    .await?;
            }
            tables.push(open);
        }
        Ok(Self { write, tables })
    }

    /// What takes the file's rows, on another thread, and the chunks that it makes of them.
    pub fn encoder(&self) -> (Encoder, mpsc::Receiver<Chunk>) {
        let (sender, chunks) = mpsc::channel(4);
        let wanted = self
            .tables
            .iter()
            .map(|own| self.write.is_some() || is_staged(&own.target));
        (
            Encoder::new(self.write.unwrap_or_default(), wanted, sender),
            chunks,
        )
    }

    pub async fn copy(&self, transaction: &mut Transaction, chunk: Chunk) -> Result<()> {
        let target = &self.tables[chunk.table].target;
        let table = if is_staged(target) {
            stage(chunk.table)
        } else {
            qualified(&target.name)
        };
        let copied = transaction
            .copy_whole(
                &format!("{table} ({})", written_columns(target)),
                &chunk.bytes,
            )
            .await;
        copied.map_err(|own| own.of_table(&target.name))
    }

    /// A problem for each table in which rows of the file share a key.
    pub async fn keys_twice(&self, transaction: &Transaction) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        for (at, Open { target, .. }) in self
            .tables
            .iter()
            .enumerate()
            .filter(|own| !own.1.target.key.is_empty())
        {
            let key = listed(target.key.iter().map(String::as_str));
            let query = format!(
                "SELECT concat_ws(', ', {key}), min(_line), max(_line), count(*) OVER () FROM {}
                 GROUP BY {key} HAVING count(*) > 1 ORDER BY 2 LIMIT 1",
                stage(at)
            );
            transaction
                .run(&format!("ANALYZE {} ({key})", stage(at)))
                .await?;
            if let Some(row) = transaction.rows(&query, Vec::new()).await?.pop() {
                let (value, first, last, count): (String, i32, i32, i64) =
                    row.try_get_many_by_index()?;
                let message = format!(
                    "Lines {first} and {last} have the same key, {} in {}, so neither can replace \
                     a row of {}.",
                    in_quotes(&value),
                    target.key.join(", "),
                    target.name
                );
                notes.push(Note {
                    count: size(count),
                    ..Note::new(NoteCode::KeyTwice, message)
                });
            }
        }
        Ok(notes)
    }

    /// The condition for the rows of a table that staged rows take the place of.
    fn keyed(&self, at: usize) -> Option<String> {
        let Replaces::Keyed { columns, of } = &self.tables[at].target.replaces else {
            return None;
        };
        let same = |name: &String| {
            let column = self.tables[*of]
                .target
                .columns
                .iter()
                .find(|own| own.name == *name && self.tables[at].has(name))?;
            Some(format!(
                "new.{0} = own.{0}::{1}",
                quoted(name),
                sql_type(column.kind.kind.into())
            ))
        };
        let same: Vec<_> = columns.iter().map(same).collect::<Option<_>>()?;
        Some(format!(
            "EXISTS (SELECT FROM {} AS new WHERE {})",
            stage(*of),
            same.join(" AND ")
        ))
    }

    /// `rows` says how many the file made for each table. Unless it `is_sound`, this only counts.
    pub async fn finish(
        mut self,
        transaction: &Transaction,
        rows: &[usize],
        load_id: Option<&str>,
        is_sound: bool,
    ) -> Result<Vec<TableChange>> {
        self.write = self.write.filter(|_| is_sound);
        // Children go before their parents, for whoever has added foreign keys.
        for at in (0..self.tables.len()).rev() {
            if let Some(condition) = self.keyed(at) {
                let open = &mut self.tables[at];
                let removed = open
                    .remove(transaction, self.write, &condition, Vec::new())
                    .await;
                removed.map_err(|own| own.of_table(&open.target.name))?;
            }
        }
        let mut changes = Vec::new();
        for (at, (mut open, added)) in self
            .tables
            .into_iter()
            .zip(rows.iter().copied())
            .enumerate()
        {
            let before = open
                .table
                .as_ref()
                .filter(|_| open.target.replaces != Replaces::All)
                .map_or(open.removed, |own| own.rows);
            let total = (size(before) + added).saturating_sub(size(open.removed));
            if let Some((write, table)) = self.write.zip(open.table.as_mut()) {
                if is_staged(&open.target) {
                    let columns = written_columns(&open.target);
                    let insert = format!(
                        "INSERT INTO {} ({columns}) SELECT {columns} FROM {}",
                        qualified(&table.name),
                        stage(at)
                    );
                    transaction
                        .run(&insert)
                        .await
                        .map_err(|own| own.of_table(&table.name))?;
                }
                table.rows = total.try_into().unwrap_or(i64::MAX);
                table.save(transaction).await?;
                let before = open.before.as_ref().map(serde_json::to_value).transpose()?;
                let values = vec![
                    table.id.into(),
                    write.into(),
                    load_id.map(str::to_owned).into(),
                    before.into(),
                    open.target.is_remade.into(),
                    open.removed.into(),
                ];
                transaction
                    .rows(
                        "INSERT INTO table_writes VALUES ($1, $2, NULL, $3, $4, $5, $6)",
                        values,
                    )
                    .await?;
            }
            if is_staged(&open.target) {
                transaction
                    .run(&format!("DROP TABLE {}", stage(at)))
                    .await?;
            }
            let (table, removed, is_whole) = (
                open.target.name.to_string(),
                size(open.removed),
                open.before.is_none(),
            );
            changes.push(TableChange {
                table,
                added,
                removed,
                total,
                is_whole,
                ..TableChange::default()
            });
        }
        Ok(changes)
    }
}
