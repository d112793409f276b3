//! Who there is, how they prove it, what they see and what they did.

pub mod attempts;
pub mod audit;
pub mod passes;
pub mod people;
pub mod restrictions;
mod sight;
pub mod sql_logins;

pub use self::sight::Sight;
