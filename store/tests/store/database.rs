//! A database for each test, on a private Postgres that runs for as long as any test uses it.
//! The tests of `service` and `server` include this file.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use sea_orm::sqlx::{self, AssertSqlSafe, Connection, PgConnection, Row};
use tempfile::TempDir;

use crate::PrivatePostgres;

/// The fields drop in this order, so Postgres stops before its folder goes.
struct Server {
    postgres: PrivatePostgres,
    _folder: TempDir,
}

impl Server {
    fn shared() -> Arc<Self> {
        static RUNNING: Mutex<Weak<Server>> = Mutex::new(Weak::new());
        let mut running = RUNNING.lock().unwrap();
        running.upgrade().unwrap_or_else(|| {
            let folder = TempDir::new().unwrap();
            let server = Arc::new(Self {
                postgres: PrivatePostgres::join(folder.path()).unwrap(),
                _folder: folder,
            });
            *running = Arc::downgrade(&server);
            server
        })
    }
}

pub struct Database {
    pub url: String,
    _server: Arc<Server>,
}

impl Database {
    pub async fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let server = Server::shared();
        let mut database = Self {
            url: server.postgres.url(),
            _server: server,
        };
        database.run(&format!("CREATE DATABASE {name}")).await;
        database.url = database.url.replace("/postgres?", &format!("/{name}?"));
        database
    }

    /// Runs statements, and gives each row as its columns with `|` between them.
    pub async fn run(&self, statements: &str) -> Vec<String> {
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(statements));
        let rows = rows.fetch_all(&mut connection).await.unwrap();
        let line = |row: &sqlx::postgres::PgRow| {
            let column = |at| row.get_unchecked::<Option<&str>, _>(at).unwrap_or_default();
            (0..row.len()).map(column).collect::<Vec<_>>().join("|")
        };
        rows.iter().map(line).collect()
    }

    /// Takes a lock, which holds until the result is dropped.
    pub async fn hold(&self, statement: &str) -> PgConnection {
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        let locking = sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {statement}")));
        locking.execute(&mut connection).await.unwrap();
        connection
    }

    /// Ends once this many sessions wait for a lock.
    pub async fn until_waiting(&self, sessions: usize) {
        let count = "SELECT count(*) FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event_type = 'Lock'";
        for _ in 0..3000 {
            if self.run(count).await == [sessions.to_string()] {
                return;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("{sessions} sessions never came to wait");
    }
}
