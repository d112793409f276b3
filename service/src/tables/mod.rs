//! Table loaders and sources: loading their files, undoing that, and reading their tables.

mod batch;
mod file;
mod loading;
mod previewing;
mod rows;
mod undoing;

pub(crate) use self::batch::namesake;
pub use self::batch::{Batch, Sent};
pub(crate) use self::batch::{inherit, other_files};
