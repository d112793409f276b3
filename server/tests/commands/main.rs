//! The commands, through the real binary.

#![cfg(test)]

#[path = "../../../store/tests/store/database.rs"]
mod database;
mod faults;
mod folder;
mod history;
mod loading;
mod manual;
mod private_database;
mod refusals;
mod series;
mod stored;
mod usage;

use store::PrivatePostgres;
