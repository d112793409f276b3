//! Keeps everything in Postgres: sea-orm entities and queries, and binary COPY for bulk data.

pub mod access;
mod backup;
mod copy;
mod entities;
mod error;
pub mod fetching;
pub mod files;
pub mod graphs;
pub mod held;
pub mod history;
pub mod loaders;
pub mod loads;
mod paging;
mod private;
pub mod series;
pub mod sftp;
pub mod shared;
pub mod tables;
pub mod tickets;
mod transaction;
pub mod versions;

use std::path::PathBuf;
use std::time::Duration;

use migrations::{Migrator, MigratorTrait};
use sea_orm::sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sea_orm::sqlx::{ConnectOptions as _, Connection as _};
use sea_orm::{ConnectionTrait, DatabaseConnection, TransactionTrait};
use sha2::{Digest, Sha256};

pub use self::error::{Error, Result};
pub use self::private::{PrivateError, PrivatePostgres};
pub use self::transaction::Transaction;

/// A stopped load's connection may still wait for a lock, for as long as another holds it.
const LONGEST_CLOSE: Duration = Duration::from_secs(1);
/// How long a request waits for a connection before it is told to come back later.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// The keys of advisory locks. The first half of each is "SLOM", to keep clear of other programs.
#[derive(Clone, Copy)]
#[repr(i64)]
enum Lock {
    Migrations = 0x534C_4F4D_0001,
    Loads = 0x534C_4F4D_0002,
    /// Sets, types, settings and properties set by hand.
    Edits = 0x534C_4F4D_0003,
    People = 0x534C_4F4D_0004,
}

impl Lock {
    async fn take(self, connection: &impl ConnectionTrait) -> Result<()> {
        let statement = format!("SELECT pg_advisory_xact_lock({})", self as i64);
        connection.execute_unprepared(&statement).await?;
        Ok(())
    }
}

/// Where the database is.
#[derive(Clone, Debug)]
pub enum Location {
    Url(String),
    /// A Postgres of Sheetloom's own, in this data folder.
    Private(PathBuf),
}

pub struct Store {
    database: DatabaseConnection,
    url: String,
    private: Option<PrivatePostgres>,
}

impl Store {
    /// Connects, starting the private Postgres if need be, and applies any new migration.
    pub async fn open(location: &Location) -> Result<Self> {
        let (options, url, private) = match location {
            Location::Url(url) => (url.parse().map_err(Error::Connect)?, url.clone(), None),
            Location::Private(folder) => {
                let private = PrivatePostgres::join(folder)?;
                (private.options(), private.url(), Some(private))
            }
        };
        let store = Self {
            database: connect(options).await?,
            url,
            private,
        };
        store.migrate().await?;
        Ok(store)
    }

    /// Closes the connections. The last user of a private Postgres stops it.
    pub async fn close(&self) {
        let pool = self.database.get_postgres_connection_pool();
        let _ = tokio::time::timeout(LONGEST_CLOSE, pool.close()).await;
        self.private.iter().for_each(PrivatePostgres::leave);
    }

    /// The address at which psql and other programs reach the private Postgres.
    pub fn private_url(&self) -> Option<String> {
        self.private.as_ref().map(PrivatePostgres::url)
    }

    /// Starts the private Postgres again if it has died. `true` if it had.
    pub fn revive(&self) -> Result<bool> {
        Ok(self
            .private
            .as_ref()
            .map_or(Ok(false), PrivatePostgres::revive)?)
    }

    /// The address for a SQL login, without its password. The private Postgres opens a loopback
    /// port for it, which may take a restart.
    pub async fn login_url(&self, name: &str, port: Option<u16>) -> Result<String> {
        let Some(private) = &self.private else {
            let mut url = self.parsed_url()?;
            // Whatever else the address has may be Sheetloom's own secret.
            let is_public = |key: &str| ["host", "port", "sslmode"].contains(&key);
            let kept: Vec<_> = url
                .query_pairs()
                .into_owned()
                .filter(|own| is_public(&own.0))
                .collect();
            url.set_query(None);
            if !kept.is_empty() {
                url.query_pairs_mut().extend_pairs(kept);
            }
            let _ = (url.set_password(None), url.set_username(name));
            return Ok(url.into());
        };
        // A restart would roll back a load that is running.
        let _no_loads = self.begin_load().await?;
        Ok(format!(
            "postgresql://{name}@127.0.0.1:{}/postgres",
            private.open_port(port)?
        ))
    }

    fn parsed_url(&self) -> Result<url::Url> {
        url::Url::parse(&self.url).map_err(|own| Error::Unreadable(own.to_string()))
    }

    pub fn connection(&self) -> &DatabaseConnection {
        &self.database
    }

    pub async fn ping(&self) -> Result<()> {
        Ok(self.database.ping().await?)
    }

    async fn migrate(&self) -> Result<()> {
        let transaction = self.database.begin().await?;
        Lock::Migrations.take(&transaction).await?;
        transaction
            .execute_unprepared("CREATE SCHEMA IF NOT EXISTS sheetloom")
            .await?;
        Migrator::up(&transaction, None).await?;
        Ok(transaction.commit().await?)
    }
}

async fn connect(options: PgConnectOptions) -> Result<DatabaseConnection> {
    let options = options
        .application_name("sheetloom")
        .options([
            ("search_path", "sheetloom"),
            ("client_min_messages", "warning"),
            // A host that vanishes during a load gives up the lock on loads within a minute.
            ("tcp_keepalives_idle", "30"),
            ("tcp_keepalives_interval", "10"),
            ("tcp_keepalives_count", "3"),
        ])
        .disable_statement_logging();
    // A pool retries a refused connection for a long time, and then hides why it failed.
    let probe = options.connect().await.map_err(Error::Connect)?;
    probe.close().await?;
    Ok(PgPoolOptions::new()
        .max_connections(20)
        .acquire_timeout(LONGEST_WAIT)
        .connect_lazy_with(options)
        .into())
}

fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

/// For what quotes a file or an answer. Postgres can store no NUL.
fn without_nul(value: &impl serde::Serialize) -> Result<serde_json::Value> {
    let pieces: Vec<_> = serde_json::to_string(value)?
        .split(r"\\")
        .map(|own| own.replace(r"\u0000", ""))
        .collect();
    Ok(serde_json::from_str(&pieces.join(r"\\"))?)
}

/// A definition as it is stored.
fn storable(definition: &impl serde::Serialize, what: &str) -> Result<serde_json::Value> {
    let json = serde_json::to_value(definition)?;
    if str::contains(&json.to_string().replace(r"\\", ""), r"\u0000") {
        return Err(Error::NulInSetting(what.to_owned()));
    }
    Ok(json)
}

/// Reads a stored definition, unless it is in a format from a later release.
fn readable<T: serde::de::DeserializeOwned>(format: i16, json: serde_json::Value) -> Result<T> {
    if format > engine::definition::FORMAT_VERSION {
        return Err(Error::Unreadable(
            "a definition was saved by a newer Sheetloom".to_owned(),
        ));
    }
    Ok(serde_json::from_value(json)?)
}
