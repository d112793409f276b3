//! Where a table with dates across its columns begins and ends.

use foldhash::HashSet;

use super::Frame;
use super::date_rows::{are_close_years, are_days, first_date, is_one_date};
use crate::dates::Span;
use crate::definition::Role;
use crate::detect::columns::{Profile, glance, profiles, right_edge};
use crate::detect::date_columns::{counted_role, period_role};
use crate::detect::heading_rows::heading_rows;
use crate::detect::kinds::{Kind, dated, kind, mostly};
use crate::detect::tables::Area;
use crate::sheet::{CellRef, Row};

/// The heading rows that go with a row of dates, as a frame has them.
struct Lines {
    dates: Vec<(u32, Role)>,
    others: Vec<u32>,
    numbering: Option<u32>,
}

impl Lines {
    /// `None` where the row holds days, and the years are in the next.
    fn at<'a>(area: &Area<'a>, row: Row<'a>, first_value: u32) -> Option<Self> {
        let beside = |row| cells_from(area, row, first_value);
        let is_yearly = beside(row)
            .filter_map(dated)
            .all(|parts| parts.span() == Span::Year);
        let next = area.sheet.row(row.number + 1);
        if are_days(beside(row)) && are_close_years(beside(next)) {
            return None;
        }
        let mut dates = vec![(row.number, if is_yearly { Role::Year } else { Role::Date })];
        let (mut others, mut numbering) = (Vec::new(), None);
        for below in area.rows_from(row.number + 1).take(4) {
            if numbers_its_columns(below) && below.cells().any(|own| own.0 < first_value) {
                numbering = Some(below.number);
                break;
            }
            let repeats = beside(row).count() < beside(below).count()
                || beside(row).nth(1) == beside(row).next();
            let role = period_role(beside(below))
                .or_else(|| counted_role(beside(below)).filter(|_| repeats));
            match role.filter(|_| is_yearly && dates.len() == 1) {
                Some(role) => dates.push((below.number, role)),
                None if beside(below).any(|cell| kind(cell) == Kind::Number)
                    || !beside(below).any(|cell| kind(cell) == Kind::Word) =>
                {
                    break;
                }
                None => others.push(below.number),
            }
        }
        let previous = area.sheet.rows(area.rows.start..row.number).next_back();
        // One text up there is a title, even if it is the name of a month.
        let previous =
            previous.filter(|own| own.number + 1 == row.number && beside(*own).count() > 1);
        if let Some(above) = previous.filter(|_| is_yearly && dates.len() == 1) {
            let role = are_days(beside(above)).then_some(Role::Date);
            let role = role.or_else(|| period_role(beside(above)));
            dates.extend(role.map(|role| (above.number, role)));
        }
        Some(Self {
            dates,
            others,
            numbering,
        })
    }
}

fn cells_from<'a>(
    area: &Area<'_>,
    row: Row<'a>,
    first: u32,
) -> impl Iterator<Item = CellRef<'a>> + Clone + use<'a> {
    row.within(&(first..area.span.end)).cells().map(|own| own.1)
}

impl<'a> Frame<'a> {
    pub(super) fn under(area: &Area<'a>, row: Row<'a>, first_value: u32) -> Option<Self> {
        let beside = |row| cells_from(area, row, first_value);
        let has_number = |row: &Row<'a>| beside(*row).any(|cell| kind(cell) == Kind::Number);
        let Lines {
            dates,
            mut others,
            numbering,
        } = Lines::at(area, row, first_value)?;
        let lines = dates.iter().map(|own| own.0).chain(others.clone());
        let first_row = lines.chain(numbering).max()? + 1;
        let first: Vec<_> = area
            .rows_from(first_row)
            .take(40)
            .filter(has_number)
            .collect();
        let columns = profiles(&first, &first, area.span.clone());
        let starts_table =
            |own: &Profile<'_>, after_gap| own.kind == Kind::Word && (after_gap || !own.is_short());
        let end = right_edge(&columns, first_value, starts_table).unwrap_or(area.span.end);
        let area = area.with(area.rows.clone(), area.span.start..end);
        let is_value =
            |own: &&Profile<'_>| (first_value..end).contains(&own.at) && own.kind == Kind::Number;
        let values: Vec<_> = columns.iter().filter(is_value).map(|own| own.at).collect();
        let mut above = heading_rows(&area, row.number, &[], &values, vec![row.number]);
        above.retain(|own| dates.iter().all(|date| date.0 != *own));
        others.splice(0..0, above);
        let headings: Vec<_> = dates
            .iter()
            .map(|own| own.0)
            .chain(others.clone())
            .collect();
        let verdict = |own: Row<'a>| {
            let is_dates = first_date(own).is_some()
                && beside(own).filter_map(dated).collect::<HashSet<_>>().len() > 1;
            let follows_gap = area
                .sheet
                .row(own.number - 1)
                .within(&(first_value..end))
                .is_empty();
            (is_dates || !follows_gap).then_some(is_dates && follows_gap)
        };
        let end = area
            .next_heading(first_row, &values, &headings, verdict)
            .unwrap_or(area.rows.end);
        let area = area.with(headings.iter().copied().min()?..end, area.span.clone());
        let is_repeat = |own: &Row<'a>| beside(*own).eq(beside(row));
        let data: Vec<_> = area
            .rows_from(first_row)
            .filter(|own| has_number(own) && !is_repeat(own))
            .collect();
        let columns = profiles(&glance(&data), &data, area.span.clone());
        let starts_soon = data.first()?.number <= first_row + 8;
        // Below a date in a column of dates there is no table.
        let is_amounts = !mostly(data.iter().take(10), 6, |own| {
            dated(own.cell(first_value)).is_some()
        }) || values.len() > 2 && !is_one_date(row, first_value);
        (starts_soon && is_amounts && !values.is_empty()).then_some(Self {
            area,
            dates,
            others,
            numbering,
            first_value,
            data,
            columns,
        })
    }
}

/// Whether a row says `1`, `2`, `3` or `(1)`, `(2)`, `(3)`, from its labels on.
fn numbers_its_columns(row: Row<'_>) -> bool {
    let is_next = |(order, (_, cell)): (u32, (u32, CellRef<'_>))| {
        cell.text().trim_matches([' ', '(', ')']).parse() == Ok(order)
    };
    row.len() > 2 && (1..).zip(row.cells()).all(is_next)
}
