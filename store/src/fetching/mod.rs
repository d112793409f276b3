//! Secrets, schedules, runs and alerts.

pub mod alerts;
pub mod runs;
pub mod schedules;
pub mod secrets;
