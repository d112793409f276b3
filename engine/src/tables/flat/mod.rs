//! Files of rows and columns: delimited text and workbooks.

mod comparing;
mod converting;
mod defined;
mod dropped;
mod faults;
mod framing;
mod grid;
mod headings;
mod inferring;
mod plain;
mod proposing;
mod wide;

pub(super) use self::converting::Flat;
pub(super) use self::defined::{dialect, draft, plan_input};
pub(super) use self::dropped::plan_table;
pub use self::headings::headings_found;
pub(super) use self::inferring::is_code;
pub(crate) use self::plain::plain_rows;
