//! The roles of the heading rows, and the columns that they show to be worked out from others.

use foldhash::HashSet;

use super::Frame;
use super::date_rows::are_days;
use crate::address::Letters;
use crate::dates::Spelling;
use crate::definition::{Column, Heading, Region, Role};
use crate::detect::heading_roles::{as_properties, holds};
use crate::detect::kinds::{dated, mentions};
use crate::names::{name_of, tidy};

/// Headings of columns that are worked out from the dated ones.
const DERIVED: [&str; 9] = [
    "growth", "chang", "share", "average", "rank", "varia", "veränd", "differ", "cagr",
];

impl Frame<'_> {
    /// Sets aside columns of growth rates and shares, which a heading above their dates gives away.
    pub(super) fn derived_columns(
        &mut self,
        values: &mut Vec<u32>,
        region: &mut Region,
    ) -> Vec<Heading> {
        let (sheet, dates) = (self.area.sheet, self.dates[0].0);
        let mut headings = Vec::new();
        for row in self.others.clone().into_iter().filter(|row| *row < dates) {
            let texts: Vec<_> = sheet
                .row(row)
                .within(&(self.first_value..self.area.span.end))
                .cells()
                .collect();
            let Some(&(first, _)) = texts.first().filter(|own| own.0 > values[0]) else {
                continue;
            };
            let is_again = values
                .iter()
                .any(|at| *at < first && sheet.cell(dates, *at) == sheet.cell(dates, first));
            self.others.retain(|own| *own != row);
            if self.dates.len() == 1 && is_again
                || texts
                    .iter()
                    .all(|(_, cell)| mentions(&cell.text(), &DERIVED))
            {
                values.retain(|at| *at < first);
                headings.push(Heading {
                    row: row + 1,
                    fill: true,
                    holds: holds(texts.iter().map(|own| own.1)),
                    ..Heading::default()
                });
                region.columns.extend(texts.iter().map(|(at, cell)| Column {
                    heading: tidy(&cell.text()),
                    column: Some(Letters(*at)),
                    ..Column::default()
                }));
            }
        }
        headings
    }

    pub(super) fn headings(&self, values: &[u32], labels: &[Column]) -> Vec<Heading> {
        let sheet = self.area.sheet;
        let mut taken: Vec<_> = labels
            .iter()
            .map(|own| name_of(own.meaning().name))
            .collect();
        taken.push("Name".to_owned());
        let mut headings = as_properties(&self.area, &self.others, values, |_| None, &taken);
        for heading in headings.iter_mut().filter(|own| own.role == Role::Property) {
            heading.fill |= heading.row <= self.dates[0].0;
            heading.name = heading.name.replace("Name_2", "Measure");
        }
        // Texts that differ with the dates, such as `Actual` and `Forecast`, are about events.
        let date = |at: &u32| {
            self.dates
                .iter()
                .map(|own| sheet.cell(own.0, *at).text())
                .collect::<Vec<_>>()
        };
        let is_filled = values
            .iter()
            .all(|at| !sheet.cell(self.dates[0].0, *at).is_empty());
        if is_filled && values.iter().map(date).collect::<HashSet<_>>().len() == values.len() {
            let varies = |own: &&mut Heading| own.holds.len() > 1 || own.name != "Unit";
            for heading in headings.iter_mut().filter(varies) {
                (heading.role, heading.fill) = (Role::Field, false);
                heading.name = format!("note_{}", heading.row);
            }
        }
        let lacks_years = |row: u32| {
            values
                .iter()
                .filter_map(|at| dated(sheet.cell(row, *at)))
                .any(|own| own.year.is_none())
        };
        let has_more = self.dates.len() > 1 || self.others.iter().any(|row| *row > self.dates[0].0);
        // Accounts put a currency sign below each date, and the amount in the next column.
        let is_beside = values
            .iter()
            .all(|at| sheet.cell(self.dates[0].0, *at).is_empty());
        let format = |row: u32| {
            let cells = values.iter().map(|at| sheet.cell(row, *at));
            let is_days = self.dates.len() > 1 && are_days(cells.filter(|own| !own.is_empty()));
            if is_days {
                Spelling::MonthFirst.format()
            } else {
                ""
            }
        };
        headings.extend(
            self.dates
                .iter()
                .enumerate()
                .map(|(order, (row, role))| Heading {
                    row: row + 1,
                    role: *role,
                    format: format(*row).to_owned(),
                    fill: if order == 0 {
                        lacks_years(*row) || has_more && !is_filled || is_beside
                    } else {
                        *row < self.dates[0].0
                    },
                    ..Heading::default()
                }),
        );
        headings
    }
}
