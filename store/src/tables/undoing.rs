//! Takes a table's writes back, newest first.

use engine::tables::{StoredColumn, TableChange};

use super::shaping::forget;
use super::{Loaded, kept_rows, listed, present, qualified, size};
use crate::access::sql_logins;
use crate::{Error, Result, Transaction};

struct Write {
    number: i32,
    load: i32,
    before: Option<Vec<StoredColumn>>,
    is_remade: bool,
    replaced: i64,
    /// Whether its load is purged, and what that replaced is still kept.
    is_purged: bool,
}

const LAST_WRITE: &str = "
    SELECT write, load, before, is_remade, replaced, is_purged AND load > horizon
    FROM table_writes JOIN loads ON number = load, retention
    WHERE loaded_table = $1 ORDER BY write DESC LIMIT 1";

/// The columns that two tables share, which leaves out any that someone has dropped since.
const SHARED_COLUMNS: &str = "
    SELECT attname::text FROM pg_attribute
    WHERE attrelid IN ($1::text::regclass, $2::text::regclass) AND attnum > 0 AND NOT attisdropped
        AND attgenerated = ''
    GROUP BY attname HAVING count(*) = 2";

impl Loaded {
    async fn last_write(&self, transaction: &Transaction) -> Result<Option<Write>> {
        let Some(row) = transaction
            .rows(LAST_WRITE, vec![self.id.into()])
            .await?
            .pop()
        else {
            return Ok(None);
        };
        let (number, load, before, is_remade, replaced, is_purged): (_, _, Option<_>, _, _, _) =
            row.try_get_many_by_index()?;
        let before = before.map(serde_json::from_value).transpose()?;
        Ok(Some(Write {
            number,
            load,
            before,
            is_remade,
            replaced,
            is_purged,
        }))
    }

    async fn revert(&mut self, transaction: &Transaction, write: &Write) -> Result<()> {
        let (name, kept) = (qualified(&self.name), kept_rows(write.number, self.id));
        let Some(before) = &write.before else {
            transaction.run(&format!("DROP TABLE {name}")).await?;
            return forget(transaction, self.id).await;
        };
        self.rows -= transaction
            .affect(
                &format!("DELETE FROM {name} WHERE _write = $1"),
                vec![write.number.into()],
            )
            .await?;
        // The rows were kept in the old columns of a table that was remade, and else in the new.
        if write.is_remade {
            self.remake(transaction, before).await?;
        }
        if write.replaced > 0 {
            let columns: Vec<String> = transaction
                .column(
                    SHARED_COLUMNS,
                    vec![name.clone().into(), kept.clone().into()],
                )
                .await?;
            let columns = listed(columns.iter().map(String::as_str));
            self.rows += transaction
                .affect(
                    &format!("INSERT INTO {name} ({columns}) SELECT {columns} FROM {kept}"),
                    Vec::new(),
                )
                .await?;
            transaction.run(&format!("DROP TABLE {kept}")).await?;
        }
        self.reshape(transaction, before).await?;
        let delete = "DELETE FROM table_writes WHERE loaded_table = $1 AND write = $2";
        transaction
            .rows(delete, vec![self.id.into(), write.number.into()])
            .await?;
        self.save(transaction).await
    }

    /// A purged load gives back what it replaced as soon as no later one stands on it.
    /// Where something of a user's forbids that, such as a view, the table stays as it is.
    async fn settle(&mut self, transaction: &Transaction) -> Result<()> {
        while let Some(write) = self
            .last_write(transaction)
            .await?
            .filter(|own| own.is_purged)
        {
            transaction.mark().await?;
            match self
                .revert(transaction, &write)
                .await
                .map_err(|own| own.of_table(&self.name))
            {
                Err(Error::TableRefuses(..)) => return transaction.go_back().await,
                reverted => reverted?,
            }
        }
        Ok(())
    }
}

async fn written_by(transaction: &Transaction, load: i32) -> Result<Vec<Loaded>> {
    present(
        transaction,
        "id IN (SELECT loaded_table FROM table_writes WHERE load = $1)",
        vec![load.into()],
    )
    .await
}

/// What undoing a load does to each of its tables. With `saves`, it does that.
///
/// # Errors
/// [`Error::LaterLoad`] unless it is the last load of them all.
pub async fn reverse(
    transaction: &Transaction,
    load: i32,
    saves: bool,
) -> Result<Vec<TableChange>> {
    let mut changes = Vec::new();
    for mut table in written_by(transaction, load).await?.into_iter().rev() {
        let Some(write) = table.last_write(transaction).await? else {
            continue;
        };
        if write.load != load {
            return Err(Error::LaterLoad(table.name.to_string(), write.load));
        }
        let removed = size(
            table
                .count(transaction, "_write = $1", vec![write.number.into()])
                .await?,
        );
        let (added, is_whole) = (size(write.replaced), write.before.is_none());
        let total = (size(table.rows) + added).saturating_sub(removed);
        changes.insert(
            0,
            TableChange {
                table: table.name.to_string(),
                added,
                removed,
                total,
                is_whole,
                ..TableChange::default()
            },
        );
        if saves {
            let name = table.name.clone();
            table
                .revert(transaction, &write)
                .await
                .map_err(|own| own.of_table(&name))?;
            table.settle(transaction).await?;
            sql_logins::grant_tables(transaction).await?;
        }
    }
    Ok(changes)
}

/// Removes the rows of a load that is marked as purged, also from those that later loads keep.
pub async fn purge(transaction: &Transaction, load: i32) -> Result<()> {
    let keepers = "
        SELECT later.loaded_table, later.write, own.write FROM table_writes AS own
        JOIN table_writes AS later ON later.loaded_table = own.loaded_table
            AND later.write > own.write
        WHERE own.load = $1 AND later.replaced > 0";
    for row in transaction.rows(keepers, vec![load.into()]).await? {
        let (table, later, own): (i32, i32, i32) = row.try_get_many_by_index()?;
        let kept = kept_rows(later, table);
        let gone = transaction
            .affect(
                &format!("DELETE FROM {kept} WHERE _write = $1"),
                vec![own.into()],
            )
            .await?;
        let update = "
            UPDATE table_writes SET replaced = replaced - $3
            WHERE loaded_table = $1 AND write = $2 RETURNING replaced";
        if transaction
            .column::<i64>(update, vec![table.into(), later.into(), gone.into()])
            .await?
            == [0]
        {
            transaction.run(&format!("DROP TABLE {kept}")).await?;
        }
    }
    for mut table in written_by(transaction, load).await? {
        let (name, own) = (
            table.name.clone(),
            "SELECT write FROM table_writes WHERE load = $1",
        );
        let delete = format!("DELETE FROM {} WHERE _write IN ({own})", qualified(&name));
        table.rows -= transaction
            .affect(&delete, vec![load.into()])
            .await
            .map_err(|own| own.of_table(&name))?;
        table.save(transaction).await?;
        table.settle(transaction).await?;
    }
    let renamed = "
        SELECT relation::text, write FROM table_writes JOIN loaded_tables ON id = loaded_table
        JOIN pg_attribute ON attrelid = relation AND attname = '_write'
        WHERE load = $1 AND id NOT IN (SELECT id FROM present_tables)";
    for row in transaction.rows(renamed, vec![load.into()]).await? {
        let (name, write): (String, i32) = row.try_get_many_by_index()?;
        transaction
            .rows(
                &format!("DELETE FROM {name} WHERE _write = $1"),
                vec![write.into()],
            )
            .await?;
    }
    sql_logins::grant_tables(transaction).await
}

/// Lets go of the rows that loads up to this one replaced.
pub(crate) async fn forget_before(transaction: &Transaction, horizon: i32) -> Result<()> {
    let update = "UPDATE table_writes SET replaced = 0 WHERE load <= $1 AND replaced > 0
                  RETURNING write, loaded_table";
    for row in transaction.rows(update, vec![horizon.into()]).await? {
        let (write, table) = row.try_get_many_by_index()?;
        transaction
            .run(&format!("DROP TABLE {}", kept_rows(write, table)))
            .await?;
    }
    Ok(())
}
