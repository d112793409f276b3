//! Starts and stops the server itself. pg_ctl looks only ten times a second, which would be most
//! of a small command's time.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{PrivateError, Result};

const PROCESS_FILE: &str = "postmaster.pid";
const PAUSE: Duration = Duration::from_millis(2);
const LONGEST_STOP: Duration = Duration::from_mins(1);

/// The server's process, and whether it takes connections, by the file that it keeps for this.
fn status(cluster: &Path) -> Option<(i32, bool)> {
    let text = fs::read_to_string(cluster.join(PROCESS_FILE)).ok()?;
    let process = text.lines().next()?.parse().ok().filter(|own| *own > 0)?;
    Some((
        process,
        text.lines().nth(7).is_some_and(|own| own.trim() == "ready"),
    ))
}

/// Ends once the server takes connections, however long it has to recover.
pub(super) fn start(mut command: Command, cluster: &Path) -> Result<()> {
    let path = cluster.join("server.log");
    let written = || {
        fs::metadata(cluster.join(PROCESS_FILE))
            .and_then(|own| own.modified())
            .ok()
    };
    let before = written();
    let mut run = || {
        let log = File::options().create(true).append(true).open(&path)?;
        let mut server = command.stdout(log.try_clone()?).stderr(log).spawn()?;
        // In a container, a killed server may have left the very process id of this one on file.
        let is_new = || written() != before;
        while !is_new() || status(cluster) != Some((server.id().cast_signed(), true)) {
            if server.try_wait()?.is_some() {
                let log = fs::read_to_string(&path)?;
                let is_cause = |line: &&str| line.contains("FATAL") || line.contains("PANIC");
                let mut last = log.lines().rev().take(10);
                let cause = last.clone().find(is_cause).or(last.next());
                return Err(io::Error::other(cause.unwrap_or_default()));
            }
            std::thread::sleep(PAUSE);
        }
        // A dead server that nobody has waited for would keep the next from starting.
        std::thread::spawn(move || server.wait());
        Ok(())
    };
    run().map_err(|error| PrivateError::Failed("server", error.to_string()))
}

/// Ends its sessions, and waits until it has written everything.
pub(super) fn stop(cluster: &Path) -> Result<()> {
    let failed = |cause: String| PrivateError::Failed("server", cause);
    if let Some((process, _)) = status(cluster) {
        kill(Pid::from_raw(process), Signal::SIGINT).map_err(|own| failed(own.to_string()))?;
    }
    let start = Instant::now();
    while status(cluster).is_some() {
        if start.elapsed() > LONGEST_STOP {
            return Err(failed("it does not stop".to_owned()));
        }
        std::thread::sleep(PAUSE);
    }
    Ok(())
}
