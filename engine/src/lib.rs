//! Turns the bytes of a file and a loader's definition into a plan of records and events.
//!
//! ```text
//! bytes ──read──▶ sheets ──extract──▶ labelled values ──plan──▶ records and events
//! ```
//!
//! The engine is pure: it knows no files, network, clock or database, and starts no threads, so
//! the same code previews in the browser and loads on the server.

pub mod access;
pub mod address;
pub mod catalog;
pub mod changes;
pub mod checks;
pub mod compare;
pub mod dates;
pub mod definition;
pub mod detect;
pub mod event_ids;
pub mod events;
pub mod export;
pub mod expression;
pub mod extract;
pub mod fetch;
pub mod graph;
pub mod history;
pub mod names;
pub mod notes;
pub mod numbers;
pub mod paging;
pub mod plan;
pub mod preview;
pub mod read;
pub mod report;
pub mod schedule;
pub mod series;
pub mod sheet;
pub mod tables;
pub mod template;
pub mod value;
pub mod wording;
