//! All of fetching that needs no network: the request for a date, and a file made of its answers.

mod answer;
mod checking;
mod hosts;
mod json;
mod page;
mod request;
mod rows;
mod shown;
mod unpacking;

pub use self::answer::{Answer, in_charset};
pub use self::checking::check;
pub use self::hosts::{AllowedHosts, is_public};
pub use self::page::{PageCopy, PageTable};
pub use self::request::{HIDDEN, Request, Stand, encoded, fill, pasted_sets};
pub use self::rows::{Rows, typed_number};
pub use self::shown::{Forecast, Run, RunState, SecretSummary};
pub use self::unpacking::unpacked;
