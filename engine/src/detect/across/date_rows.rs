//! Tells rows of dates from rows of values.

use foldhash::HashSet;

use crate::dates::{Era, Parts, Span, Spelling, Written};
use crate::definition::Role;
use crate::detect::kinds::{Kind, continues, dated, is_regular, kind, mostly, number, year_of};
use crate::sheet::{CellRef, Row};

/// The column where a row's dates begin, if it is a row of dates.
pub(super) fn first_date(row: Row<'_>) -> Option<u32> {
    let has_year = |cell| dated(cell).is_some_and(|parts| parts.year.is_some());
    let mut before = row
        .cells()
        .take(12)
        .take_while(|(_, cell)| kind(*cell) != Kind::Number || has_year(*cell));
    let (first, _) = before.find(|(_, cell)| has_year(*cell))?;
    let era = Era::named_in(row.cell(first));
    let cells = row.within(&(first..u32::MAX)).cells().take(60);
    let cells = cells.map(|own| own.1).filter(|cell| !continues(era, *cell));
    let cells: Vec<_> = cells.collect();
    let dates: Vec<_> = cells.iter().filter_map(|cell| dated(*cell)).collect();
    let amounts = cells
        .iter()
        .filter(|cell| kind(**cell) == Kind::Number && dated(**cell).is_none())
        .count();
    let is_one = dates.iter().all(|parts| *parts == dates[0]);
    let is_bare = cells
        .iter()
        .filter(|cell| dated(**cell).is_some())
        .all(|cell| number(*cell).is_some());
    let rises =
        |dates: &[Parts]| dates.is_sorted_by_key(|parts| year_of(*parts)) && dates.len() > 2;
    let is_likely = !is_bare
        || is_one
        || is_regular(&dates)
        || rises(&dates) && dates.iter().all(|own| own.period.is_none());
    (amounts == 0 && dates.len() * 3 >= cells.len() && is_likely).then_some(first)
}

pub(super) fn is_one_date(row: Row<'_>, first: u32) -> bool {
    let dates = row
        .within(&(first..u32::MAX))
        .cells()
        .filter_map(|own| dated(own.1));
    dates.collect::<HashSet<_>>().len() == 1
}

/// Whether a row is plainly the dates above a table, and so no row of values.
pub fn is_row_of_dates(row: Row<'_>) -> bool {
    let Some(first) = first_date(row) else {
        return false;
    };
    let cells = row.within(&(first..u32::MAX)).cells().take(60);
    let cells = cells.filter_map(|(_, cell)| Some((number(cell).is_some(), dated(cell)?)));
    let (are_bare, dates): (Vec<_>, Vec<_>) = cells.unzip();
    dates.iter().collect::<HashSet<_>>().len() > 2
        && (!are_bare.contains(&true) || is_regular(&dates))
}

/// Whether cells could be days with no year, as `March 31` could.
pub fn are_days<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    mostly(cells, 10, |cell| {
        let parts = Written::read(cell).and_then(|own| own.parts(Role::Date, Spelling::MonthFirst));
        parts.is_some_and(|parts| parts.day.is_some() && parts.year.is_none())
    })
}

/// Whether cells are years, each the same as its neighbour or next to it.
pub(super) fn are_close_years<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    let year = |cell| {
        dated(cell)
            .filter(|own| own.span() == Span::Year)
            .and_then(year_of)
    };
    let years: Vec<_> = cells.map(year).collect::<Option<_>>().unwrap_or_default();
    !years.is_empty()
        && years
            .array_windows()
            .all(|[one, next]| one.abs_diff(*next) <= 1)
}
