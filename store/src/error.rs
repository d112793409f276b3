use sea_orm::sqlx::postgres::{PgDatabaseError, PgSeverity};
use sea_orm::{DbErr, RuntimeErr, sqlx};

use crate::{PrivateError, transaction};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "The database cannot be reached: {}. Check DATABASE_URL, and that Postgres runs.",
        cause(.0)
    )]
    Connect(sqlx::Error),
    #[error("The database failed: {}", query_cause(.0))]
    Database(DbErr),
    #[error(
        "The database broke off at the very end ({0}), so any change may or may not be saved. Look \
         before you try again."
    )]
    Unconfirmed(String),
    #[error(transparent)]
    Private(#[from] PrivateError),
    #[error("Stored data cannot be read: {0}")]
    Unreadable(String),
    #[error("The code {0} belongs to another loader. Choose a different one.")]
    CodeTaken(String),
    #[error("The loader {0} was changed or deleted after you opened it, so nothing was saved.")]
    Conflict(String),
    #[error("There is a {0} {1} already. Choose another name for this one.")]
    SharedTaken(&'static str, String),
    #[error(
        "Someone changed or deleted the {0} after you opened it, so nothing was saved. Open it in \
         a new tab to see how."
    )]
    SharedConflict(String),
    #[error("A setting of {0} has a NUL character, which cannot be saved. Remove it.")]
    NulInSetting(String),
    #[error("A text has a NUL character, which no name or id can have. Remove it.")]
    Nul,
    #[error(
        "The file makes the record {0}, which belongs to a restricted loader or is out of this \
         token's reach. Give this loader's records other ids, or ask an administrator for access."
    )]
    HiddenRecord(String),
    #[error(
        "This reaches the record {0}, which belongs to a restricted loader. Ask an administrator."
    )]
    HiddenHistory(String),
    #[error(
        "A restricted loader has loaded into the graph {0}. Choose another name, or ask an \
         administrator for access."
    )]
    GraphHidden(String),
    #[error(transparent)]
    Unrenamable(#[from] engine::history::Unrenamable),
    #[error("The database has a role {0} that Sheetloom did not make. Choose another name.")]
    RoleTaken(String),
    #[error("The database is not empty, so nothing was restored. Restore into a new one.")]
    NotEmpty,
    #[error("There is a table {0} that this loader did not make. Choose another schema or name.")]
    TableTaken(String),
    #[error("Postgres does not allow this in {0}: {1}.")]
    TableRefuses(String, String),
    #[error("Load {1} has changed {0} since. A table's loads are undone newest first.")]
    LaterLoad(String, i32),
    #[error("{0}")]
    WrongQuery(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether the request was at fault, and not the database.
    pub fn is_refusal(&self) -> bool {
        !matches!(
            self,
            Self::Connect(_)
                | Self::Database(_)
                | Self::Unconfirmed(_)
                | Self::Private(_)
                | Self::Unreadable(_)
        )
    }

    /// A loaded table is open to its users, whose views, constraints and changes may be in the way.
    pub(crate) fn of_table(self, table: &engine::tables::TableName) -> Self {
        const CLASSES: [&str; 7] = ["0A", "22", "23", "2B", "42", "54", "P0"];
        let Self::Database(error) = &self else {
            return self;
        };
        let Some(own) = driver_error(error).and_then(sqlx::Error::as_database_error) else {
            return self;
        };
        let cause = match &*own.code().unwrap_or_default() {
            "55P03" => "a query or a download is still reading it. Try again when that has ended"
                .to_owned(),
            "54000" => format!("{}. Load fewer columns", own.message()),
            code if CLASSES.iter().any(|class| code.starts_with(class)) => own.message().to_owned(),
            _ => return self,
        };
        Self::TableRefuses(table.to_string(), cause)
    }

    /// Only a refusal by Postgres itself says that a commit did not happen.
    pub(crate) fn of_commit(self) -> Self {
        let Self::Database(error) = &self else {
            return self;
        };
        let own = driver_error(error).and_then(sqlx::Error::as_database_error);
        match own.and_then(|own| own.try_downcast_ref::<PgDatabaseError>()) {
            Some(own) if own.severity() == PgSeverity::Error => self,
            _ => Self::Unconfirmed(query_cause(error)),
        }
    }

    /// Whether the database has gone away or has no room, so that a later try may pass.
    pub fn is_outage(&self) -> bool {
        let Self::Database(error) = self else {
            return matches!(self, Self::Connect(_) | Self::Unconfirmed(_));
        };
        match driver_error(error) {
            // A fatal error ends or refuses the session. Class 53 is a lack of room.
            Some(sqlx::Error::Database(own)) => own
                .try_downcast_ref::<PgDatabaseError>()
                .is_some_and(|own| {
                    own.severity() != PgSeverity::Error || own.code().starts_with("53")
                }),
            Some(own) => matches!(
                own,
                sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed
            ),
            None => matches!(error, DbErr::ConnectionAcquire(_)),
        }
    }
}

/// Postgres's own words. sqlx adds a line of Postgres's source, which reads as one of the file.
fn cause(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        other => other.to_string(),
    }
}

fn query_cause(error: &DbErr) -> String {
    driver_error(error).map_or_else(|| error.to_string(), cause)
}

fn driver_error(error: &DbErr) -> Option<&sqlx::Error> {
    let (DbErr::Query(error) | DbErr::Exec(error) | DbErr::Conn(error)) = error else {
        return None;
    };
    match error {
        RuntimeErr::SqlxError(error) => Some(error),
        _ => None,
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        const NOT_A_CHARACTER: &str = "22021";
        let refusal = driver_error(&error).and_then(sqlx::Error::as_database_error);
        match refusal.and_then(|own| own.code()).as_deref() {
            Some(NOT_A_CHARACTER) => Self::Nul,
            _ => Self::Database(error),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        transaction::query_error(error).into()
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
