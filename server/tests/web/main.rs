//! The server over HTTP, through the real binary.

#![cfg(test)]

mod api;
#[path = "../../../store/tests/store/database.rs"]
mod database;
#[path = "../commands/folder.rs"]
mod folder;
mod operating;
mod restricted;
mod roles;
mod server;
mod servers;
mod signing_in;
mod sql;
mod tables;

use store::PrivatePostgres;
