//! A sqlx transaction that sea-orm can use too, since COPY cannot join sea-orm's own.

use sea_orm::sqlx::pool::PoolConnection;
use sea_orm::sqlx::postgres::{PgArguments, PgConnection, PgCopyIn};
use sea_orm::sqlx::{self, AssertSqlSafe, IntoArguments, Postgres};
use sea_orm::{
    ConnectionTrait, DbBackend, DbErr, ExecResult, QueryResult, RuntimeErr, Statement, Values,
};
use sea_query_sqlx::SqlxValues;
use tokio::sync::Mutex;

use crate::copy::CopyIn;
use crate::{Error, Lock, Result, Store};

/// Dropping it without a commit rolls it back.
pub struct Transaction {
    connection: Mutex<PoolConnection<Postgres>>,
    is_committed: bool,
}

impl Drop for Transaction {
    /// A COPY that was dropped halfway leaves its connection out of step, so none is used again.
    fn drop(&mut self) {
        if !self.is_committed {
            self.connection.get_mut().close_on_drop();
        }
    }
}

impl Store {
    pub async fn begin(&self) -> Result<Transaction> {
        self.begin_with("BEGIN").await
    }

    /// A transaction that sees one state of the data, whatever is loaded meanwhile.
    pub async fn begin_reading(&self) -> Result<Transaction> {
        self.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            .await
    }

    /// A transaction that has waited for every other load, so that load numbers follow commits.
    pub async fn begin_load(&self) -> Result<Transaction> {
        self.begin_locked(Lock::Loads).await
    }

    /// A transaction that has waited for every other that changes people or their passes.
    pub async fn begin_people(&self) -> Result<Transaction> {
        self.begin_locked(Lock::People).await
    }

    async fn begin_locked(&self, lock: Lock) -> Result<Transaction> {
        let transaction = self
            .begin_with("BEGIN ISOLATION LEVEL READ COMMITTED")
            .await?;
        lock.take(&transaction).await?;
        Ok(transaction)
    }

    async fn begin_with(&self, statement: &'static str) -> Result<Transaction> {
        let pool = self.database.get_postgres_connection_pool();
        let transaction = Transaction {
            connection: Mutex::new(pool.acquire().await?),
            is_committed: false,
        };
        transaction.execute_unprepared(statement).await?;
        Ok(transaction)
    }
}

impl Transaction {
    pub async fn commit(mut self) -> Result<()> {
        self.run("COMMIT").await.map_err(Error::of_commit)?;
        self.is_committed = true;
        Ok(())
    }

    /// Waits for every other load, as [`Store::begin_load`] does.
    pub async fn lock_loads(&self) -> Result<()> {
        Lock::Loads.take(self).await
    }

    /// Takes the lock of one item of a class until the end, unless another transaction has it.
    pub(crate) async fn try_lock(&self, class: i32, item: i32) -> Result<bool> {
        let lock = self.column::<bool>(
            "SELECT pg_try_advisory_xact_lock($1, $2)",
            vec![class.into(), item.into()],
        );
        Ok(lock.await? == [true])
    }

    /// Marks the point that [`Self::go_back`] returns to, with the locks taken so far.
    pub async fn mark(&self) -> Result<()> {
        self.run("SAVEPOINT mark").await
    }

    pub async fn go_back(&self) -> Result<()> {
        self.run("ROLLBACK TO mark").await
    }

    /// Runs statements that take no parameters.
    pub(crate) async fn run(&self, statements: &str) -> Result<()> {
        Ok(self.execute_unprepared(statements).await.map(drop)?)
    }

    /// The number of rows that a statement changes.
    pub(crate) async fn affect(&self, statement: &str, values: Vec<sea_orm::Value>) -> Result<i64> {
        let statement = Statement::from_sql_and_values(DbBackend::Postgres, statement, values);
        Ok(self
            .execute_raw(statement)
            .await?
            .rows_affected()
            .cast_signed())
    }

    /// Runs a statement that sea-orm has no words for.
    pub(crate) async fn rows(
        &self,
        statement: &str,
        values: Vec<sea_orm::Value>,
    ) -> Result<Vec<QueryResult>> {
        Ok(self
            .query_all_raw(Statement::from_sql_and_values(
                DbBackend::Postgres,
                statement,
                values,
            ))
            .await?)
    }

    /// The first column of what a statement gives.
    pub(crate) async fn column<T: sea_orm::TryGetable>(
        &self,
        statement: &str,
        values: Vec<sea_orm::Value>,
    ) -> Result<Vec<T>> {
        let rows = self.rows(statement, values).await?;
        rows.iter()
            .map(|own| Ok(own.try_get_by_index(0)?))
            .collect()
    }

    /// For rows that are too many to hold at once.
    pub(crate) fn connection(&mut self) -> &mut PgConnection {
        self.connection.get_mut()
    }

    /// Starts a binary COPY into `target`, a table with its list of columns.
    pub(crate) async fn copy_in(&mut self, target: &str) -> Result<CopyIn<'_>> {
        Ok(CopyIn::new(self.start_copy(target).await?))
    }

    /// The same for rows that are written already, with their signature and their end.
    pub(crate) async fn copy_whole(&mut self, target: &str, rows: &[u8]) -> Result<()> {
        let mut copy = self.start_copy(target).await?;
        for piece in rows.chunks(crate::copy::PIECE) {
            copy.send(piece).await?;
        }
        Ok(copy.finish().await.map(drop)?)
    }

    async fn start_copy(&mut self, target: &str) -> Result<PgCopyIn<&mut PgConnection>> {
        let statement = format!("COPY {target} FROM STDIN (FORMAT binary)");
        Ok(self.connection().copy_in_raw(&statement).await?)
    }
}

pub(crate) fn query_error(error: sqlx::Error) -> DbErr {
    DbErr::Query(RuntimeErr::SqlxError(error.into()))
}

fn query(statement: Statement) -> sqlx::query::Query<'static, Postgres, PgArguments> {
    let values = statement.values.unwrap_or(Values(Vec::new()));
    // A plan that Postgres keeps takes every list for ten items, and is quadratic in a long one.
    let has_list = values
        .iter()
        .any(|own| matches!(own, sea_orm::Value::Array(..)));
    let arguments = IntoArguments::<Postgres>::into_arguments(SqlxValues(values));
    sqlx::query_with(AssertSqlSafe(statement.sql), arguments).persistent(!has_list)
}

#[async_trait::async_trait]
impl ConnectionTrait for Transaction {
    fn get_database_backend(&self) -> DbBackend {
        DbBackend::Postgres
    }

    async fn execute_raw(&self, statement: Statement) -> Result<ExecResult, DbErr> {
        let result = query(statement)
            .execute(&mut **self.connection.lock().await)
            .await;
        result.map(Into::into).map_err(query_error)
    }

    async fn execute_unprepared(&self, sql: &str) -> Result<ExecResult, DbErr> {
        let mut transaction = self.connection.lock().await;
        let result =
            sqlx::Executor::execute(&mut **transaction, AssertSqlSafe(sql.to_owned())).await;
        result.map(Into::into).map_err(query_error)
    }

    async fn query_one_raw(&self, statement: Statement) -> Result<Option<QueryResult>, DbErr> {
        let row = query(statement)
            .fetch_optional(&mut **self.connection.lock().await)
            .await;
        Ok(row.map_err(query_error)?.map(Into::into))
    }

    async fn query_all_raw(&self, statement: Statement) -> Result<Vec<QueryResult>, DbErr> {
        let rows = query(statement)
            .fetch_all(&mut **self.connection.lock().await)
            .await;
        Ok(rows
            .map_err(query_error)?
            .into_iter()
            .map(Into::into)
            .collect())
    }
}
