//! Tables whose dates run down the rows: a column for each series, a row for each value, or a
//! row for each year.

mod bounds;
mod headings;
mod labels;

use super::columns::Profile;
use super::date_columns::{Seed, seeds};
use super::keys::{self};
use super::kinds::Kind;
use super::tables::{Area, Table};
use crate::address::Letters;
use crate::dates::role_of_heading;
use crate::definition::{Column, Region, Role};
use crate::names::tidy;
use crate::sheet::Row;

pub(super) fn find<'a>(area: &Area<'a>) -> Option<Table<'a>> {
    let seeds = seeds(area);
    seeds
        .iter()
        .take(3)
        .find_map(|seed| Frame::around(area, seed, &seeds)?.table(seed))
}

/// Where a table lies, before its lines have roles.
struct Frame<'a> {
    area: Area<'a>,
    headings: Vec<u32>,
    /// The rows that have a value, and a date or room for one.
    data: Vec<Row<'a>>,
    columns: Vec<Profile<'a>>,
}

impl<'a> Frame<'a> {
    /// The texts above a column, from the top.
    fn texts_above(&self, column: u32) -> Vec<(u32, String)> {
        let cells = self
            .headings
            .iter()
            .map(|row| (*row, self.area.sheet.cell(*row, column)));
        cells
            .filter(|own| !own.1.is_empty())
            .map(|(row, cell)| (row, tidy(&cell.text())))
            .collect()
    }

    /// A column's own heading. Above the dates, other texts name the heading rows instead.
    fn heading(&self, column: u32, seed: &Seed) -> Option<(u32, String)> {
        let mut texts = self.texts_above(column);
        if column != seed.column || self.headings.len() == 1 {
            return texts.pop();
        }
        let many = texts.len() > 2;
        let announces = |(_, text): &(u32, String)| {
            role_of_heading(text).is_some() && !(many && text.contains(' '))
        };
        let only = texts
            .first()
            .filter(|own| texts.len() == 1 && own.0 == self.headings[0])
            .cloned();
        texts.into_iter().rfind(announces).or(only)
    }

    fn column(&self, at: u32, role: Role, seed: &Seed) -> Column {
        Column {
            heading: self.heading(at, seed).map(|own| own.1).unwrap_or_default(),
            column: Some(Letters(at)),
            role,
            ..Column::default()
        }
    }

    fn profile(&self, at: u32) -> &Profile<'a> {
        &self.columns[(at - self.area.span.start) as usize]
    }

    fn table(self, seed: &Seed) -> Option<Table<'a>> {
        let mut region = Region {
            sheet: self.area.sheet.name.clone(),
            columns: self.date_columns(seed),
            ..Region::default()
        };
        // Numbers like years that nothing announces are dates only at the left of a table.
        let is_left = |own: &Profile<'_>| {
            own.at < seed.column && own.kind == Kind::Number && !own.is_counter()
        };
        if seed.is_weak
            && self.columns.iter().any(|own| {
                is_left(own)
                    && !region
                        .columns
                        .iter()
                        .any(|date| date.column == Some(Letters(own.at)))
            })
        {
            return None;
        }
        // A date that stands above the values, and is not carried down to them, is a heading.
        let is_carried = region.columns.iter().any(|own| own.fill);
        if !is_carried && self.profile(seed.column).filled().next().is_none() {
            return None;
        }
        let mut candidates = self.candidates(seed, &mut region);
        let dates = self.date_hashes(&mut region, &candidates);
        keys::assign(&mut candidates, &self.data, &dates);
        let values: Vec<_> = candidates
            .iter()
            .filter(|own| own.role == Role::Value)
            .map(|own| own.profile.at)
            .collect();
        let numbers: usize = values.iter().map(|at| self.profile(*at).numbers).sum();
        let is_long = candidates
            .iter()
            .any(|own| own.is_key || own.role == Role::Property && values.len() == 1);
        self.list_columns(
            &candidates,
            (seed, is_long && values.len() == 1),
            &mut region,
        );
        region.headings = self.heading_roles(seed, &values, is_long, &region);
        region.information_above = self
            .area
            .sheet
            .rows(0..self.area.rows.start)
            .next()
            .is_some();
        let mut table = Table {
            sheet: self.area.sheet,
            region,
            rows: self.area.rows.clone(),
            span: self.area.span.clone(),
            values: numbers * self.data.len() / self.columns[0].cells.len(),
            data: self.data,
            value_columns: values,
            dates_across: false,
        };
        table.mark_ends(&self.headings);
        (numbers > 0).then_some(table)
    }
}
