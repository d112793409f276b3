//! Files of rows and columns: delimited text and workbooks.

mod converting;
mod defined;
mod dropped;
mod faults;
mod grid;
mod headings;
mod inferring;

pub(super) use self::converting::Flat;
pub(super) use self::defined::{dialect, draft, plan_input};
pub(super) use self::dropped::plan_table;
pub use self::headings::headings_found;
pub(super) use self::inferring::is_code;
