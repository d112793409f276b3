//! The commands, through the real binary.

#![cfg(test)]

#[path = "../../../store/tests/store/database.rs"]
mod database;
mod faults;
mod folder;
mod history;
mod loading;
mod private_database;
mod refusals;
mod series;
mod usage;

use store::PrivatePostgres;
