//! Opening the store, and the files that it keeps. Loads are tested through `service`.

#![cfg(test)]

mod database;
mod files;
mod opening;
mod private;

use sheetloom_store::PrivatePostgres;
