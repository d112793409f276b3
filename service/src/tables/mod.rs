//! Table loaders and sources: loading their files, undoing that, and reading their tables.

mod batch;
mod file;
mod loading;
mod previewing;
mod rows;
mod undoing;

pub(crate) use self::batch::other_files;
pub use self::batch::{Batch, Sent};
