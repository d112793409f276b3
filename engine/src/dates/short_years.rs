//! Tells whether `Jan 13` is a month of 2013, by the other cells of its line.

use super::{Parts, Period, Spelling, Written, Year};
use crate::definition::Role;

/// The longest step, in months, of a table that names each of its periods by a month. Days such as
/// `Mar 31` and `Apr 30` lie further apart when they are read as months.
const LONGEST_STEP: i32 = 6;

/// Whether a line's months with years of two digits could as well be days with no year.
pub(super) fn may_be_days(cells: &[&Written], announced: Option<Role>) -> bool {
    let read = |spelling| {
        let parts = cells.iter().map(move |own| own.parts(Role::Date, spelling));
        parts.flatten()
    };
    let is_day = |parts: Parts| parts.day.is_some() && parts.year.is_none();
    let is_longer = |parts: Parts| parts.day.is_none() && parts.period.is_some();
    !matches!(announced, Some(Role::Year | Role::Quarter | Role::Month))
        && read(Spelling::MonthFirst).any(is_day)
        && !read(Spelling::MonthFirst).any(is_longer)
        && !run_as_months(read(Spelling::Plain).filter_map(month_count).collect())
}

fn month_count(parts: Parts) -> Option<i32> {
    match (parts.year?, parts.period?) {
        (Year::Calendar(year), Period::Months(month, _)) => {
            Some(i32::from(year) * 12 + i32::from(month))
        }
        _ => None,
    }
}

/// Whether most months follow closely on the one before, either way, or none is missing.
fn run_as_months(mut months: Vec<i32>) -> bool {
    months.dedup();
    let steps = || months.array_windows().map(|[one, next]| next - one);
    let go_on = |direction: i32| {
        let close = steps().filter(|step| (1..=LONGEST_STEP).contains(&(step * direction)));
        close.count() * 2 > steps().count()
    };
    let are_in_order = go_on(1) || go_on(-1);
    months.sort_unstable();
    are_in_order || months.len() > 1 && months.array_windows().all(|[one, next]| next - one <= 1)
}
