//! The loopback port that SQL logins use.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use super::{PrivateError, PrivatePostgres, Programs, Result, SOCKET};

/// Beside the usual one, which a system's own Postgres may have.
const FIRST_PORT: u16 = 5433;

fn is_free(port: &u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()
}

impl PrivatePostgres {
    /// Listens from now on: on this port, or else on the last one or a free one.
    pub(crate) fn open_port(&self, wanted: Option<u16>) -> Result<u16> {
        let _turn = self.wait_for_turn().map_err(|error| self.failed(error))?;
        let free = || (FIRST_PORT..u16::MAX).find(is_free);
        let port = wanted
            .or(self.saved_port())
            .or_else(free)
            .unwrap_or(FIRST_PORT);
        if self.saved_port() == Some(port) && self.socket_of(port).exists() {
            return Ok(port);
        }
        if !is_free(&port) {
            return Err(PrivateError::PortInUse(port));
        }
        fs::write(self.folder.join("port"), port.to_string()).map_err(|own| self.failed(own))?;
        self.stop()?;
        self.start()?;
        Ok(port)
    }

    /// Postgres names its socket after its port. A link keeps the name that running servers know.
    pub(super) fn start_listening(&self, programs: &Programs) -> Result<()> {
        let port = self.saved_port().filter(is_free);
        if let (Some(taken), None) = (self.saved_port(), port) {
            tracing::warn!("The port {taken} is in use, so SQL logins cannot connect.");
        }
        let known = self.cluster().join(SOCKET);
        if known.is_symlink() || port.is_some() {
            let _ = fs::remove_file(&known);
        }
        if let Some(socket) = port
            .map(|own| self.socket_of(own))
            .filter(|own| *own != known)
        {
            let name = socket.file_name().unwrap_or_default();
            std::os::unix::fs::symlink(name, known).map_err(|own| self.failed(own))?;
        }
        programs.start(port)
    }

    fn saved_port(&self) -> Option<u16> {
        fs::read_to_string(self.folder.join("port"))
            .ok()?
            .trim()
            .parse()
            .ok()
    }

    fn socket_of(&self, port: u16) -> PathBuf {
        self.cluster().join(format!(".s.PGSQL.{port}"))
    }
}
