//! A Postgres of Sheetloom's own, run from the installed programs in the data folder.
//!
//! It listens on a socket inside its folder, which only its owner can open, and once there is a SQL
//! login on a loopback port too. Every process that uses it holds a shared lock, and the last one
//! out stops it.

mod port;
mod programs;
mod running;

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use sea_orm::sqlx::postgres::PgConnectOptions;

use self::programs::Programs;
pub(crate) use self::programs::{client_program, run_to_end};

const ROLE: &str = "sheetloom";
const SOCKET: &str = ".s.PGSQL.5432";
/// Systems allow the path of a socket about this many bytes.
const LONGEST_SOCKET: usize = 102;

#[derive(Debug, thiserror::Error)]
pub enum PrivateError {
    #[error(
        "Postgres's programs are not installed. Install the package postgresql (postgresql-server \
         on Fedora), version 14 or later, or set DATABASE_URL."
    )]
    NotInstalled,
    #[error(
        "The data in {folder} is of Postgres {stored}, and Postgres {installed} is installed. It \
         was not touched. Install Postgres {stored} to open it. To upgrade, then run sheetloom \
         backup, move the folder away, and run sheetloom restore."
    )]
    OtherVersion {
        folder: PathBuf,
        stored: u32,
        installed: u32,
    },
    #[error("Postgres does not run as root, and there is no user postgres or nobody to run it as.")]
    NoUser,
    #[error(
        "The path of the data folder {0} is too long for a socket. Set SHEETLOOM_DATA_DIR to a \
         shorter one."
    )]
    PathTooLong(PathBuf),
    #[error("The data folder {0} cannot be used: {1}. Set SHEETLOOM_DATA_DIR to another one.")]
    Folder(PathBuf, io::Error),
    #[error("pg_dump and pg_restore are not installed. Install the package postgresql-client.")]
    NoClient,
    #[error("The file {0} cannot be used: {1}.")]
    File(PathBuf, io::Error),
    #[error("The port {0} is in use. Choose another with --port.")]
    PortInUse(u16),
    #[error("Postgres's {0} failed: {1}")]
    Failed(&'static str, String),
}

type Result<T> = std::result::Result<T, PrivateError>;

pub struct PrivatePostgres {
    folder: PathBuf,
    /// The shared lock, until this process leaves.
    lease: Mutex<Option<File>>,
}

impl PrivatePostgres {
    /// The data folder where none is set. Root's home is closed to the user that Postgres runs as.
    pub fn default_folder(user_data: &Path) -> PathBuf {
        let is_root = nix::unistd::geteuid().is_root();
        if is_root {
            Path::new("/var/lib")
        } else {
            user_data
        }
        .join("sheetloom")
    }

    /// Starts the Postgres in a data folder, making it first if need be, or joins the running one.
    pub fn join(folder: &Path) -> Result<Self> {
        let failed = |error| PrivateError::Folder(folder.to_owned(), error);
        DirBuilder::new()
            .recursive(true)
            .mode(0o711)
            .create(folder)
            .map_err(failed)?;
        let folder = folder.canonicalize().map_err(failed)?;
        let mut private = Self {
            folder,
            lease: Mutex::new(None),
        };
        if private.cluster().join(SOCKET).as_os_str().len() > LONGEST_SOCKET {
            return Err(PrivateError::PathTooLong(private.folder.clone()));
        }
        let turn = private.wait_for_turn().map_err(failed)?;
        if !private.is_running() {
            private.start()?;
        }
        let lease = private.lock_file("users.lock").map_err(failed)?;
        lease.lock_shared().map_err(failed)?;
        private.lease = Mutex::new(Some(lease));
        drop(turn);
        Ok(private)
    }

    /// Starts Postgres if it has died while this process uses it. `true` if it had.
    pub(crate) fn revive(&self) -> Result<bool> {
        if self.is_running() {
            return Ok(false);
        }
        let _turn = self.wait_for_turn().map_err(|error| self.failed(error))?;
        let is_dead = self.lease.lock().is_ok_and(|own| own.is_some()) && !self.is_running();
        if is_dead {
            self.start()?;
        }
        Ok(is_dead)
    }

    fn failed(&self, error: io::Error) -> PrivateError {
        PrivateError::Folder(self.folder.clone(), error)
    }

    /// Gives up this process's use, and stops Postgres if that was the last.
    pub fn leave(&self) {
        let Some(lease) = self.lease.lock().ok().and_then(|mut lease| lease.take()) else {
            return;
        };
        let turn = self.wait_for_turn();
        if turn.is_ok() && lease.unlock().is_ok() && lease.try_lock().is_ok() {
            // If it cannot be stopped, the next process joins it.
            let _ = self.stop();
        }
        drop(lease);
    }

    pub fn url(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
            .remove(b'/')
            .remove(b'.')
            .remove(b'_')
            .remove(b'-');
        let cluster = self.cluster();
        let host = percent_encode(cluster.as_os_str().as_bytes(), ESCAPED);
        format!("postgresql://{ROLE}@localhost/postgres?host={host}")
    }

    pub(crate) fn options(&self) -> PgConnectOptions {
        let options = PgConnectOptions::new_without_pgpass()
            .ssl_mode(sea_orm::sqlx::postgres::PgSslMode::Disable);
        options
            .socket(self.cluster())
            .port(5432)
            .username(ROLE)
            .database("postgres")
    }

    fn cluster(&self) -> PathBuf {
        self.folder.join("postgres")
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options()
            .create(true)
            .append(true)
            .open(self.folder.join(name))
    }

    /// One process at a time may start or stop Postgres.
    fn wait_for_turn(&self) -> io::Result<File> {
        let turn = self.lock_file("start.lock")?;
        turn.lock()?;
        Ok(turn)
    }

    fn is_running(&self) -> bool {
        UnixStream::connect(self.cluster().join(SOCKET)).is_ok()
    }

    /// The process that a dead server has left on file may be another program's by now.
    fn stop(&self) -> Result<()> {
        if self.is_running() {
            running::stop(&self.cluster())
        } else {
            Ok(())
        }
    }

    fn start(&self) -> Result<()> {
        let cluster = self.cluster();
        if !cluster.exists() {
            // It gets its name only once it is whole, so that a kill leaves no half of one.
            let draft = self.folder.join("postgres.new");
            let failed = |error| self.failed(error);
            if draft.exists() {
                fs::remove_dir_all(&draft).map_err(failed)?;
            }
            DirBuilder::new()
                .mode(0o700)
                .create(&draft)
                .map_err(failed)?;
            Programs::for_cluster(&draft)?.create(ROLE)?;
            fs::rename(&draft, &cluster).map_err(failed)?;
        }
        let programs = Programs::for_cluster(&cluster)?;
        // After a kill, the old server's processes take a moment to notice and go.
        for _ in 0..20 {
            if self.start_listening(&programs).is_ok() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(250));
        }
        self.start_listening(&programs)
    }
}

impl Drop for PrivatePostgres {
    fn drop(&mut self) {
        self.leave();
    }
}
