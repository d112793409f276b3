//! The engine, tested from outside: files go in as bytes, and values and notes come out.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod files;
mod outcome;
mod seeded;

mod bad_input;
mod damage;
mod dates;
mod fetching;
mod formats;
mod fuzzing;
mod layouts;
mod limits;
mod look_alikes;
mod moved;
mod next_release;
mod numbers;
mod pointing;
mod publishers;
mod recognised;
mod round_trip;
mod series;
mod settings;
mod sheets;
mod shuffled;
mod tables;
mod timber;
mod types;
mod untidy;
mod versions;
mod zones;
