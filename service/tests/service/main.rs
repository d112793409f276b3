//! What the service does, against a real Postgres.

#![cfg(test)]

mod bad_input;
mod blocks;
mod changes;
mod checks;
#[path = "../../../store/tests/store/database.rs"]
mod database;
mod drafts;
mod exports;
mod fetching;
mod fixture;
mod forgetting;
mod graphs;
mod lists;
mod loaders;
mod loading;
mod random_history;
mod random_loads;
mod records;
mod renamed;
mod series;
mod sets;
mod tables;
mod transactions;
mod types;
mod undoing;
mod versions;
mod views;

use store::PrivatePostgres;
