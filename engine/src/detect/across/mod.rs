//! Tables whose dates run across the columns, with labels down the side.

mod bounds;
mod date_rows;
mod headings;
mod labels;

pub(super) use self::date_rows::{are_days, is_row_of_dates};
use self::date_rows::{first_date, is_one_date};
use super::columns::Profile;
use super::heading_roles::holds;
use super::kinds::Kind;
use super::tables::{Area, Table};
use crate::definition::{Heading, Region, Role};
use crate::sheet::Row;

pub(super) fn find<'a>(area: &Area<'a>) -> Option<Table<'a>> {
    let rows = area.probe();
    let date_rows = rows
        .iter()
        .filter_map(|row| Some((*row, first_date(*row)?)));
    let mut tables = date_rows
        .take(4)
        .filter_map(|(row, first)| Frame::under(area, row, first)?.table());
    let first = tables.next()?;
    // A lone date above a row of dates is a title.
    let mut dates = first
        .region
        .headings
        .iter()
        .filter(|own| own.role.is_date());
    let is_title = first.value_columns.len() == 1
        || first.data.len() == 1
        || dates.all(|own| is_one_date(area.sheet.row(own.row - 1), area.span.start));
    Some(
        tables
            .next()
            .filter(|next| is_title && next.values > first.values)
            .unwrap_or(first),
    )
}

struct Frame<'a> {
    area: Area<'a>,
    /// The rows that hold the date, the one with the years first.
    dates: Vec<(u32, Role)>,
    /// The other heading rows.
    others: Vec<u32>,
    /// The row that only numbers the columns.
    numbering: Option<u32>,
    first_value: u32,
    data: Vec<Row<'a>>,
    columns: Vec<Profile<'a>>,
}

impl<'a> Frame<'a> {
    fn table(mut self) -> Option<Table<'a>> {
        let sheet = self.area.sheet;
        let is_value = |own: &&Profile<'_>| own.at >= self.first_value && own.kind == Kind::Number;
        let mut values: Vec<_> = self
            .columns
            .iter()
            .filter(is_value)
            .map(|own| own.at)
            .collect();
        let mut region = Region {
            sheet: sheet.name.clone(),
            columns: self.label_columns(),
            information_above: sheet.rows(0..self.area.rows.start).next().is_some(),
            ..Region::default()
        };
        let is_one = is_one_date(
            sheet.row(self.dates[0].0).within(&self.area.span),
            self.first_value,
        );
        let is_unlabelled = region.columns.is_empty();
        if is_one && self.dates.len() == 1 && (is_unlabelled || self.others.len() > 3)
            || is_unlabelled && self.data.len() > 1
        {
            return None;
        }
        let derived = self.derived_columns(&mut values, &mut region);
        region.headings = self.headings(&values, &region.columns);
        region.headings.extend(derived);
        if let Some(row) = self.numbering {
            let cells = sheet.row(row).within(&self.area.span).cells();
            region.headings.push(Heading {
                row: row + 1,
                holds: holds(cells.map(|own| own.1)),
                ..Heading::default()
            });
        }
        region.headings.sort_by_key(|own| own.row);
        region.flag_columns = self
            .columns
            .iter()
            .any(|own| own.at > self.first_value && own.kind == Kind::Word && own.is_short());
        if self.has_sections() {
            "Section".clone_into(&mut region.section_property);
        }
        let numbers: usize = self
            .columns
            .iter()
            .filter(|own| values.contains(&own.at))
            .map(|own| own.numbers)
            .sum();
        let headings: Vec<_> = region.headings.iter().map(|own| own.row - 1).collect();
        let mut table = Table {
            sheet,
            region,
            rows: self.area.rows.clone(),
            span: self.area.span.clone(),
            // One date across is less of a table of series than any run of dates down.
            values: numbers * self.data.len()
                / self.columns[0].cells.len()
                / if is_one && self.dates.len() == 1 {
                    4
                } else {
                    1
                },
            data: self.data,
            value_columns: values,
            dates_across: true,
        };
        table.mark_ends(&headings);
        Some(table)
    }
}
