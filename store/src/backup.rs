//! A backup is `pg_dump`'s custom format, of Sheetloom's schemas and the tables it made.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use sea_orm::{ConnectionTrait, DbBackend, Statement};

use crate::private::{client_program, run_to_end};
use crate::{Error, PrivateError, Result, Store};

const SCHEMAS: [&str; 2] = ["--schema=sheetloom", "--schema=data"];
/// The arguments for the schemas of loaded tables, without the tables that others have there. One
/// that is renamed counts too, since a restore looks up each `relation` by its name.
const LOADED: &str = "
    WITH made AS (
        SELECT relation, relnamespace FROM loaded_tables JOIN pg_class ON pg_class.oid = relation
    )
    SELECT format('--schema=%s', relnamespace::regnamespace) FROM made
    UNION SELECT format('--exclude-table=%s.%I', relnamespace::regnamespace, relname) FROM pg_class
    WHERE relnamespace IN (SELECT relnamespace FROM made)
        AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND oid NOT IN (SELECT relation FROM made)";
/// The roles of one server mean nothing on another.
const NO_ROLES: [&str; 2] = ["--no-owner", "--no-privileges"];
const HAS_CONTENT: &str = "
    SELECT FROM loaders UNION ALL SELECT FROM people UNION ALL SELECT FROM shared_versions LIMIT 1";

/// The list of what to restore: all but the schema `public`, which every database has.
fn contents(backup: &Path) -> Result<tempfile::NamedTempFile> {
    let failed = |error: io::Error| PrivateError::File(backup.to_owned(), error);
    let list = tempfile::NamedTempFile::new().map_err(failed)?;
    let mut listing = Command::new(client_program("pg_restore")?);
    listing
        .arg("--list")
        .stdin(File::open(backup).map_err(failed)?);
    run_to_end("pg_restore", listing.stdout(list.reopen().map_err(failed)?))?;
    let all = std::fs::read_to_string(&list).map_err(failed)?;
    let wanted = all
        .split_inclusive('\n')
        .filter(|own| !own.contains(" SCHEMA - public ") && !own.contains(" SCHEMA public "));
    std::fs::write(&list, wanted.collect::<String>()).map_err(failed)?;
    Ok(list)
}

impl Store {
    /// Writes a file that only its owner can read. An older one stays until the new one is whole.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        let loaded: Vec<String> = self
            .begin_reading()
            .await?
            .column(LOADED, Vec::new())
            .await?;
        let failed = |error: io::Error| PrivateError::File(path.to_owned(), error);
        let path = std::path::absolute(path).map_err(failed)?;
        let draft =
            tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path)).map_err(failed)?;
        let mut dump = self.client("pg_dump")?;
        dump.arg("--format=custom")
            .args(SCHEMAS)
            .args(loaded)
            .args(NO_ROLES);
        run_to_end("pg_dump", dump.stdout(draft.reopen().map_err(failed)?))?;
        draft.as_file().sync_all().map_err(failed)?;
        draft.persist(&path).map_err(|own| failed(own.error))?;
        Ok(())
    }

    /// Restores a backup whole or not at all, and brings its schema up to date.
    ///
    /// # Errors
    /// [`Error::NotEmpty`], with nothing changed.
    pub async fn restore(&self, path: &Path) -> Result<()> {
        let backup =
            File::open(path).map_err(|error| PrivateError::File(path.to_owned(), error))?;
        let contents = contents(path)?;
        let mut restore = self.client("pg_restore")?;
        restore
            .arg("--use-list")
            .arg(contents.path())
            .arg("--single-transaction")
            .args(NO_ROLES)
            .stdin(backup);
        let transaction = self.begin_load().await?;
        let content = Statement::from_string(DbBackend::Postgres, HAS_CONTENT);
        if transaction.query_one_raw(content).await?.is_some() {
            return Err(Error::NotEmpty);
        }
        transaction
            .execute_unprepared("DROP SCHEMA sheetloom CASCADE")
            .await?;
        // Without CASCADE this fails on whatever someone else has put there.
        let dropped = transaction.execute_unprepared("DROP SCHEMA data").await;
        dropped.map_err(|_| Error::NotEmpty)?;
        transaction.commit().await?;
        let restored = run_to_end("pg_restore", &mut restore);
        self.migrate().await?;
        Ok(restored?)
    }

    /// One of Postgres's programs, aimed at this database.
    fn client(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(client_program(program)?);
        let mut url = self.parsed_url()?;
        // Any user of the machine can read a program's arguments.
        if let Some(password) = url.password() {
            let password = percent_encoding::percent_decode_str(password).decode_utf8_lossy();
            command.env("PGPASSWORD", &*password);
            let _ = url.set_password(None);
        }
        command
            .args(["--no-password", "--dbname", url.as_str()])
            .stdin(Stdio::null());
        Ok(command)
    }
}
