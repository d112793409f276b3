//! Finds Postgres's programs, and runs them on one cluster as a user that they accept.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::unistd::{User, geteuid};

use super::{PrivateError, Result, running};

const OLDEST: u32 = 14;
/// Where packages put the programs when they are not on the path: a folder, and the start
/// of the name of each version's folder in it.
const HOMES: [(&str, &str); 4] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
];
const SETTINGS: &str = "
# Sheetloom's settings.
listen_addresses = ''
shared_buffers = 256MB
max_wal_size = 2GB
jit = off
";

pub(super) struct Programs {
    bin: PathBuf,
    cluster: PathBuf,
    /// The user that they run as under root.
    user: Option<User>,
}

impl Programs {
    /// The programs of the cluster's own version, or the newest for a cluster still to be made.
    pub fn for_cluster(cluster: &Path) -> Result<Self> {
        let stored = fs::read_to_string(cluster.join("PG_VERSION")).ok();
        let stored: Option<u32> = stored.and_then(|text| text.trim().parse().ok());
        let mut installed = installed().filter(|(version, _)| *version >= OLDEST);
        let bin = match stored {
            Some(stored) => installed.find(|(version, _)| *version == stored),
            None => installed.max(),
        };
        let (_, bin) = bin.ok_or_else(|| match (stored, self::installed().max()) {
            (Some(stored), Some((installed, _))) => PrivateError::OtherVersion {
                folder: cluster.to_owned(),
                stored,
                installed,
            },
            _ => PrivateError::NotInstalled,
        })?;
        let unprivileged = || {
            ["postgres", "nobody"]
                .into_iter()
                .find_map(|name| User::from_name(name).ok()?)
        };
        let user = geteuid()
            .is_root()
            .then(|| unprivileged().ok_or(PrivateError::NoUser))
            .transpose()?;
        Ok(Self {
            bin,
            cluster: cluster.to_owned(),
            user,
        })
    }

    pub fn create(&self, role: &str) -> Result<()> {
        let failed = |error| PrivateError::Folder(self.cluster.clone(), error);
        if let Some(user) = &self.user {
            std::os::unix::fs::chown(
                &self.cluster,
                Some(user.uid.as_raw()),
                Some(user.gid.as_raw()),
            )
            .map_err(failed)?;
        }
        let locale = if cfg!(target_os = "linux") {
            "C.UTF-8"
        } else {
            "en_US.UTF-8"
        };
        let (mut command, _, _handle) = self.on_cluster("initdb")?;
        command.args([
            "--auth-local=trust",
            "--auth-host=scram-sha-256",
            "--encoding=UTF8",
        ]);
        run_to_end(
            "initdb",
            command.args(["--locale", locale, "--username", role]),
        )?;
        let settings = self.cluster.join("postgresql.conf");
        fs::read_to_string(&settings)
            .and_then(|own| fs::write(&settings, own + SETTINGS))
            .map_err(failed)
    }

    /// Starts the server, on its socket and on this loopback port.
    pub fn start(&self, port: Option<u16>) -> Result<()> {
        let (mut command, cluster, _handle) = self.on_cluster("postgres")?;
        let sockets = cluster.replace('"', "\"\"");
        command.args([
            "-k",
            &format!("\"{sockets}\""),
            "-p",
            &port.unwrap_or(5432).to_string(),
        ]);
        if port.is_some() {
            command.args(["-h", "127.0.0.1"]);
        }
        running::start(command, &self.cluster)
    }

    /// A program's command, with the cluster's path and the handle that it may go through.
    fn on_cluster(&self, program: &'static str) -> Result<(Command, String, Option<File>)> {
        let failed = |error: std::io::Error| PrivateError::Failed(program, error.to_string());
        let (cluster, handle) = self.reachable_path().map_err(failed)?;
        let mut command = self.command(&self.bin.join(program));
        command.env("PGDATA", &cluster);
        Ok((command, cluster, handle))
    }

    /// The cluster's path for the user that Postgres runs as. Where a folder above it is closed
    /// to that user, the path goes through a handle on the cluster, which Postgres inherits.
    fn reachable_path(&self) -> std::io::Result<(String, Option<File>)> {
        if self.user.is_none()
            || self
                .command(Path::new("test"))
                .arg("-x")
                .arg(&self.cluster)
                .status()?
                .success()
        {
            return Ok((self.cluster.display().to_string(), None));
        }
        let handle = File::open(&self.cluster)?;
        fcntl(&handle, FcntlArg::F_SETFD(FdFlag::empty()))?;
        Ok((
            format!("/proc/self/fd/{}", handle.as_raw_fd()),
            Some(handle),
        ))
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        // Its own process group keeps a terminal's Ctrl-C from reaching Postgres first.
        command
            .current_dir("/")
            .stdin(Stdio::null())
            .process_group(0);
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }
}

/// The newest that is installed, since it can dump any older server.
pub(crate) fn client_program(name: &str) -> Result<PathBuf> {
    let newest = installed().max().map(|own| own.1.join(name));
    newest
        .or_else(|| which::which(name).ok())
        .ok_or(PrivateError::NoClient)
}

pub(crate) fn run_to_end(program: &'static str, command: &mut Command) -> Result<()> {
    let complaint = match command.output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => error.to_string(),
    };
    Err(PrivateError::Failed(program, complaint))
}

/// The major version and the folder of each installed Postgres.
fn installed() -> impl Iterator<Item = (u32, PathBuf)> {
    let on_path = which::which_all("pg_ctl").into_iter().flatten();
    let on_path =
        on_path.filter_map(|program| Some(program.canonicalize().ok()?.parent()?.to_owned()));
    let in_homes = HOMES.into_iter().flat_map(|(home, start)| {
        let folders = fs::read_dir(home).into_iter().flatten().flatten();
        let folders =
            folders.filter(move |folder| folder.file_name().to_string_lossy().starts_with(start));
        folders.map(|folder| folder.path().join("bin"))
    });
    on_path.chain(in_homes).filter_map(|bin| {
        let output = Command::new(bin.join("pg_ctl"))
            .arg("--version")
            .output()
            .ok()?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        let version = text
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse().ok())?;
        Some((version, bin))
    })
}
