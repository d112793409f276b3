//! Where a table with dates down its rows begins and ends.

use std::ops::Range;

use super::Frame;
use crate::dates::role_of_heading;
use crate::detect::columns::{Profile, glance, profiles, right_edge};
use crate::detect::date_columns::Seed;
use crate::detect::heading_rows::heading_rows;
use crate::detect::kinds::{Kind, kind};
use crate::detect::tables::Area;
use crate::sheet::{Cell, Row};

impl<'a> Frame<'a> {
    pub(super) fn around(area: &Area<'a>, seed: &Seed, seeds: &[Seed]) -> Option<Self> {
        let is_dated = |row: &Row<'_>| seed.dates(*row);
        let is_first = |row: &Row<'_>| {
            is_dated(row)
                || row.cell(seed.column).is_empty()
                    && row.cells().any(|own| kind(own.1) == Kind::Number)
        };
        let first: Vec<_> = area
            .rows_from(seed.first_row)
            .take_while(|row| row.len() < 2 || is_first(row))
            .filter(is_first)
            .take(60)
            .collect();
        let columns = profiles(&first, &first, area.span.clone());
        let area = area.with(area.rows.clone(), span_of(area, seed, seeds, &columns));
        let (labels, values) = part(&columns, &area.span, seed);
        let mut headings = heading_rows(&area, seed.first_row, &labels, &values, Vec::new());
        let has_number = |row: &Row<'_>| {
            row.cells().any(|(at, cell)| {
                kind(cell) == Kind::Number
                    && at != seed.column
                    && labels.binary_search(&at).is_err()
            })
        };
        let verdict = |row: Row<'a>| match row.cell(seed.column) {
            Cell::Text(text) if has_number(&row) => {
                (text.len() < 12 && role_of_heading(text).is_some() && !is_dated(&row))
                    .then_some(true)
                    .or(Some(false))
            }
            _ => is_dated(&row).then_some(false),
        };
        let end = area
            .next_heading(seed.first_row, &values, &headings, verdict)
            .unwrap_or(area.rows.end);
        if let [_, .., last] = headings[..]
            && opens_section(&area, last..end, &values)
        {
            headings.pop();
        }
        let top = headings.first().copied().unwrap_or(seed.first_row);
        let area = area.with(top..end, area.span.clone());
        let starts_like = |row: &Row<'_>| {
            headings.iter().any(|own| {
                !row.cell(seed.column).is_empty()
                    && area.sheet.cell(*own, seed.column) == row.cell(seed.column)
            })
        };
        let data: Vec<_> = area
            .rows_from(seed.first_row)
            .filter(|row| has_number(row) && !starts_like(row))
            .collect();
        let mut seen = glance(&data);
        seen.retain(|row| is_dated(row) || row.cell(seed.column).is_empty());
        let columns = profiles(&seen, &data, area.span.clone());
        (!seen.is_empty()).then_some(Self {
            area,
            headings,
            data,
            columns,
        })
    }
}

/// Whether the first of these rows is a lone text above the values, and others like it follow.
fn opens_section(area: &Area<'_>, rows: Range<u32>, values: &[u32]) -> bool {
    let lone = |row: Row<'_>| {
        let (at, cell) = row.cells().next().filter(|_| row.len() == 1)?;
        (kind(cell) == Kind::Word && values.contains(&at)).then_some(at)
    };
    let mut columns = area.sheet.rows(rows).map(lone);
    let first = columns.next().flatten();
    first.is_some() && values.len() > 1 && columns.any(|own| own == first)
}

/// The columns of the table that a seed belongs to.
fn span_of(area: &Area<'_>, seed: &Seed, seeds: &[Seed], columns: &[Profile<'_>]) -> Range<u32> {
    let starts_table = |column: &Profile<'_>, after_gap: bool| match seeds
        .iter()
        .find(|own| own.column == column.at)
    {
        Some(other) => {
            after_gap && (!other.is_weak || seed.is_weak)
                || !other.is_weak && other.heading == seed.heading && !seed.heading.is_empty()
        }
        None => {
            after_gap
                && column.kind == Kind::Word
                && !column.is_sparse()
                && column.filled().count() > 1
        }
    };
    let end = right_edge(columns, seed.column + 1, starts_table).unwrap_or(area.span.end);
    let left = &columns[..(seed.column - area.span.start) as usize];
    let gap = left.iter().rposition(|own| own.kind == Kind::Empty);
    let gap = gap.filter(|gap| left[..*gap].iter().any(|own| own.kind == Kind::Number));
    gap.map_or(area.span.start, |gap| left[gap].at + 1)..end
}

/// A first parting of a table's columns into labels and values, to find its headings by.
fn part(columns: &[Profile<'_>], span: &Range<u32>, seed: &Seed) -> (Vec<u32>, Vec<u32>) {
    let within = || columns.iter().filter(|own| span.contains(&own.at));
    let is_value = |own: &Profile<'_>| {
        matches!(own.kind, Kind::Number | Kind::Marker) && own.at != seed.column
    };
    let labels = within().filter(|own| own.kind == Kind::Word || own.at == seed.column);
    (
        labels.map(|own| own.at).collect(),
        within()
            .filter(|own| is_value(own))
            .map(|own| own.at)
            .collect(),
    )
}
