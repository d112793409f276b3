//! Files that programs send by SFTP. The server speaks the protocol, and all rules are here.

mod folder;
mod queue;
mod users;

pub use store::sftp::users::Proof;

pub use self::folder::{Entry, Folder};
